// Twins: f64
package dev.himada;

import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.call.RowCalls;
import dev.himada.internal.Arguments;
import dev.himada.ops.FamiliesF32;
import org.jspecify.annotations.Nullable;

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

    /**
     * Writes the softmax of each row.
     *
     * @param in the matrix, row after row
     * @param out the result, of the same shape
     * @param rows the number of rows
     * @param cols the length of each row
     */
    default void softmax(float[] in, float[] out, int rows, int cols) {
        calls().byRow(FamiliesF32.SOFTMAX, in, in.length, out, out.length, rows, cols, null, null, 0);
    }

    /** Writes the softmax of each row. */
    default void softmax(FloatMatrix in, FloatMatrix out) {
        calls().byRow(FamiliesF32.SOFTMAX, in, out, null, null, 0);
    }

    /** Writes the vector divided by its L2 norm. A zero vector stays zero. */
    default void normalize(float[] in, float[] out) {
        Arguments.sameLength("in", in.length, "out", out.length);
        normalize(in, out, 1, in.length);
    }

    /** Writes the vector divided by its L2 norm. A zero vector stays zero. */
    default void normalize(Floats in, Floats out) {
        calls().whole(FamiliesF32.NORMALIZE, in, out);
    }

    /**
     * Writes each row divided by its L2 norm. A zero row stays zero.
     *
     * @param in the matrix, row after row
     * @param out the result, of the same shape
     * @param rows the number of rows
     * @param cols the length of each row
     */
    default void normalize(float[] in, float[] out, int rows, int cols) {
        calls().byRow(FamiliesF32.NORMALIZE, in, in.length, out, out.length, rows, cols, null, null, 0);
    }

    /** Writes each row divided by its L2 norm. A zero row stays zero. */
    default void normalize(FloatMatrix in, FloatMatrix out) {
        calls().byRow(FamiliesF32.NORMALIZE, in, out, null, null, 0);
    }

    /**
     * Writes (x − mean) / √(variance + epsilon) · gain + shift for each row.
     *
     * @param in the matrix, row after row
     * @param gain a factor for each column, or null for 1
     * @param shift a term for each column, or null for 0
     * @param epsilon keeps the divisor away from 0; models commonly use 1e-5
     * @param out the result, of the same shape
     * @param rows the number of rows
     * @param cols the length of each row
     */
    default void layerNorm(
            float[] in,
            float @Nullable [] gain,
            float @Nullable [] shift,
            float epsilon,
            float[] out,
            int rows,
            int cols) {
        Arguments.agree("gain", gain == null ? cols : gain.length, "elements", "in", cols, "columns");
        Arguments.agree("shift", shift == null ? cols : shift.length, "elements", "in", cols, "columns");
        calls().byRow(FamiliesF32.LAYER_NORM, in, in.length, out, out.length, rows, cols, gain, shift, epsilon);
    }

    /**
     * Writes (x − mean) / √(variance + epsilon) · gain + shift for each row.
     *
     * @param in the matrix
     * @param gain a factor for each column, or null for 1
     * @param shift a term for each column, or null for 0
     * @param epsilon keeps the divisor away from 0; models commonly use 1e-5
     * @param out the result, of the same shape
     */
    default void layerNorm(
            FloatMatrix in, @Nullable Floats gain, @Nullable Floats shift, float epsilon, FloatMatrix out) {
        calls().byRow(FamiliesF32.LAYER_NORM, in, out, gain, shift, epsilon);
    }

    /**
     * Writes x / √(mean of x² + epsilon) · gain for each row.
     *
     * @param in the matrix, row after row
     * @param gain a factor for each column, or null for 1
     * @param epsilon keeps the divisor away from 0; models commonly use 1e-5
     * @param out the result, of the same shape
     * @param rows the number of rows
     * @param cols the length of each row
     */
    default void rmsNorm(float[] in, float @Nullable [] gain, float epsilon, float[] out, int rows, int cols) {
        Arguments.agree("gain", gain == null ? cols : gain.length, "elements", "in", cols, "columns");
        calls().byRow(FamiliesF32.RMS_NORM, in, in.length, out, out.length, rows, cols, gain, null, epsilon);
    }

    /**
     * Writes x / √(mean of x² + epsilon) · gain for each row.
     *
     * @param in the matrix
     * @param gain a factor for each column, or null for 1
     * @param epsilon keeps the divisor away from 0; models commonly use 1e-5
     * @param out the result, of the same shape
     */
    default void rmsNorm(FloatMatrix in, @Nullable Floats gain, float epsilon, FloatMatrix out) {
        calls().byRow(FamiliesF32.RMS_NORM, in, out, gain, null, epsilon);
    }

    /**
     * Writes the index of each row's first NaN if it has one, else of its first greatest element.
     *
     * @param in the matrix, row after row
     * @param out receives a column index for each row
     * @param rows the number of rows
     * @param cols the length of each row
     */
    default void argmax(float[] in, int[] out, int rows, int cols) {
        calls().search(FamiliesF32.ARGMAX_ROWS, in, in.length, out, rows, cols);
    }

    /** Writes the index of each row's first NaN if it has one, else of its first greatest element. */
    default void argmax(FloatMatrix in, int[] out) {
        calls().search(FamiliesF32.ARGMAX_ROWS, in, out);
    }

    /**
     * Writes the index of each row's first NaN if it has one, else of its first least element.
     *
     * @param in the matrix, row after row
     * @param out receives a column index for each row
     * @param rows the number of rows
     * @param cols the length of each row
     */
    default void argmin(float[] in, int[] out, int rows, int cols) {
        calls().search(FamiliesF32.ARGMIN_ROWS, in, in.length, out, rows, cols);
    }

    /** Writes the index of each row's first NaN if it has one, else of its first least element. */
    default void argmin(FloatMatrix in, int[] out) {
        calls().search(FamiliesF32.ARGMIN_ROWS, in, out);
    }

    private RowCalls calls() {
        return ((AdaptiveEngine) this).rows;
    }
}
