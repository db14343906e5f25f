package dev.himada.ops.score;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;

/** The exact scores of a group of queries, a block of rows at a time. One thread uses it, always with the same block. */
public interface RowScores {
    /** The queries in a group, unless its bounds ask for more. */
    int GROUP_QUERIES = 64;

    /** The most queries in any group. */
    int MOST_QUERIES = 256;

    /** The arithmetic of one metric on one instruction set. */
    interface Source {
        /** Returns the type of the queries and the scores. */
        Element element();

        /** Does once for each query of a group what does not depend on the rows, such as taking its norm or rounding it. */
        RowScores open(Memory queries, long offset, long stride, int count, Corpus corpus, RowBlock block);
    }

    /**
     * Fills the scores of a block that is not empty.
     *
     * @param queries the group, with its offset and stride, as it was opened
     * @param first the query of the group whose scores come first in the block
     * @param count at most {@link RowBlock#QUERIES}
     */
    void score(Memory queries, long offset, long stride, int first, int count, Corpus corpus, RowBlock block);

    /** Gives back whatever was borrowed for the group. */
    default void close() {}
}
