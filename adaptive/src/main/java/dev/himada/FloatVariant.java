// Twins: f64
package dev.himada;

import dev.himada.custom.AdaptersF32;
import dev.himada.custom.CustomVariant;
import java.util.Objects;

/**
 * A kernel of your own for a built-in f32 family, for {@link EngineBuilder#variant}. It competes for calls on arrays,
 * except in deterministic mode. It must keep the family's numeric rules, or it is quarantined, and be thread-safe.
 *
 * <p>A name is lower-case letters, digits, dots and hyphens. Start it with {@code vector} if the kernel uses the Vector
 * API, and it gets no calls until it is compiled. Each operand is an array and an offset, and has been checked.
 */
public final class FloatVariant {
    /** Folds n elements into a number. A family with one operand is passed it twice. */
    @FunctionalInterface
    public interface Fold {
        /** Returns the family's result. */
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
        /** Here p and q are the bounds of clamp, and p is the factor of scale and axpy. */
        void transform(
                float[] a, int aOffset, float[] b, int bOffset, float[] out, int outOffset, int n, float p, float q);
    }

    /** Writes one row of at least one element. The output may be the input exactly. */
    @FunctionalInterface
    public interface Row {
        /** Writes the family's result for the row. */
        void apply(float[] in, int inOffset, float[] out, int outOffset, int n);
    }

    /** The row-major {@code gemm} of BLAS, for sizes of at least 1. When beta is 0, c must not be read. */
    @FunctionalInterface
    public interface Gemm {
        /** Writes {@code c = alpha·op(a)·op(b) + beta·c}, where op(a) is m×k and op(b) is k×n. */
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

    /** Returns this variant with its threads and vector width, which rank its heat. The default is 1 and 0. */
    public FloatVariant withHeat(int threads, int vectorBits) {
        return new FloatVariant(custom.withHeat(threads, vectorBits));
    }
}
