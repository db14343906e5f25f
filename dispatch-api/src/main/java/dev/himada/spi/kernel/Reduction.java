package dev.himada.spi.kernel;

/** Folds one vector, or two of one length, into a number. */
@FunctionalInterface
public interface Reduction<S> {
    /** What is folded. */
    enum Op {
        /** Σ a·b. */
        DOT,
        /** Σ (a − b)². */
        SQUARED_DISTANCE,
        /** Σ a. */
        SUM,
        /** A fold of {@code Math.min} over a, which is not empty. */
        MIN,
        /** A fold of {@code Math.max} over a, which is not empty. */
        MAX
    }

    /** Returns the fold of {@code n} elements. An operation on one vector is passed it twice. */
    double reduce(S a, long aOffset, S b, long bOffset, long n);
}
