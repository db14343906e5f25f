package dev.himada.ops.map;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.ops.base.Layered;

/** Maps a vector of any length a piece at a time. */
record PiecewiseMap<S>(Elementwise<S> microkernel) implements Elementwise<S>, Layered<Elementwise<S>> {
    @Override
    public void map(S a, long aOffset, S b, long bOffset, S out, long outOffset, long n, double p, double q) {
        for (long done = 0; done < n; done += PIECE) {
            microkernel.map(
                    a, aOffset + done, b, bOffset + done, out, outOffset + done, Math.min(n - done, PIECE), p, q);
        }
    }

    @Override
    public Elementwise<S> upTo(long maxWork) {
        return maxWork <= PIECE ? microkernel : this;
    }
}
