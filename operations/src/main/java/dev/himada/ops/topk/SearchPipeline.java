package dev.himada.ops.topk;

import dev.himada.api.Metric;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.RowScores;
import dev.himada.ops.score.ScoreKernel;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Scoring and top-k on the CPU. Every search is the same line of stages, down which a {@link Sweep} takes a block of rows at a time:
 *
 * <pre>
 * candidates → bounds → threshold → exact scores → selection
 * RowBlock     Bounds   Shortlists  RowScores      BestRows
 * </pre>
 *
 * <p>This is filter and refine. A bound costs less than a score, and a row whose upper bound is below a key that k other rows are
 * known to reach cannot place, so it is never scored. The survivors get their scores from the kernel of a plain search, and so the
 * bounds change no result. The stages know nothing of each other. All that flows back is each query's threshold, as a number.
 *
 * <p>Only the source of bounds differs between searches: a product in the queries' type ({@link ProductBounds}), the scan of a
 * prefilter, or none, in which case blocks go straight to the exact scores. A new screen is another {@link Bounds}. If the bounds
 * rule out too little, a sweep passes over them for most of its rows. Nothing is remembered from one call to the next: choosing
 * between calls is the tuner's job.
 */
public final class SearchPipeline implements ScoreKernel {
    /** A list of rows with up to this many elements is scored in one call of the tiles. */
    private static final int LISTED_ELEMENTS = 1 << 18;

    private final RowScores.Source exact;
    private final Bounds.@Nullable Source bounds;
    private final Bounds.@Nullable Source prefilterBounds;
    private final ScratchPool<SearchThreads> calls;

    /** The pipelines of the same rows by each metric, if they are encoded. */
    private final SearchPipeline @Nullable [] siblings;

    /** Makes the pipeline of full rows, which screens them if there are bounds and those are expected to pay. */
    SearchPipeline(RowScores.Source exact, Bounds.@Nullable Source bounds, Workers workers) {
        this(exact, bounds, null, workers, null);
    }

    private SearchPipeline(
            RowScores.Source exact,
            Bounds.@Nullable Source bounds,
            Bounds.@Nullable Source prefilterBounds,
            Workers workers,
            SearchPipeline @Nullable [] siblings) {
        this.exact = exact;
        this.bounds = bounds;
        this.prefilterBounds = prefilterBounds;
        this.siblings = siblings;
        this.calls = new ScratchPool<>(() -> new SearchThreads(workers));
    }

    /** Returns a kernel of encoded rows. It gives dot products, and has a sibling {@linkplain #by for each metric}. */
    public static ScoreKernel ofEncoded(
            Function<Metric, RowScores.Source> scores, Bounds.Source prefilterBounds, Workers workers) {
        SearchPipeline[] siblings = new SearchPipeline[Metric.values().length];
        for (Metric metric : Metric.values()) {
            siblings[metric.ordinal()] =
                    new SearchPipeline(scores.apply(metric), null, prefilterBounds, workers, siblings);
        }
        return siblings[Metric.DOT.ordinal()];
    }

    /** Returns the stage that gives this kernel's scores their bits. */
    public RowScores.Source exactScores() {
        return exact;
    }

    @Override
    public ScoreKernel by(Metric metric) {
        return siblings == null ? this : siblings[metric.ordinal()];
    }

    @Override
    public void score(
            Memory queries,
            long offset,
            long stride,
            int count,
            Corpus corpus,
            Memory out,
            long outOffset,
            long outStride) {
        SearchThreads call = start(queries, offset, stride, count, corpus);
        SearchRequest request = call.request;
        request.k = 0;
        request.scores = out;
        request.scoresOffset = outOffset;
        request.scoresStride = outStride;
        finish(call);
    }

    @Override
    public int top(
            Memory queries, long offset, long stride, int count, Corpus corpus, int k, int[] ids, Object scores) {
        return k == 0 ? 0 : select(start(queries, offset, stride, count, corpus), k, ids, scores);
    }

    /**
     * Does what {@link #top} does, with bounds from a prefilter. This must be a kernel of the prefilter's format.
     *
     * @param queries as for {@link #top}, with the offset, stride and count that follow
     * @param corpus the candidates, and the rows that {@code fullRows} is given
     * @param k at least 1
     * @param fullRows gives the scores of a plain search
     * @param floor rows whose keys are below this need not be found; −∞ if all must be
     */
    public int topPrefiltered(
            Memory queries,
            long offset,
            long stride,
            int count,
            Corpus corpus,
            int k,
            int[] ids,
            Object scores,
            Prefilter prefilter,
            RowScores.Source fullRows,
            double floor) {
        SearchThreads call = start(queries, offset, stride, count, corpus);
        SearchRequest request = call.request;
        request.prefilter = prefilter;
        request.bounds = prefilterBounds;
        request.exact = fullRows;
        request.floor = floor;
        return select(call, k, ids, scores);
    }

    @Override
    public void scoreListed(
            Element element, Memory query, long offset, Corpus corpus, int[] ids, int count, Object scores) {
        if (count == 0
                || count > RowBlock.ROWS
                || (long) count * corpus.cols() > LISTED_ELEMENTS
                || corpus.filter() != null) {
            ScoreKernel.super.scoreListed(element, query, offset, corpus, ids, count, scores);
            return;
        }
        Sweep sweep = Sweep.take();
        sweep.scoreListed(exact, query, offset, corpus, ids, count, scores);
        sweep.give();
    }

    private SearchThreads start(Memory queries, long offset, long stride, int count, Corpus corpus) {
        SearchThreads call = calls.take();
        SearchRequest request = call.request;
        request.queries = queries;
        request.offset = offset;
        request.stride = stride;
        request.count = count;
        request.corpus = corpus;
        request.exact = exact;
        request.bounds = bounds;
        request.floor = Double.NEGATIVE_INFINITY;
        request.found = 0;
        return call;
    }

    private int select(SearchThreads call, int k, int[] ids, Object scores) {
        SearchRequest request = call.request;
        request.k = Math.min(k, request.corpus.candidates());
        request.ids = ids;
        request.scores = scores;
        request.scoresStride = k;
        return finish(call);
    }

    private int finish(SearchThreads call) {
        SearchRequest request = call.request;
        int found;
        try {
            if (request.count > 0 && request.corpus.candidates() > 0) {
                call.run();
            }
            found = request.found;
        } finally {
            // Idle sweeps may still refer to the request, even if the call is not reused.
            request.clear();
        }
        calls.give(call);
        return found;
    }
}
