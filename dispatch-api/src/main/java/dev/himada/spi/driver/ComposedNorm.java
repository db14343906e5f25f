package dev.himada.spi.driver;

import dev.himada.spi.Element;
import dev.himada.spi.kernel.Reduction;

/** The L2 norm as the root of a dot product, with a slow path for squares that leave the type's range. */
record ComposedNorm<S>(Element element, Reduction<S> dot) implements Reduction<S> {
    /** Squares are summed in runs this short, and the runs pairwise, to keep the error small at any length. */
    private static final int RUN = 32;

    @Override
    public double reduce(S a, long offset, S b, long bOffset, long n) {
        double squares = dot.reduce(a, offset, a, offset, n);
        // Below this, the terms that underflowed could add up to more than a rounding error.
        double least = (element == Element.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL) * n;
        return squares < least || squares == Double.POSITIVE_INFINITY
                ? rescaled(a, offset, n, squares > 1)
                : element.round(Math.sqrt(squares));
    }

    private double rescaled(S a, long offset, long n, boolean overflowed) {
        double scale = element == Element.F32 ? 1 : overflowed ? 0x1p-600 : 0x1p600;
        return element.round(Math.sqrt(squares(a, offset, n, scale)) / scale);
    }

    private double squares(S a, long offset, long n, double scale) {
        if (n > RUN) {
            return squares(a, offset, n / 2, scale) + squares(a, offset + n / 2, n - n / 2, scale);
        }
        double sum = 0;
        for (int i = 0; i < n; i++) {
            double x = Cells.get(element, a, offset + i) * scale;
            sum += x * x;
        }
        return sum;
    }
}
