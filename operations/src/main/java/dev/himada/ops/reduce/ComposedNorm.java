package dev.himada.ops.reduce;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.math.MathConstants;

/** The L2 norm as the root of a dot product, with a slow path for squares that leave the type's range. */
public record ComposedNorm<S>(Element element, Reduction<S> dot) implements Reduction<S> {

    @Override
    public double reduce(S a, long offset, S b, long bOffset, long n) {
        double squares = dot.reduce(a, offset, a, offset, n);
        // Below this, the terms that underflowed could add up to more than a rounding error.
        double least = element.precision().minNormal() * n;
        return squares < least || squares == Double.POSITIVE_INFINITY
                ? rescaled(element.memoryOf(a), offset, n, squares > 1)
                : element.round(Math.sqrt(squares));
    }

    private double rescaled(Memory a, long offset, long n, boolean overflowed) {
        if (RescaledSums.allZero(element, a, offset, n)) {
            return 0;
        }
        // The squares of a narrower type fit a double as they are.
        double scale = element.precision().maxValue() <= Float.MAX_VALUE
                ? 1
                : overflowed ? MathConstants.F64.OVERFLOW_SCALE : MathConstants.F64.UNDERFLOW_SCALE;
        RescaledSums.Scaled scaled = new RescaledSums.Scaled(element, a, offset, scale);
        return element.round(Math.sqrt(RescaledSums.dot(scaled, scaled, 0, n)) / scale);
    }
}
