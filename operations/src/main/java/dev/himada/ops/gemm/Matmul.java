package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.memory.Panels;
import org.jspecify.annotations.Nullable;

/** Multiplies matrices: {@code c = activation(alpha·a·b + beta·c + bias)}. */
@FunctionalInterface
public interface Matmul<S> {
    /** How a family of products takes b. */
    enum Op {
        /** As a matrix. */
        PRODUCT,
        /** As {@link Panels}. */
        PREPACKED
    }

    /**
     * Writes the m×n matrix c from the m×k matrix a and the k×n matrix b. Element (i, j) of a is at {@code aOffset +
     * i·aRow + j·aCol}, and likewise in b; one stride of each is 1. Any size may be 0. When {@code beta} is 0, c is not
     * read. The bias, if any, has one element for each column.
     */
    void multiply(
            int m,
            int k,
            int n,
            S a,
            long aOffset,
            long aRow,
            long aCol,
            S b,
            long bOffset,
            long bRow,
            long bCol,
            S c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            @Nullable S bias,
            long biasOffset,
            Activation activation);
}
