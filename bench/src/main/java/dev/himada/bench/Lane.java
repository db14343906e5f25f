package dev.himada.bench;

import java.util.function.DoubleSupplier;

/**
 * One contender in a trial.
 *
 * @param scale what its time is multiplied by to stand for one call of the cell
 */
record Lane(String name, Role role, DoubleSupplier call, double scale) {
    enum Role {
        ENGINE,
        /** Does the same work as the engine. */
        RIVAL,
        /** Only reads and writes what the work must. */
        BANDWIDTH,
        /** Only multiplies and adds. */
        ARITHMETIC
    }

    static Lane rival(String name, DoubleSupplier call) {
        return new Lane(name, Role.RIVAL, call, 1);
    }

    static Lane bandwidth(String name, DoubleSupplier call) {
        return new Lane(name, Role.BANDWIDTH, call, 1);
    }
}
