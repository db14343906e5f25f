package dev.himada.spi.kernel;

/** Multiplies a matrix with contiguous rows by a vector: {@code y = alpha·a·x + beta·y}. */
@FunctionalInterface
public interface Gemv<S> {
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
