package dev.himada.ops.reduce;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.memory.Element;
import dev.himada.ops.base.Layered;

/** Folds a vector of any length a piece at a time. */
record PiecewiseReduction<S>(Reduction.Op op, Element element, Reduction<S> microkernel)
        implements Reduction<S>, Layered<Reduction<S>> {
    @Override
    public double reduce(S a, long aOffset, S b, long bOffset, long n) {
        if (n <= PIECE) {
            return microkernel.reduce(a, aOffset, b, bOffset, n);
        }
        // Pairing halves keeps the error logarithmic in the number of pieces, and the order fixed by n alone.
        long half = firstHalf(n);
        double left = reduce(a, aOffset, b, bOffset, half);
        return join(left, reduce(a, aOffset + half, b, bOffset + half, n - half));
    }

    /** Returns the greatest power of two below {@code n}. */
    static long firstHalf(long n) {
        return Long.highestOneBit(n - 1);
    }

    double join(double left, double right) {
        if (op == Op.MIN) {
            return Math.min(left, right);
        }
        return op == Op.MAX ? Math.max(left, right) : element.round(left + right);
    }

    @Override
    public Reduction<S> upTo(long maxWork) {
        return maxWork <= PIECE ? microkernel : this;
    }
}
