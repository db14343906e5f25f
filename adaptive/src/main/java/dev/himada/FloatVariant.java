// Twins: f64
package dev.himada;

import dev.himada.custom.AdaptersF32;
import dev.himada.custom.CustomVariant;
import java.util.Objects;

/**
 * A kernel of your own for a built-in f32 family, for {@link EngineBuilder#variant}. It competes for calls on arrays,
 * except in deterministic mode. It must keep the family's numeric rules, or it is quarantined, and be thread-safe.
 *
 * <p>A name is lower-case letters, digits, dots and hyphens. Each operand is an array and an offset, and has been
 * checked.
 */
public final class FloatVariant {
    /** Folds n elements into a number. A family with one operand is passed it twice. */
    @FunctionalInterface
    public interface Fold {
        /**
         * Returns the family's result.
         *
         * @param a holds the first input
         * @param aOffset the index at which the first input starts
         * @param b holds the second input
         * @param bOffset the index at which the second input starts
         * @param n the number of elements
         */
        float fold(float[] a, int aOffset, float[] b, int bOffset, int n);
    }

    /** Finds a position among n elements. */
    @FunctionalInterface
    public interface Find {
        /** Returns the position, counted from the offset. */
        int find(float[] a, int offset, int n);
    }

    /** Writes n elements. A family with one input is passed it twice, and the output may be an input exactly. */
    @FunctionalInterface
    public interface Transform {
        /**
         * Writes the family's result for each element.
         *
         * @param a holds the first input
         * @param aOffset the index at which the first input starts
         * @param b holds the second input
         * @param bOffset the index at which the second input starts
         * @param out holds the output
         * @param outOffset the index at which the output starts
         * @param n the number of elements
         * @param p the lower bound of clamp, or the factor of scale and axpy
         * @param q the upper bound of clamp
         */
        void transform(
                float[] a, int aOffset, float[] b, int bOffset, float[] out, int outOffset, int n, float p, float q);
    }

    /** Writes one row of at least one element. The output may be the input exactly. */
    @FunctionalInterface
    public interface Row {
        /**
         * Writes the family's result for the row.
         *
         * @param in holds the input
         * @param inOffset the index at which the input starts
         * @param out holds the output
         * @param outOffset the index at which the output starts
         * @param n the number of elements
         */
        void apply(float[] in, int inOffset, float[] out, int outOffset, int n);
    }

    /** The row-major {@code gemm} of BLAS, for sizes of at least 1. When beta is 0, c must not be read. */
    @FunctionalInterface
    public interface Gemm {
        /**
         * Writes {@code c = alpha·op(a)·op(b) + beta·c}, where op(a) is m×k and op(b) is k×n.
         *
         * @param transposeA whether op(a) is the transpose of a
         * @param transposeB whether op(b) is the transpose of b
         * @param m the rows of c
         * @param n the columns of c
         * @param k the columns of op(a)
         * @param alpha the factor of the product
         * @param a holds the left matrix
         * @param aOffset the index at which a starts
         * @param aStride the elements from the start of one stored row of a to the next
         * @param b holds the right matrix
         * @param bOffset the index at which b starts
         * @param bStride the elements from the start of one stored row of b to the next
         * @param beta the factor of what c held before
         * @param c holds the result
         * @param cOffset the index at which c starts
         * @param cStride the elements from the start of one stored row of c to the next
         */
        void gemm(
                boolean transposeA,
                boolean transposeB,
                int m,
                int n,
                int k,
                float alpha,
                float[] a,
                int aOffset,
                int aStride,
                float[] b,
                int bOffset,
                int bStride,
                float beta,
                float[] c,
                int cOffset,
                int cStride);
    }

    final CustomVariant<?> custom;

    private FloatVariant(CustomVariant<?> custom) {
        this.custom = custom;
    }

    /** Returns a variant of dot, sum, min, max, norm, cosine or squared-distance. */
    public static FloatVariant fold(String family, String name, Fold kernel) {
        return new FloatVariant(AdaptersF32.fold(family, name, Objects.requireNonNull(kernel, "kernel")));
    }

    /** Returns a variant of argmax or argmin. */
    public static FloatVariant find(String family, String name, Find kernel) {
        return new FloatVariant(AdaptersF32.find(family, name, Objects.requireNonNull(kernel, "kernel")));
    }

    /** Returns a variant of an elementwise family, such as add, clamp or exp. */
    public static FloatVariant transform(String family, String name, Transform kernel) {
        return new FloatVariant(AdaptersF32.transform(family, name, Objects.requireNonNull(kernel, "kernel")));
    }

    /** Returns a variant of softmax or normalize. */
    public static FloatVariant row(String family, String name, Row kernel) {
        return new FloatVariant(AdaptersF32.row(family, name, Objects.requireNonNull(kernel, "kernel")));
    }

    /** Returns a variant of matmul, or of a form with a bias and an activation, which are applied after it. */
    public static FloatVariant gemm(String family, String name, Gemm kernel) {
        return new FloatVariant(AdaptersF32.gemm(family, name, Objects.requireNonNull(kernel, "kernel")));
    }

    /**
     * Returns this variant with its threads and vector width, which rank its heat. The default is 1 and 0. Give the width of
     * a kernel that uses the Vector API, and races wait up to four seconds for the JIT to compile it.
     */
    public FloatVariant withHeat(int threads, int vectorBits) {
        return new FloatVariant(custom.withHeat(threads, vectorBits));
    }
}
