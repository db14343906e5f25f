package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Describes one call of a {@link ScoreKernel}: queries, a corpus, and where either every score or the best k go. Any size may be 0.
 * A call may not allocate, so requests are borrowed and filled in. The stages of a search only read them.
 */
@SuppressWarnings("NullAway") // The fields are set for each call, and cleared so that the pool keeps no operand alive.
public final class SearchRequest {
    private static final ScratchPool<SearchRequest> IDLE = ScratchPool.shared(SearchRequest::new, null);

    private static final int FEW_ROWS = 32;
    private static final AtomicLong SERIALS = new AtomicLong();

    public Metric metric;
    public Memory queries;
    public long stride;
    public int count;
    public Corpus corpus;

    /** A narrow copy of the corpus's rows, from which the kernels of a prefilter's family may take bounds. */
    public @Nullable Prefilter prefilter;

    /** The stage that gives the scores their bits. Unless the caller has set it, a kernel puts its own here. */
    public RowScores.Source exact;

    /** For each query, a key below which rows need not be found. A query may then get fewer rows than {@link #found} says, or more. */
    public double @Nullable [] floors;

    /** The pairs for which the kernel gave up its bounds. Threads add to it in a race, since it is only an estimate. */
    public long unbounded;

    /** Counts the calls in which that was most pairs. */
    public @Nullable AtomicInteger misfits;

    /** How many rows to select, which is no more than there are candidates; or 0 if every score is wanted. */
    public int k;

    public int[] ids;

    /** An array if rows are selected, and otherwise a {@link Memory}. */
    public Object scores;

    public long scoresOffset;

    /** How far apart the results of two queries start. */
    public long scoresStride;

    /** How far apart the scores of two neighbouring candidates are written, if all are. */
    public long scoresStep;

    /** How many rows the kernel has selected for each query. */
    public int found;

    /** Differs from that of every earlier request, so that a stage can tell whether what it has kept belongs to this one. */
    public long serial = SERIALS.getAndAdd(1L << 40);

    private long offset;

    private SearchRequest() {}

    /** Returns a request for {@code count} queries that still needs its output. It must end with {@link #runOn}. */
    public static SearchRequest of(Metric metric, Memory queries, long offset, long stride, int count, Corpus corpus) {
        SearchRequest request = IDLE.take();
        request.metric = metric;
        request.queries = queries;
        request.offset = offset;
        request.stride = stride;
        request.count = count;
        request.corpus = corpus;
        request.unbounded = 0;
        request.found = 0;
        request.serial++;
        return request;
    }

    /** Asks for one row of scores for each query, with one for each candidate. Those that the filter rejects get NaN. */
    public SearchRequest scoreAll(Memory out, long outOffset, long outStride) {
        k = 0;
        scores = out;
        scoresOffset = outOffset;
        scoresStride = outStride;
        scoresStep = 1;
        return this;
    }

    /**
     * Asks for the best candidates of query q from index q·wanted of two arrays: best first, ties by lower row id, NaN last. Entries
     * beyond those found are left alone.
     */
    public SearchRequest select(int wanted, int[] idsOut, Object scoresOut) {
        k = Math.min(wanted, corpus.candidates());
        ids = idsOut;
        scores = scoresOut;
        scoresStride = wanted;
        return this;
    }

    /** Returns the element at which a query starts. */
    public long offset(int query) {
        return offset + query * stride;
    }

    /** Runs this request, gives it back, and returns how many rows were selected, which is the same for every query. */
    public int runOn(ScoreKernel kernel) {
        try {
            if (count > 0 && corpus.candidates() > 0 && (k > 0 || ids == null)) {
                kernel.run(this);
            }
            if (misfits != null && 2 * unbounded > (long) count * corpus.candidates()) {
                misfits.incrementAndGet();
            }
            return found;
        } finally {
            queries = null;
            corpus = null;
            prefilter = null;
            exact = null;
            floors = null;
            misfits = null;
            ids = null;
            scores = null;
            IDLE.give(this);
        }
    }

    /** Writes NaN to each query's scores of a range of candidates. */
    public void fillWithNaN(Element element, int firstQuery, int endQuery, int from, int to) {
        for (int query = firstQuery; query < endQuery; query++) {
            for (int position = from; position < to; position++) {
                element.set(scores, scoresOffset + query * scoresStride + position, Double.NaN);
            }
        }
    }

    /**
     * If all scores of many queries and a few rows are wanted, exchanges the two, since a block of so few rows would not repay its call.
     * Dot products and distances have the same bits either way.
     */
    public void turnIfFewRows() {
        Corpus rows = corpus;
        if (k == 0
                && rows.rows() <= FEW_ROWS
                && count >= 8 * rows.rows()
                && metric != Metric.COSINE
                && !rows.bytes()
                && rows.ids() == null
                && rows.filter() == null
                && rows.candidates() == rows.rows()) {
            corpus = new Corpus(queries, offset, stride, count, rows.cols(), false);
            queries = rows.memory();
            offset = rows.offset();
            stride = rows.stride();
            count = rows.rows();
            scoresStep = scoresStride;
            scoresStride = 1;
        }
    }
}
