package dev.himada;

import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.call.RowCalls;
import dev.himada.spi.Arguments;
import dev.himada.spi.family.FamiliesF32;

/**
 * The kernels of {@link AdaptiveEngine} that work on a whole f32 vector, or on each row of a matrix.
 *
 * <p>The output may be the input exactly. Different shapes, a partial overlap, a read-only output and a transposed
 * view are refused with an {@link IllegalArgumentException} before anything is written.
 */
public sealed interface FloatRowKernels permits AdaptiveEngine {
    /** Writes the softmax. Large inputs do not overflow, and −∞ gives 0; NaN, +∞ or only −∞ give all NaN. */
    default void softmax(float[] in, float[] out) {
        Arguments.sameLength("in", in.length, "out", out.length);
        softmax(in, out, 1, in.length);
    }

    /** Writes the softmax. Large inputs do not overflow, and −∞ gives 0; NaN, +∞ or only −∞ give all NaN. */
    default void softmax(Floats in, Floats out) {
        calls().whole(FamiliesF32.SOFTMAX, in, out);
    }

    /** Writes the softmax of each row. */
    default void softmax(float[] in, float[] out, int rows, int cols) {
        calls().byRow(FamiliesF32.SOFTMAX, in, in.length, out, out.length, rows, cols);
    }

    /** Writes the softmax of each row. */
    default void softmax(FloatMatrix in, FloatMatrix out) {
        calls().byRow(FamiliesF32.SOFTMAX, in, out);
    }

    private RowCalls calls() {
        return ((AdaptiveEngine) this).rows;
    }
}
