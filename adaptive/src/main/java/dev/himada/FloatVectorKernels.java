// Twins: f64
package dev.himada;

import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.call.MeteredKernel;
import dev.himada.call.VectorCalls;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ShortDotF32;
import java.lang.invoke.MethodHandles;

/**
 * The reductions and searches of {@link AdaptiveEngine} on f32 vectors.
 *
 * <p>Vectors of different lengths are refused with an {@link IllegalArgumentException}, and so is an empty vector where
 * an extreme element is asked for. A sum is within 128·ε·Σ|term| of the true one at any length.
 */
public sealed interface FloatVectorKernels permits AdaptiveEngine {
    /** Returns the dot product. Another name for {@code dot}. */
    default float compute(float[] a, float[] b) {
        return dot(a, b);
    }

    /** Returns the dot product. Another name for {@code dot}. */
    default float compute(Floats a, Floats b) {
        return dot(a, b);
    }

    /** Returns the dot product. */
    default float dot(float[] a, float[] b) {
        if (a.length <= ShortDotF32.LONGEST && a.length == b.length && ((AdaptiveEngine) this).table.inlinesDotF32) {
            return ShortDotF32.dot(a, 0, b, 0, a.length);
        }
        Arguments.sameLength("a", a.length, "b", b.length);
        var metered = select(FamiliesF32.DOT, a.length);
        long start = metered.begin();
        return (float) metered.endVector(start, a.length, metered.kernel.reduce(a, 0, b, 0, a.length));
    }

    /** Returns the dot product. */
    default float dot(Floats a, Floats b) {
        return (float) calls().reduce(FamiliesF32.DOT, a, b);
    }

    /** Returns the sum, which is 0 for an empty vector. */
    default float sum(float[] a) {
        var metered = select(FamiliesF32.SUM, a.length);
        long start = metered.begin();
        return (float) metered.endVector(start, a.length, metered.kernel.reduce(a, 0, a, 0, a.length));
    }

    /** Returns the sum, which is 0 for an empty vector. */
    default float sum(Floats a) {
        return (float) calls().reduce(FamiliesF32.SUM, a, a);
    }

    /** Returns the least element as {@code Math.min} finds it: NaN wins, and −0 is less than +0. */
    default float min(float[] a) {
        Arguments.notEmpty("a", a.length);
        var metered = select(FamiliesF32.MIN, a.length);
        long start = metered.begin();
        return (float) metered.endVector(start, a.length, metered.kernel.reduce(a, 0, a, 0, a.length));
    }

    /** Returns the least element as {@code Math.min} finds it: NaN wins, and −0 is less than +0. */
    default float min(Floats a) {
        return (float) calls().extreme(FamiliesF32.MIN, a);
    }

    /** Returns the greatest element as {@code Math.max} finds it: NaN wins, and +0 is greater than −0. */
    default float max(float[] a) {
        Arguments.notEmpty("a", a.length);
        var metered = select(FamiliesF32.MAX, a.length);
        long start = metered.begin();
        return (float) metered.endVector(start, a.length, metered.kernel.reduce(a, 0, a, 0, a.length));
    }

    /** Returns the greatest element as {@code Math.max} finds it: NaN wins, and +0 is greater than −0. */
    default float max(Floats a) {
        return (float) calls().extreme(FamiliesF32.MAX, a);
    }

    /** Returns the index of the first NaN if there is one, else of the first greatest element. */
    default int argmax(float[] a) {
        return calls().locate(FamiliesF32.ARGMAX, a, a.length);
    }

    /** Returns the index of the first NaN if there is one, else of the first greatest element. */
    default long argmax(Floats a) {
        return calls().locate(FamiliesF32.ARGMAX, a);
    }

    /** Returns the cosine of the angle, within [−1, 1]. It is NaN if either vector is zero. */
    default float cosine(float[] a, float[] b) {
        Arguments.sameLength("a", a.length, "b", b.length);
        var metered = select(FamiliesF32.COSINE, a.length);
        long start = metered.begin();
        return (float) metered.endVector(start, a.length, metered.kernel.reduce(a, 0, b, 0, a.length));
    }

    /** Returns the cosine of the angle, within [−1, 1]. It is NaN if either vector is zero. */
    default float cosine(Floats a, Floats b) {
        return (float) calls().reduce(FamiliesF32.COSINE, a, b);
    }

    /** Returns the squared Euclidean distance. */
    default float squaredDistance(float[] a, float[] b) {
        Arguments.sameLength("a", a.length, "b", b.length);
        var metered = select(FamiliesF32.SQUARED_DISTANCE, a.length);
        long start = metered.begin();
        return (float) metered.endVector(start, a.length, metered.kernel.reduce(a, 0, b, 0, a.length));
    }

    /** Returns the squared Euclidean distance. */
    default float squaredDistance(Floats a, Floats b) {
        return (float) calls().reduce(FamiliesF32.SQUARED_DISTANCE, a, b);
    }

    /** Returns the L2 norm. It neither overflows nor underflows unless the result does. */
    default float norm(float[] a) {
        var metered = select(FamiliesF32.NORM, a.length);
        long start = metered.begin();
        return (float) metered.endVector(start, a.length, metered.kernel.reduce(a, 0, a, 0, a.length));
    }

    /** Returns the L2 norm. It neither overflows nor underflows unless the result does. */
    default float norm(Floats a) {
        return (float) calls().reduce(FamiliesF32.NORM, a, a);
    }

    /** Returns the index of the first NaN if there is one, else of the first least element. */
    default int argmin(float[] a) {
        return calls().locate(FamiliesF32.ARGMIN, a, a.length);
    }

    /** Returns the index of the first NaN if there is one, else of the first least element. */
    default long argmin(Floats a) {
        return calls().locate(FamiliesF32.ARGMIN, a);
    }

    /**
     * Returns a handle that scores two vectors of one length by a metric, for a loop that makes many short calls. Asking again
     * for the same metric and length gives the same handle.
     *
     * @throws IllegalArgumentException if the length is negative
     */
    default FloatMetric bindFloats(Metric metric, int length) {
        var family = switch (metric) {
            case DOT -> FamiliesF32.DOT;
            case COSINE -> FamiliesF32.COSINE;
            case SQUARED_DISTANCE -> FamiliesF32.SQUARED_DISTANCE;
        };
        return ((AdaptiveEngine) this)
                .table
                .bind(family, length)
                .handle(MethodHandles.lookup(), BoundMetricF32.class, FloatMetric.class);
    }

    /** Each method on arrays calls its kernel itself, so that the JIT sees only that family's kernels there and can inline them. */
    private MeteredKernel<Reduction<Object>> select(Family<Reduction<Object>> family, int length) {
        return ((AdaptiveEngine) this).table.selectOnArrays(family, length);
    }

    private VectorCalls calls() {
        return ((AdaptiveEngine) this).vectors;
    }
}
