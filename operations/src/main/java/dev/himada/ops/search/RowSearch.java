package dev.himada.ops.search;

import dev.himada.ops.base.KernelOperation;

/** Finds the argmax or argmin of each row of a matrix. */
@FunctionalInterface
public interface RowSearch<S> {
    /** An optional microkernel, which takes up to a piece of elements in all, and writes from index {@code first} on. */
    interface Fused<S> {
        void find(S in, long offset, long stride, int rows, int cols, int[] out, int first);
    }

    /** The fused forms of {@link Search.Op}. */
    enum Op implements KernelOperation<Fused<Object>> {
        ARGMAX_ROWS,
        ARGMIN_ROWS
    }

    /** Writes one position for each row to {@code out}, from index 0. Rows are not empty, but there may be none. */
    void find(S in, long offset, long stride, int rows, int cols, int[] out);
}
