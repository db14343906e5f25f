package dev.himada.ops.score;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.KernelOperation;

/** Scores a few queries against a block of rows. Every pair is summed in the same order, wherever it falls in a tile. */
@FunctionalInterface
public interface ScoreTiles {
    /** What is summed. These microkernels are optional, and their second type is that of the rows. */
    enum Op implements KernelOperation<ScoreTiles> {
        DOTS,
        /** Dot products, and each row's squared norm as well. */
        DOTS_AND_NORMS,
        SQUARED_DISTANCES
    }

    /**
     * Fills {@code block.scores} for {@code count} queries, within the bound of a sum. Every size is at least 1, and a row has at most
     * {@link IsaKernels#PIECE} elements.
     */
    void score(Memory queries, long offset, long stride, int count, Corpus corpus, RowBlock block);
}
