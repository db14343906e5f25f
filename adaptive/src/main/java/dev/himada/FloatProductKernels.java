// Twins: f64
package dev.himada;

import dev.himada.api.Activation;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.ResidentFloats;
import dev.himada.call.AttentionCalls;
import dev.himada.call.ProductCalls;
import dev.himada.call.SolveCalls;
import dev.himada.device.EngineDevice;
import dev.himada.internal.Arguments;
import dev.himada.internal.Views;
import dev.himada.internal.memory.Element;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.routine.RoutineOp;
import java.util.Objects;

/**
 * The matrix products of {@link AdaptiveEngine} on f32 matrices, which are row-major.
 *
 * <p>Shapes that do not agree, an output that overlaps an input and a read-only output are refused with an {@link
 * IllegalArgumentException} before anything is written. Each element is within (k + 2)·ε·Σ|term| of the true one.
 */
public sealed interface FloatProductKernels permits AdaptiveEngine {
    /**
     * Writes {@code c = a·b} for n×n matrices.
     *
     * @param a the left matrix
     * @param b the right matrix
     * @param c the result
     * @param n the rows, and the columns, of each
     */
    default void matmul(float[] a, float[] b, float[] c, int n) {
        matmul(a, b, c, n, n, n);
    }

    /**
     * Writes {@code c = a·b}.
     *
     * @param a the left matrix, m×k
     * @param b the right matrix, k×n
     * @param c the result, m×n
     * @param m the rows of a and c
     * @param k the columns of a
     * @param n the columns of c
     */
    default void matmul(float[] a, float[] b, float[] c, int m, int k, int n) {
        Arguments.shape("a", a.length, m, k);
        Arguments.shape("b", b.length, k, n);
        Arguments.shape("c", c.length, m, n);
        calls().dense(FamiliesF32.MATMUL, a, b, c, m, k, n, null, Activation.NONE);
    }

    /** Writes {@code c = a·b}. Any of the three may be strided or transposed. */
    default void matmul(FloatMatrix a, FloatMatrix b, FloatMatrix c) {
        matmul(1, a, b, 0, c);
    }

    /**
     * Writes {@code c = alpha·a·b + beta·c}. When beta is 0, c is not read.
     *
     * @param alpha the factor of the product
     * @param a the left matrix, m×k
     * @param b the right matrix, k×n
     * @param beta the factor of what c held before
     * @param c the result, m×n
     */
    default void matmul(float alpha, FloatMatrix a, FloatMatrix b, float beta, FloatMatrix c) {
        calls().general(FamiliesF32.MATMUL, alpha, a, b, beta, c, null, Activation.NONE);
    }

    /** Writes {@code c = a·w} with packed weights. Here c must not be a transpose. */
    default void matmul(FloatMatrix a, FloatWeights w, FloatMatrix c) {
        matmul(1, a, w, 0, c);
    }

    /**
     * Writes {@code c = alpha·a·w + beta·c} with packed weights. Here c must not be a transpose.
     *
     * @param alpha the factor of the product
     * @param a the left matrix, m×k
     * @param w the weights, k×n
     * @param beta the factor of what c held before
     * @param c the result, m×n
     */
    default void matmul(float alpha, FloatMatrix a, FloatWeights w, float beta, FloatMatrix c) {
        calls().packed(
                        FamiliesF32.MATMUL_PACKED,
                        alpha,
                        a,
                        Views.panels(w),
                        w.rows(),
                        w.cols(),
                        beta,
                        c,
                        null,
                        Activation.NONE);
    }

    /**
     * Writes {@code c = relu(a·w + bias)}.
     *
     * @param a the left matrix, m×k
     * @param w the weights, k×n
     * @param bias n values, which are added to each row of the product
     * @param c the result, m×n
     * @param m the rows of a and c
     * @param k the columns of a
     * @param n the columns of c
     */
    default void matmulBiasRelu(float[] a, float[] w, float[] bias, float[] c, int m, int k, int n) {
        matmulBias(a, w, bias, Activation.RELU, c, m, k, n);
    }

    /**
     * Writes {@code c = activation(a·w + bias)}.
     *
     * @param a the left matrix, m×k
     * @param w the weights, k×n
     * @param bias n values, which are added to each row of the product
     * @param activation the function that is applied to each element last
     * @param c the result, m×n
     * @param m the rows of a and c
     * @param k the columns of a
     * @param n the columns of c
     */
    default void matmulBias(float[] a, float[] w, float[] bias, Activation activation, float[] c, int m, int k, int n) {
        Arguments.shape("a", a.length, m, k);
        Arguments.shape("w", w.length, k, n);
        Arguments.shape("c", c.length, m, n);
        Arguments.agree("bias", bias.length, "elements", "c", n, "columns");
        Arguments.distinct("c", c, "bias", bias, n);
        calls().dense(FamiliesF32.matmul(activation), a, w, c, m, k, n, bias, activation);
    }

    /**
     * Writes {@code c = activation(a·w + bias)}. Here c must not be a transpose.
     *
     * @param a the left matrix, m×k
     * @param w the weights, k×n
     * @param bias n values, which are added to each row of the product
     * @param activation the function that is applied to each element last
     * @param c the result, m×n
     */
    default void matmulBias(FloatMatrix a, FloatMatrix w, Floats bias, Activation activation, FloatMatrix c) {
        calls().general(
                        FamiliesF32.matmul(activation),
                        1,
                        a,
                        w,
                        0,
                        c,
                        Objects.requireNonNull(bias, "bias"),
                        activation);
    }

    /**
     * Writes {@code c = activation(a·w + bias)} with packed weights. Here c must not be a transpose.
     *
     * @param a the left matrix, m×k
     * @param w the weights, k×n
     * @param bias n values, which are added to each row of the product
     * @param activation the function that is applied to each element last
     * @param c the result, m×n
     */
    default void matmulBias(FloatMatrix a, FloatWeights w, Floats bias, Activation activation, FloatMatrix c) {
        calls().packed(
                        FamiliesF32.MATMUL_PACKED,
                        1,
                        a,
                        Views.panels(w),
                        w.rows(),
                        w.cols(),
                        0,
                        c,
                        Objects.requireNonNull(bias, "bias"),
                        Objects.requireNonNull(activation, "activation"));
    }

    /**
     * Writes {@code y = matrix·x}.
     *
     * @param matrix the matrix, row after row
     * @param x the vector, with an element for each column
     * @param y the result, with an element for each row
     * @param rows the rows of the matrix
     * @param cols the columns of the matrix
     */
    default void gemv(float[] matrix, float[] x, float[] y, int rows, int cols) {
        Arguments.shape("matrix", matrix.length, rows, cols);
        calls().gemv(FamiliesF32.GEMV, matrix, x, x.length, y, y.length, rows, cols);
    }

    /** Writes {@code y = matrix·x}. The matrix may be strided or transposed. */
    default void gemv(FloatMatrix matrix, Floats x, Floats y) {
        gemv(1, matrix, x, 0, y);
    }

    /**
     * Writes {@code y = alpha·matrix·x + beta·y}. When beta is 0, y is not read.
     *
     * @param alpha the factor of the product
     * @param matrix the matrix, which may be strided or transposed
     * @param x the vector, with an element for each column
     * @param beta the factor of what y held before
     * @param y the result, with an element for each row
     */
    default void gemv(float alpha, FloatMatrix matrix, Floats x, float beta, Floats y) {
        calls().gemv(FamiliesF32.GEMV, FamiliesF32.MATMUL, alpha, matrix, x, beta, y);
    }

    /** Writes the symmetric product {@code c = aᵀ·a}, in about half the time of a {@code matmul}. Neither may be a transpose. */
    default void gram(FloatMatrix a, FloatMatrix c) {
        ((AdaptiveEngine) this).routines.run(RoutineOp.GRAM, Element.F32, a, c);
    }

    /**
     * Writes the x for which {@code a·x = b}, or for a tall a the x that comes closest in the sense of least squares. The method follows
     * from a: substitution if it is triangular, Cholesky if it is symmetric and positive definite, LU if it is square, and otherwise QR.
     * Any matrix may be strided or transposed. If this throws, x is unchanged.
     *
     * @param a the matrix, with at least as many rows as columns
     * @param b a column for each right-hand side
     * @param x a column for each solution. It may be b itself.
     * @throws ArithmeticException if a is singular or rank-deficient to working precision, or the solution overflows
     * @throws IllegalArgumentException if a is wide, or an element of a or b is not finite
     */
    default void solve(FloatMatrix a, FloatMatrix b, FloatMatrix x) {
        ((AdaptiveEngine) this).solves.solve(FamiliesF32.SOLVE, a, b, x);
    }

    /** Factors a as {@link #solve} does, and throws what that would for it. The result solves for other right-hand sides in far less time. */
    default FloatFactorization factor(FloatMatrix a) {
        SolveCalls solves = ((AdaptiveEngine) this).solves;
        return new FloatFactorization(solves, solves.factor(FamiliesF32.SOLVE, a));
    }

    /**
     * Writes softmax(q·kᵀ / √width)·v for each head of each sequence. Each matrix has a row for each token, and none may be a
     * transpose. The memory that this takes grows only linearly with the number of tokens.
     *
     * @param q the queries
     * @param k the keys, with as many columns as q, or with fewer heads, which neighbouring heads of q then share
     * @param v the values, with a row for each key
     * @param layout the heads, the sequences, the mask and the scale
     * @param out the result, with the rows of q, and the width of a head of v for each head of q
     */
    default void attention(FloatMatrix q, FloatMatrix k, FloatMatrix v, AttentionLayout layout, FloatMatrix out) {
        new AttentionCalls(((AdaptiveEngine) this).table)
                .attend(FamiliesF32.ATTENTION, q, k, v, layout.heads, layout.lengths, layout.causal, layout.scale, out);
    }

    /**
     * Does the same on the engine's {@linkplain AdaptiveEngine#device device}. Any operand may be a slice.
     *
     * @param q the queries
     * @param k the keys
     * @param v the values, with a row for each key
     * @param layout the heads, the sequences, the mask and the scale
     * @param out the result
     */
    default void attention(
            ResidentFloats q, ResidentFloats k, ResidentFloats v, AttentionLayout layout, ResidentFloats out) {
        ((EngineDevice) ((AdaptiveEngine) this).device())
                .calls()
                .attend(FamiliesF32.ATTENTION, q, k, v, layout.heads, layout.lengths, layout.causal, layout.scale, out);
    }

    // Master only.
    /**
     * Does the same with keys and values that are both F16 or both BF16, such as a cache that {@link EncodedMatrix#append} grows.
     * All arithmetic is in f32.
     *
     * @param q the queries
     * @param k the keys
     * @param v the values, with a row for each key
     * @param layout the heads, the sequences, the mask and the scale
     * @param out the result
     */
    default void attention(FloatMatrix q, EncodedMatrix k, EncodedMatrix v, AttentionLayout layout, FloatMatrix out) {
        new AttentionCalls(((AdaptiveEngine) this).table)
                .attend(q, k, v, layout.heads, layout.lengths, layout.causal, layout.scale, out);
    }
    // End of master only.

    private ProductCalls calls() {
        return ((AdaptiveEngine) this).products;
    }
}
