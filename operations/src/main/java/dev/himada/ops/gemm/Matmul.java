package dev.himada.ops.gemm;

import dev.himada.internal.memory.Panels;

/** Multiplies matrices. {@link Blocking} explains how. */
@FunctionalInterface
public interface Matmul<S> {
    /** How a family of products takes b. */
    enum Op {
        /** As a matrix. */
        PRODUCT,
        /** As {@link Panels}. */
        PREPACKED
    }

    void multiply(Gemm<S> gemm);

    /** Writes {@code c = a·b} for matrices with no gaps between their rows. Describing a product takes as long as an 8×8 one does. */
    default void multiplyDense(int m, int k, int n, S a, long aOffset, S b, long bOffset, S c, long cOffset) {
        try (Gemm<S> gemm = Gemm.borrow(m, k, n)) {
            multiply(gemm.a(a, aOffset, k, 1).b(b, bOffset, n, 1).c(c, cOffset, n));
        }
    }
}
