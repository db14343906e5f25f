package dev.himada;

import dev.himada.api.Activation;
import dev.himada.api.FloatMatrix;
import dev.himada.call.ProductCalls;
import dev.himada.spi.Arguments;
import dev.himada.spi.family.FamiliesF32;

/**
 * The matrix products of {@link AdaptiveEngine} on f32 matrices, which are row-major.
 *
 * <p>Shapes that do not agree, an output that overlaps an input and a read-only output are refused with an {@link
 * IllegalArgumentException} before anything is written. Each element is within (k + 2)·ε·Σ|term| of the true one.
 */
public sealed interface FloatProductKernels permits AdaptiveEngine {
    /** Writes {@code c = a·b} for n×n matrices. */
    default void matmul(float[] a, float[] b, float[] c, int n) {
        matmul(a, b, c, n, n, n);
    }

    /** Writes {@code c = a·b}, where a is m×k, b is k×n and c is m×n. */
    default void matmul(float[] a, float[] b, float[] c, int m, int k, int n) {
        Arguments.shape("a", a.length, m, k);
        Arguments.shape("b", b.length, k, n);
        Arguments.shape("c", c.length, m, n);
        calls().dense(FamiliesF32.MATMUL, a, b, c, m, k, n, null, Activation.NONE);
    }

    /** Writes {@code c = a·b}. Any of the three may be strided or transposed. */
    default void matmul(FloatMatrix a, FloatMatrix b, FloatMatrix c) {
        calls().general(FamiliesF32.MATMUL, 1, a, b, 0, c, null, Activation.NONE);
    }

    private ProductCalls calls() {
        return ((AdaptiveEngine) this).products;
    }
}
