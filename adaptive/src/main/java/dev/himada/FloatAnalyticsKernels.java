// Twins: f64
package dev.himada;

import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.call.RoutineCalls;
import dev.himada.internal.memory.Element;
import dev.himada.ops.routine.RoutineOp;

/**
 * The statistics, matrix rearrangements and sequence operations of {@link AdaptiveEngine} on f32 values.
 *
 * <p>Shapes that do not agree, a transposed view, and an output that is read-only or overlaps an input are refused with an {@link
 * IllegalArgumentException} before anything is written. Sums and variances stay accurate on any number of rows, however far from
 * zero they lie.
 */
public sealed interface FloatAnalyticsKernels permits AdaptiveEngine {
    /** Returns the mean, which is NaN for an empty vector. */
    default float mean(float[] a) {
        return mean(Floats.of(a));
    }

    /** Returns the mean, which is NaN for an empty vector. */
    default float mean(Floats a) {
        return (float) calls().fold(RoutineOp.MEAN, Element.F32, a);
    }

    /** Returns the mean squared deviation from the mean. Multiply it by n / (n − 1) for the variance of a sample. */
    default float variance(float[] a) {
        return variance(Floats.of(a));
    }

    /** Returns the mean squared deviation from the mean. Multiply it by n / (n − 1) for the variance of a sample. */
    default float variance(Floats a) {
        return (float) calls().fold(RoutineOp.VARIANCE, Element.F32, a);
    }

    /** Writes the sum of each column. */
    default void columnSums(FloatMatrix in, Floats out) {
        calls().run(RoutineOp.SUM_COLUMNS, Element.F32, in, out);
    }

    /** Writes the mean of each column. */
    default void columnMeans(FloatMatrix in, Floats out) {
        calls().run(RoutineOp.MEAN_COLUMNS, Element.F32, in, out);
    }

    /** Writes the mean squared deviation of each column from its mean. */
    default void columnVariances(FloatMatrix in, Floats out) {
        calls().run(RoutineOp.VARIANCE_COLUMNS, Element.F32, in, out);
    }

    /** Writes the sum of each row. */
    default void rowSums(FloatMatrix in, Floats out) {
        calls().run(RoutineOp.SUM_ROWS, Element.F32, in, out);
    }

    /** Writes the L2 norm of each row, as {@code FloatCorpus.withNorms} takes them. */
    default void rowNorms(FloatMatrix in, Floats out) {
        calls().run(RoutineOp.NORM_ROWS, Element.F32, in, out);
    }

    /** Copies a matrix to its transpose. {@link FloatMatrix#transpose} only gives a view. */
    default void transpose(FloatMatrix in, FloatMatrix out) {
        calls().run(RoutineOp.TRANSPOSE, Element.F32, in, out);
    }

    /** Writes each row of a matrix plus one vector, element by element. The output may be the matrix exactly. */
    default void add(FloatMatrix in, Floats row, FloatMatrix out) {
        calls().run(RoutineOp.BROADCAST_ADD, Element.F32, in, row, out);
    }

    /** Writes each row of a matrix minus one vector, element by element. The output may be the matrix exactly. */
    default void subtract(FloatMatrix in, Floats row, FloatMatrix out) {
        calls().run(RoutineOp.BROADCAST_SUBTRACT, Element.F32, in, row, out);
    }

    /** Writes each row of a matrix times one vector, element by element. The output may be the matrix exactly. */
    default void multiply(FloatMatrix in, Floats row, FloatMatrix out) {
        calls().run(RoutineOp.BROADCAST_MULTIPLY, Element.F32, in, row, out);
    }

    /** Writes each row of a matrix divided by one vector, element by element. The output may be the matrix exactly. */
    default void divide(FloatMatrix in, Floats row, FloatMatrix out) {
        calls().run(RoutineOp.BROADCAST_DIVIDE, Element.F32, in, row, out);
    }

    /**
     * Adds row i of {@code in} to row {@code ids[i]} of {@code out}, for each i in order.
     *
     * @throws IndexOutOfBoundsException if an id names no row of out
     */
    default void scatterAdd(FloatMatrix in, int[] ids, FloatMatrix out) {
        calls().scatterAdd(Element.F32, in, ids, out);
    }

    /**
     * Copies row {@code ids[i]} of {@code in} to row i of {@code out}, for each row of out. Ids may repeat.
     *
     * @throws IndexOutOfBoundsException if an id names no row of in
     */
    default void gather(FloatMatrix in, int[] ids, FloatMatrix out) {
        calls().gather(Element.F32, in, ids, out);
    }

    /** Writes the running sums. They do not stall, however long the vector is. The output may be the input exactly. */
    default void cumsum(float[] in, float[] out) {
        cumsum(Floats.of(in), Floats.of(out));
    }

    /** Writes the running sums. They do not stall, however long the vector is. The output may be the input exactly. */
    default void cumsum(Floats in, Floats out) {
        calls().run(RoutineOp.CUMSUM, Element.F32, in, out);
    }

    /** Writes out[i] = Σ signal[i + j]·taps[j] wherever all taps fit, as NumPy's {@code correlate} does in valid mode. */
    default void conv1d(float[] signal, float[] taps, float[] out) {
        conv1d(Floats.of(signal), Floats.of(taps), Floats.of(out));
    }

    /** Writes out[i] = Σ signal[i + j]·taps[j] wherever all taps fit, as NumPy's {@code correlate} does in valid mode. */
    default void conv1d(Floats signal, Floats taps, Floats out) {
        calls().run(RoutineOp.CONV1D, Element.F32, signal, taps, out);
    }

    /** Writes the elements in the order of {@code Arrays.sort}: −0 before +0, and NaN last. The output may be the input exactly. */
    default void sort(float[] in, float[] out) {
        sort(Floats.of(in), Floats.of(out));
    }

    /** Writes the elements in the order of {@code Arrays.sort}: −0 before +0, and NaN last. The output may be the input exactly. */
    default void sort(Floats in, Floats out) {
        calls().run(RoutineOp.SORT, Element.F32, in, out);
    }

    /**
     * Finds the k greatest elements, where k is the length of both arrays. They come greatest first, with ties by lower index and NaN last.
     *
     * @return how many were written, which is less than k if the vector is shorter
     */
    default int largest(float[] in, int[] indices, float[] values) {
        return largest(Floats.of(in), indices, values);
    }

    /**
     * Finds the k greatest elements, where k is the length of both arrays. They come greatest first, with ties by lower index and NaN last.
     *
     * @return how many were written, which is less than k if the vector is shorter
     */
    default int largest(Floats in, int[] indices, float[] values) {
        return calls().largest(Element.F32, in, indices, Floats.of(values));
    }

    private RoutineCalls calls() {
        return ((AdaptiveEngine) this).routines;
    }
}
