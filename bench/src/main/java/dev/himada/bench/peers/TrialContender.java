package dev.himada.bench.peers;

import java.util.function.DoubleSupplier;

/**
 * One contender in a trial.
 *
 * @param scale the factor that converts the time of its call to the time for the trial's amount of work
 */
public record TrialContender(String name, Role role, DoubleSupplier call, double scale) {
    public enum Role {
        ENGINE,
        /** Does the same work as the engine. */
        RIVAL,
        /** Only reads and writes what the work must. */
        BANDWIDTH,
        /** Only multiplies and adds. */
        ARITHMETIC
    }

    public static TrialContender rival(String name, DoubleSupplier call) {
        return new TrialContender(name, Role.RIVAL, call, 1);
    }

    static TrialContender bandwidth(String name, DoubleSupplier call) {
        return new TrialContender(name, Role.BANDWIDTH, call, 1);
    }
}
