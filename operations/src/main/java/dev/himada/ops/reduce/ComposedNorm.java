package dev.himada.ops.reduce;

import dev.himada.spi.memory.Element;

/** The L2 norm as the root of a dot product, with a slow path for squares that leave the type's range. */
public record ComposedNorm<S>(Element element, Reduction<S> dot) implements Reduction<S> {
    /** Squares are summed in runs this short, and the runs pairwise, to keep the error small at any length. */
    private static final int RUN = 32;

    @Override
    public double reduce(S a, long offset, S b, long bOffset, long n) {
        double squares = dot.reduce(a, offset, a, offset, n);
        // Below this, the terms that underflowed could add up to more than a rounding error.
        double least = element.precision().minNormal() * n;
        return squares < least || squares == Double.POSITIVE_INFINITY
                ? rescaled(a, offset, n, squares > 1)
                : element.round(Math.sqrt(squares));
    }

    private double rescaled(S a, long offset, long n, boolean overflowed) {
        // The squares of a narrower type fit a double as they are.
        double scale = element.precision().maxValue() <= Float.MAX_VALUE ? 1 : overflowed ? 0x1p-600 : 0x1p600;
        return element.round(Math.sqrt(squares(a, offset, n, scale)) / scale);
    }

    private double squares(S a, long offset, long n, double scale) {
        if (n > RUN) {
            return squares(a, offset, n / 2, scale) + squares(a, offset + n / 2, n - n / 2, scale);
        }
        double sum = 0;
        for (int i = 0; i < n; i++) {
            double x = element.get(a, offset + i) * scale;
            sum += x * x;
        }
        return sum;
    }
}
