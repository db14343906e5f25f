package dev.himada;

import dev.himada.api.Floats;
import dev.himada.call.ElementwiseCalls;
import dev.himada.spi.Arguments;
import dev.himada.spi.family.FamiliesF32;

/**
 * The elementwise kernels of {@link AdaptiveEngine} on f32 vectors.
 *
 * <p>The output may be an input exactly. Different lengths, a partial overlap and a read-only output are refused with
 * an {@link IllegalArgumentException} before anything is written.
 */
public sealed interface FloatElementwiseKernels permits AdaptiveEngine {
    /** Writes {@code Math.clamp(in[i], lo, hi)}. A NaN bound, or {@code lo > hi}, is refused. */
    default void clamp(float[] in, float lo, float hi, float[] out) {
        Arguments.bounds(lo, hi);
        calls().unary(FamiliesF32.CLAMP, in, in.length, out, out.length, lo, hi);
    }

    /** Writes {@code Math.clamp(in[i], lo, hi)}. A NaN bound, or {@code lo > hi}, is refused. */
    default void clamp(Floats in, float lo, float hi, Floats out) {
        Arguments.bounds(lo, hi);
        calls().unary(FamiliesF32.CLAMP, in, out, lo, hi);
    }

    private ElementwiseCalls calls() {
        return ((AdaptiveEngine) this).elementwise;
    }
}
