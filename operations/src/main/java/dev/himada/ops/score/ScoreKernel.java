package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;

/**
 * Scores queries against a corpus by one metric. A score depends only on the values of the query and the row, never on
 * where either is or on what else is scored. Operands are always {@link Memory}; the storage kind of a call is that of
 * its queries and its rows. Any size may be 0.
 */
public interface ScoreKernel {
    /** Writes one row of scores for each query, with one for each candidate. Those that the filter rejects get NaN. */
    void score(
            Memory queries,
            long offset,
            long stride,
            int count,
            Corpus corpus,
            Memory out,
            long outOffset,
            long outStride);

    /**
     * Writes the best k candidates of query q from index q·k of {@code ids} and of the array {@code scores}: best first,
     * ties by lower row id, NaN last. Entries beyond those found are left alone.
     *
     * @return how many were found, which is the same for every query
     */
    int top(Memory queries, long offset, long stride, int count, Corpus corpus, int k, int[] ids, Object scores);

    /**
     * Writes the scores of one query against the rows that the first {@code count} ids name, to the start of the array
     * {@code scores}. The corpus has no ids of its own.
     */
    default void scoreListed(
            Element element, Memory query, long offset, Corpus corpus, int[] ids, int count, Object scores) {
        score(query, offset, 0, 1, corpus.withIds(ids, count), element.memoryOf(scores), 0, 0);
    }

    /** Returns the kernel for a metric. That is this one, except in the families of encoded rows, which serve all three. */
    default ScoreKernel by(Metric metric) {
        return this;
    }
}
