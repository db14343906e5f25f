package dev.himada.spi.leaf;

import dev.himada.spi.Memory;

/** Scores a few queries against a block of rows. Every pair is summed in the same order, wherever it falls in a tile. */
@FunctionalInterface
public interface ScoreTiles {
    /** What is summed. */
    enum Op {
        DOTS,
        /** Dot products, and each row's squared norm as well. */
        DOTS_AND_NORMS,
        SQUARED_DISTANCES
    }

    /**
     * Fills {@code block.scores} for its first {@code count} rows, within the bound of a sum. Row r starts at {@code
     * rowsOffset + r·rowStride}. Every size is at least 1, and {@code cols} is at most {@link Leaves#PIECE}.
     */
    void score(
            Memory queries,
            long queryOffset,
            long queryStride,
            int queryCount,
            Memory rows,
            long rowsOffset,
            long rowStride,
            int cols,
            int count,
            ScoreBlock block);
}
