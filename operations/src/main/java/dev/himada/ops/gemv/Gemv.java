package dev.himada.ops.gemv;

import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.KernelOperation;

/** Multiplies a matrix with contiguous rows by a vector: {@code y = alpha·a·x + beta·y}. */
@FunctionalInterface
public interface Gemv<S> {
    /**
     * An optional microkernel, which shares each load of x between several rows. Its sizes are at least 1, a row is at most a
     * {@linkplain IsaKernels#PIECE piece}, and the matrix is at most 4 pieces or 8 rows.
     */
    enum Op implements KernelOperation<Gemv<Object>> {
        GEMV
    }

    /** Either size may be 0. When {@code beta} is 0, y is not read. */
    void multiply(
            int rows,
            int cols,
            S a,
            long aOffset,
            long aRow,
            S x,
            long xOffset,
            S y,
            long yOffset,
            double alpha,
            double beta);
}
