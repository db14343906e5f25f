package dev.himada.internal.check;

import java.util.function.DoubleSupplier;

/** The reference for a trial, worked out once and then compared with the result of each kernel. */
@FunctionalInterface
public interface Answer {
    /** Judges the result of the latest call, and returns a hash of it in which all NaNs count as one value. */
    long compare() throws MismatchException;

    /** Returns the answer for a call that gives one number. */
    static Answer of(Expected expected, DoubleSupplier result) {
        return () -> {
            double actual = result.getAsDouble();
            if (!expected.accepts(actual)) {
                throw new MismatchException("result: expected " + expected + " but got " + actual);
            }
            return Double.doubleToLongBits(actual);
        };
    }
}
