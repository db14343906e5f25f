package dev.himada.bench.peers;

import java.util.function.DoubleSupplier;

/** One contender in a trial. */
public record TrialContender(String name, Role role, DoubleSupplier call) {
    public enum Role {
        ENGINE,
        /** Does the same work as the engine. */
        RIVAL,
        /** Only moves the bytes that the work must. */
        BANDWIDTH,
        /** Only multiplies and adds. */
        ARITHMETIC;

        /** Returns whether the call times itself, and gives the nanoseconds that the trial's work would take at its rate. */
        public boolean ceiling() {
            return this == BANDWIDTH || this == ARITHMETIC;
        }
    }

    public static TrialContender rival(String name, DoubleSupplier call) {
        return new TrialContender(name, Role.RIVAL, call);
    }
}
