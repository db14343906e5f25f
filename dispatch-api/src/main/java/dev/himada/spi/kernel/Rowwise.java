package dev.himada.spi.kernel;

/** Rescales each row of a matrix by statistics of that row. */
@FunctionalInterface
public interface Rowwise<S> {
    /** What is done to each row. */
    enum Op {
        /** exp(x − max) / Σ exp(x − max). */
        SOFTMAX
    }

    /** Writes {@code rows} rows of {@code cols} elements; either may be 0. The output may be the input exactly. */
    void apply(S in, long inOffset, long inStride, S out, long outOffset, long outStride, int rows, long cols);
}
