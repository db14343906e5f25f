package dev.himada.ops.analytics;

import dev.himada.ops.base.KernelOperation;

/** An optional microkernel that moves rows between a matrix and the rows of a table that a list of ids names. */
@FunctionalInterface
public interface ListedRows {
    /** What is done. */
    enum Op implements KernelOperation<ListedRows> {
        /** Adds row i to row {@code ids[i]} of the table. */
        SCATTER_ADD,
        /** Copies row {@code ids[i]} of the table to row i. */
        GATHER
    }

    /**
     * The operands of one thread, which passes over the ids outside {@code first} to {@code end}.
     *
     * @param counts how many rows each of those targets has taken in its run; empty if they are not counted
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Part(Block rows, int[] ids, Block table, int first, int end, byte[] counts) {
        boolean owns(int target) {
            return target >= first && target < end;
        }

        boolean fills(int target) {
            return counts.length > 0 && ++counts[target - first] < 0;
        }
    }

    /** Moves the rows from {@code start} to {@code stop}. Returns the first that turns its target's count negative, or else stop. */
    int move(Part part, int start, int stop);
}
