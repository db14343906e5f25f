package dev.himada.ops.reduce;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.memory.Element;
import dev.himada.ops.base.Layered;
import org.jspecify.annotations.Nullable;

/** The cosine by a fused microkernel if there is one and the vectors fit it, else from three dot products. */
public record ComposedCosine<S>(
        Element element, Reduction<S> dot, @Nullable Reduction<S> microkernel)
        implements Reduction<S>, Layered<Reduction<S>> {
    @Override
    public double reduce(S a, long aOffset, S b, long bOffset, long n) {
        if (microkernel != null && n <= PIECE) {
            return microkernel.reduce(a, aOffset, b, bOffset, n);
        }
        double aSquares = dot.reduce(a, aOffset, a, aOffset, n);
        double bSquares = dot.reduce(b, bOffset, b, bOffset, n);
        double least = RescaledSums.leastSquares(element, n);
        if (aSquares < least
                || bSquares < least
                || aSquares == Double.POSITIVE_INFINITY
                || bSquares == Double.POSITIVE_INFINITY) {
            return RescaledSums.cosine(element, element.memoryOf(a), aOffset, element, element.memoryOf(b), bOffset, n);
        }
        return cosine(element, dot.reduce(a, aOffset, b, bOffset, n), Math.sqrt(aSquares) * Math.sqrt(bSquares));
    }

    public static double cosine(Element element, double dot, double productOfNorms) {
        return productOfNorms == 0 ? Double.NaN : element.round(Math.max(-1, Math.min(1, dot / productOfNorms)));
    }

    @Override
    public Reduction<S> upTo(long maxWork) {
        return microkernel != null && maxWork <= PIECE ? microkernel : this;
    }
}
