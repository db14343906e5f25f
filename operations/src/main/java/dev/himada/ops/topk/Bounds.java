package dev.himada.ops.topk;

import dev.himada.ops.score.RowBlock;

/**
 * The first stage of a search, for one thread's group of queries. It bounds the keys of a block of rows for less than scoring them
 * costs. A bound holds for the score that any variant computes.
 */
public interface Bounds {

    /** One way to bound scores, on one instruction set. */
    interface Source {
        /** Returns whether bounding is expected to be faster than scoring every pair, if the bounds rule out most rows. */
        boolean pays(int queries, int cols, long rows, int k);

        /** Prepares {@code count} of a request's queries, from query {@code first} on. They are then numbered from 0. */
        Bounds open(SearchRequest request, int first, int count, Survivors survivors);
    }

    /** Returns the most rows that a block may have. */
    int blockRows();

    /** Lists the pairs whose upper bound is not below their query's threshold. It may overwrite the block's scores. */
    void bound(SearchRequest request, RowBlock block, Survivors survivors);

    /** Gives back whatever was borrowed for the group. */
    void close();
}
