package dev.himada.ops.search;

/** Finds the argmax or argmin of each row of a matrix. */
@FunctionalInterface
public interface RowSearch<S> {
    /** Writes one position for each row to {@code out}, from index 0. Rows are not empty, but there may be none. */
    void find(S in, long offset, long stride, int rows, int cols, int[] out);
}
