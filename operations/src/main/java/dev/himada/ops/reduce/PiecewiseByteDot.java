package dev.himada.ops.reduce;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.ops.base.Layered;

/** Takes the dot product of any number of bytes a piece at a time. */
public record PiecewiseByteDot<S>(ByteDot<S> microkernel) implements ByteDot<S>, Layered<ByteDot<S>> {
    @Override
    public long dot(S a, long aOffset, S b, long bOffset, long n) {
        long total = 0;
        for (long done = 0; done < n; done += PIECE) {
            total += microkernel.dot(a, aOffset + done, b, bOffset + done, Math.min(n - done, PIECE));
        }
        return total;
    }

    @Override
    public ByteDot<S> upTo(long maxWork) {
        return maxWork <= PIECE ? microkernel : this;
    }
}
