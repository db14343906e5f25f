package dev.himada.ops.topk;

import dev.himada.api.Metric;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.RowScores;
import org.jspecify.annotations.Nullable;

/** One call of a {@link SearchPipeline}: its stages, operands and output. The stages only read it, and the pipeline reuses it. */
@SuppressWarnings("NullAway") // The fields are set for each call, and cleared so that the pool keeps no operand alive.
public final class SearchRequest {
    public Memory queries;
    public long stride;
    public Corpus corpus;

    /** A narrow copy of the corpus's rows, if the bounds are to come from one. */
    public @Nullable Prefilter prefilter;

    long offset;
    int count;
    RowScores.Source exact;
    Bounds.@Nullable Source bounds;

    /** How many rows to select, which is no more than there are candidates; or 0 if every score is wanted. */
    int k;

    /** Rows whose keys are below this need not be found. */
    double floor;

    int[] ids;

    /** An array if rows are selected, and otherwise a {@link Memory}. */
    Object scores;

    long scoresOffset;

    /** How far apart the results of two queries start. */
    long scoresStride;

    /** How many rows have been selected for each query. */
    int found;

    /** Returns the element at which a query starts. */
    public long offset(int query) {
        return offset + query * stride;
    }

    public Metric metric() {
        return exact.metric();
    }

    /** Returns whether bounds are expected to save time for a group of queries on some of the rows. */
    boolean screens(int groupQueries, long rows) {
        return k > 0 && bounds != null && bounds.pays(groupQueries, corpus.cols(), rows, k);
    }

    void clear() {
        queries = null;
        corpus = null;
        prefilter = null;
        exact = null;
        bounds = null;
        ids = null;
        scores = null;
    }
}
