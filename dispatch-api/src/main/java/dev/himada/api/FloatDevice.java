// Twins: f64
package dev.himada.api;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a {@link Device} on f32 buffers. Each computes what the engine's method of the same name does.
 *
 * <p>Shapes that do not agree, and a buffer of another device, are refused with an {@link IllegalArgumentException}
 * before anything is written. Where a vector is meant, any buffer with that many elements will do. Elementwise
 * operations, softmax and the norms work in place.
 */
public interface FloatDevice {
    /** Returns a buffer of zeros. */
    ResidentFloats allocateFloats(int rows, int cols);

    /** Returns a copy of an array, as one row. */
    default ResidentFloats upload(float[] values) {
        return upload(FloatMatrix.of(values, 1, values.length));
    }

    /** Returns a copy of a matrix, which may be strided or transposed. */
    ResidentFloats upload(FloatMatrix values);

    /** Copies one buffer to another of the same length. */
    void copy(ResidentFloats from, ResidentFloats to);

    /** Writes {@code c = a·b}. */
    default void matmul(ResidentFloats a, ResidentFloats b, ResidentFloats c) {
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
    void matmul(float alpha, ResidentFloats a, ResidentFloats b, float beta, ResidentFloats c);

    /**
     * Writes {@code c = activation(a·w + bias)}.
     *
     * @param a the left matrix, m×k
     * @param w the weights, k×n
     * @param bias n values, which are added to each row of the product
     * @param activation the function that is applied to each element last
     * @param c the result, m×n
     */
    void matmulBias(ResidentFloats a, ResidentFloats w, ResidentFloats bias, Activation activation, ResidentFloats c);

    /** Writes {@code y = matrix·x}. */
    void gemv(ResidentFloats matrix, ResidentFloats x, ResidentFloats y);

    /** Returns the dot product. */
    float dot(ResidentFloats a, ResidentFloats b);

    /** Returns the sum of all elements. */
    float sum(ResidentFloats a);

    /** Returns the least element, or NaN if there is one. */
    float min(ResidentFloats a);

    /** Returns the greatest element, or NaN if there is one. */
    float max(ResidentFloats a);

    /** Returns the position of the first NaN, else of the first greatest element, counted row by row. */
    long argmax(ResidentFloats a);

    /** Returns the position of the first NaN, else of the first least element, counted row by row. */
    long argmin(ResidentFloats a);

    /** Writes the softmax of each row. */
    void softmax(ResidentFloats in, ResidentFloats out);

    /**
     * Writes the layer norm of each row.
     *
     * @param in the rows
     * @param gain a factor for each column, or null
     * @param shift a term for each column, or null
     * @param epsilon what is added to the variance
     * @param out the results, which may be {@code in} itself
     */
    void layerNorm(
            ResidentFloats in,
            @Nullable ResidentFloats gain,
            @Nullable ResidentFloats shift,
            float epsilon,
            ResidentFloats out);

    /**
     * Writes the RMS norm of each row.
     *
     * @param in the rows
     * @param gain a factor for each column, or null
     * @param epsilon what is added to the mean square
     * @param out the results, which may be {@code in} itself
     */
    void rmsNorm(ResidentFloats in, @Nullable ResidentFloats gain, float epsilon, ResidentFloats out);

    /** Copies the row of {@code in} that {@code ids[i]} names to row i of {@code out}. */
    void gather(ResidentFloats in, int[] ids, ResidentFloats out);

    /**
     * Writes {@code Math.clamp(x, lo, hi)} of each element.
     *
     * @param in the values
     * @param lo the least result
     * @param hi the greatest result
     * @param out the results, which may be {@code in} itself
     */
    void clamp(ResidentFloats in, float lo, float hi, ResidentFloats out);

    /** Writes {@code a + b}. */
    void add(ResidentFloats a, ResidentFloats b, ResidentFloats out);

    /** Writes {@code a − b}. */
    void subtract(ResidentFloats a, ResidentFloats b, ResidentFloats out);

    /** Writes the product of each pair of elements. */
    void multiply(ResidentFloats a, ResidentFloats b, ResidentFloats out);

    /** Writes the quotient of each pair of elements. */
    void divide(ResidentFloats a, ResidentFloats b, ResidentFloats out);

    /** Writes {@code y = alpha·x + y}. */
    void axpy(float alpha, ResidentFloats x, ResidentFloats y);

    /** Writes {@code in·factor}. */
    void scale(ResidentFloats in, float factor, ResidentFloats out);

    /** Writes {@code Math.max(x, 0)} of each element. */
    void relu(ResidentFloats in, ResidentFloats out);

    /** Writes the magnitude of each element. */
    void abs(ResidentFloats in, ResidentFloats out);

    /** Writes the negative of each element. */
    void negate(ResidentFloats in, ResidentFloats out);

    /** Writes the square root of each element. */
    void sqrt(ResidentFloats in, ResidentFloats out);

    /** Writes the exponential of each element. */
    void exp(ResidentFloats in, ResidentFloats out);

    /** Writes the logistic function of each element. */
    void sigmoid(ResidentFloats in, ResidentFloats out);

    /** Writes the hyperbolic tangent of each element. */
    void tanh(ResidentFloats in, ResidentFloats out);

    /** Writes the GELU of each element. */
    void gelu(ResidentFloats in, ResidentFloats out);

    /** Writes the SiLU of each element. */
    void silu(ResidentFloats in, ResidentFloats out);

    /** Writes the natural logarithm of each element. */
    void log(ResidentFloats in, ResidentFloats out);

    /**
     * Writes a row of scores for each row of {@code queries}, with one for each row of {@code corpus}.
     *
     * @param metric how a query is compared with a row
     * @param queries one query in each row, as long as a row of the corpus
     * @param corpus the rows to compare with
     * @param scores receives a row for each query
     */
    void score(Metric metric, ResidentFloats queries, ResidentFloats corpus, ResidentFloats scores);

    /**
     * Finds the k best rows of {@code corpus} for each row of {@code queries}: best first, ties by lower row, NaN last.
     * Those of query q start at index q·k of both arrays.
     *
     * @param metric how a query is compared with a row
     * @param queries one query in each row, as long as a row of the corpus
     * @param corpus the rows to compare with
     * @param k the most rows to find for each query
     * @param ids receives the ids of the best rows
     * @param scores receives their scores
     * @return how many were written for each query, which is less than k if there are fewer rows
     */
    int topK(Metric metric, ResidentFloats queries, ResidentFloats corpus, int k, int[] ids, float[] scores);

    /**
     * Does the same among the rows whose bits are set in a filter.
     *
     * @param metric how a query is compared with a row
     * @param queries one query in each row, as long as a row of the corpus
     * @param corpus the rows to compare with
     * @param filter a bit for each row that may be found
     * @param k the most rows to find for each query
     * @param ids receives the ids of the best rows
     * @param scores receives their scores
     * @return how many were written for each query
     */
    int topK(
            Metric metric,
            ResidentFloats queries,
            ResidentFloats corpus,
            BitSet filter,
            int k,
            int[] ids,
            float[] scores);

    // Master only.

    /** Returns a buffer of zeros in F16 or BF16. */
    ResidentHalves allocateHalves(int rows, int cols, Encoding encoding);

    /** Returns a copy of a matrix in F16 or BF16. */
    ResidentHalves upload(EncodedMatrix values);

    /** Rounds each element to the nearest half, into a buffer of the same length. A value beyond the range becomes infinite. */
    void copy(ResidentFloats from, ResidentHalves to);

    /** Copies each element exactly, into a buffer of the same length. */
    void copy(ResidentHalves from, ResidentFloats to);

    /** Writes {@code c = a·b} with sums in f32. Both factors have one encoding. */
    void matmul(ResidentHalves a, ResidentHalves b, ResidentFloats c);

    /**
     * Writes {@code c = activation(a·w + bias)} with sums in f32. Both factors have one encoding.
     *
     * @param a the left matrix, m×k
     * @param w the weights, k×n
     * @param bias n values, which are added to each row of the product
     * @param activation the function that is applied to each element last
     * @param c the result, m×n
     */
    void matmulBias(ResidentHalves a, ResidentHalves w, ResidentFloats bias, Activation activation, ResidentFloats c);

    /**
     * Does the same, and rounds the result to halves, which saves a copy before the next product.
     *
     * @param a the left matrix, m×k
     * @param w the weights, k×n
     * @param bias n values, which are added to each row of the product
     * @param activation the function that is applied to each element last
     * @param c the result, m×n
     */
    void matmulBias(ResidentHalves a, ResidentHalves w, ResidentFloats bias, Activation activation, ResidentHalves c);

    /** Writes a row of scores for each row of {@code queries}, which have the encoding of the corpus. A GPU works cosines out from a
     * product and the squared norms, so those must lie within the range of a float.
     *
     * @param metric how a query is compared with a row
     * @param queries one query in each row, as long as a row of the corpus
     * @param corpus the rows to compare with
     * @param scores receives a row for each query
     */
    void score(Metric metric, ResidentHalves queries, ResidentHalves corpus, ResidentFloats scores);

    /**
     * Finds the k best of those scores for each query, in the order and layout of the call on f32 buffers.
     *
     * @param metric how a query is compared with a row
     * @param queries one query in each row, as long as a row of the corpus
     * @param corpus the rows to compare with
     * @param k the most rows to find for each query
     * @param ids receives the ids of the best rows
     * @param scores receives their scores
     * @return how many were written for each query, which is less than k if there are fewer rows
     */
    int topK(Metric metric, ResidentHalves queries, ResidentHalves corpus, int k, int[] ids, float[] scores);

    // End of master only.
}
