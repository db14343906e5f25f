package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;

/**
 * Scores queries against a corpus by one metric. A score depends only on the values of the query and the row, never on
 * where either is or on what else is scored. Operands are always {@link Memory}; the storage kind of a call is that of
 * its queries and its rows.
 */
@FunctionalInterface
public interface ScoreKernel {
    /** Answers a request that has at least one query and one candidate. */
    void run(SearchRequest request);

    /**
     * Writes the scores of one query against the rows that the first {@code count} ids name, to the start of the array
     * {@code scores}. The corpus has no ids of its own.
     */
    default void scoreListed(
            Element element,
            Metric metric,
            Memory query,
            long offset,
            Corpus corpus,
            int[] ids,
            int count,
            Object scores) {
        SearchRequest.of(metric, query, offset, 0, 1, corpus.withIds(ids, count))
                .scoreAll(element.memoryOf(scores), 0, 0)
                .runOn(this);
    }
}
