package dev.himada.ops.reduce;

import dev.himada.ops.base.KernelOperation;

/** Folds one vector, or two of one length, into a number. */
@FunctionalInterface
public interface Reduction<S> {
    /** What is folded. A sum must keep any term to at most 240 roundings, so its microkernel accumulates in blocks. */
    enum Op implements KernelOperation<Reduction<Object>> {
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

    /** The optional microkernels, which do what other folds would take longer for. */
    enum Fused implements KernelOperation<Reduction<Object>> {
        /** a·b / (√(a·a) · √(b·b)), worked out in f64, held within [−1, 1] and rounded; NaN if a squared norm is 0. */
        COSINE,
        /** Σ a², at a speed that does not fall where squares are subnormal. */
        SQUARES,
        /** The greatest magnitude in a that is not NaN, or 0. */
        PEAK
    }

    /** Returns the fold of {@code n} elements. An operation on one vector is passed it twice. */
    double reduce(S a, long aOffset, S b, long bOffset, long n);
}
