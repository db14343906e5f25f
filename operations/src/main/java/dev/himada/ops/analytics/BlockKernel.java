package dev.himada.ops.analytics;

import dev.himada.ops.base.KernelOperation;

/**
 * An optional microkernel of the routines. Its operands are not empty. It gives the same bits as the form that is composed
 * of other microkernels, except for {@link Op#CORRELATE} and the sums of rows, which have that form's bits in deterministic mode.
 */
@FunctionalInterface
public interface BlockKernel {
    /** What is done. The sizes that count are those of {@code a}. */
    enum Op implements KernelOperation<BlockKernel> {
        /** Writes the transpose of a to out. */
        TRANSPOSE,
        /** Writes the sums of a's columns to out. Each starts at +0 and adds its rows in order. */
        COLUMN_SUMS,
        /** Writes the same sums of a − b to the first row of out, and those of its squares to the second. */
        COLUMN_DEVIATIONS,
        /** Writes to out[j] the sum of b[i]·a[i][j] over the rows i, in order from +0. The rows of a overlap. */
        CORRELATE,
        /** Writes the greatest element of each row of a to out. It is NaN only if all are, and the zeros tie. */
        ROW_MAXIMA,
        /** Writes the sum of each row of a to out, and returns the number of rows. They are {@linkplain RowRoutines#SHORT_ROW short}. */
        ROW_SUMS,
        /** Does the same for norms, but stops at a row whose squares leave the type's range, and returns its index. */
        ROW_NORMS,
        /** These combine each short row of a with b. */
        BROADCAST_ADD,
        BROADCAST_SUBTRACT,
        BROADCAST_MULTIPLY,
        BROADCAST_DIVIDE,
        /** Writes a / pivot to out, where the pivot is a power of two above 1. Subnormal results take no longer. */
        SCALE_DOWN,
        /** Writes the running sums of each run of {@link CumulativeSum#RUN} elements of a. */
        RUNNING_SUMS,
        /** Makes each x of out high + (low + x), where b has such a pair for each run. */
        ADD_BASES,
        /** Copies a to out with +∞ for NaN and +0 for −0. Returns the count of NaNs times 2³², plus that of −0. */
        SORT_KEYS,
        /** Moves the keys of out that are below the pivot to its front, and returns their count. */
        PARTITION,
        /** Sorts the keys of out. */
        SORT,
        /** Exchanges the elements of a and out. */
        SWAP,
        /** Replaces the few rows of a by their solution with the triangle in out, whose kind the pivot gives. */
        SUBSTITUTE,
        /** Replaces a small square by both its Cholesky factors, and returns how many of its rows had a positive pivot. */
        CHOLESKY,
        /** Factors the few columns that are the rows of a. Writes to out how far along each its pivot lay. */
        LU,
        /** Exchanges each row i of a in turn with row i + b[i], which may lie beyond a. */
        INTERCHANGE,
        /**
         * Writes to out the solution of a small system, whose b has as many columns as the pivot says and no gaps. Returns the ordinal of
         * its method, or −1 if it has left the system alone. It has no composed form, and no part in deterministic mode.
         */
        SMALL_SYSTEM
    }

    long run(Block a, Block b, Block out, double pivot);
}
