package dev.himada.ops.topk;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.RowScores;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.SearchRequest;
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
 * <p>Only the source of bounds differs between variants: a product in int8, in bf16 or in the queries' type ({@link ScreenSource}), the
 * scan of a prefilter, or none, in which case blocks go straight to the exact scores. If narrow bounds rule out too little, a sweep
 * falls back on those in the queries' type. If those do, it passes over them for most of its rows. Either way the request says so.
 * Nothing is remembered from one call to the next: choosing between calls is the tuner's job.
 */
public final class SearchPipeline implements ScoreKernel {
    /** A list of rows with up to this many elements is scored in one call of the tiles. */
    private static final int LISTED_ELEMENTS = 1 << 18;

    private final RowScores.Source[] byMetric;
    private final Bounds.@Nullable Source bounds;
    private final Workers workers;
    private final ScratchPool<SearchThreads> sharers;

    /** Takes the exact scores of each metric that it may be asked for, and its bounds if it has any. */
    public SearchPipeline(Function<Metric, RowScores.Source> scores, Bounds.@Nullable Source bounds, Workers workers) {
        this.byMetric = new RowScores.Source[Metric.values().length];
        for (Metric metric : Metric.values()) {
            byMetric[metric.ordinal()] = scores.apply(metric);
        }
        this.bounds = bounds;
        this.workers = workers;
        this.sharers = new ScratchPool<>(() -> new SearchThreads(bounds, workers));
    }

    /** Returns the stage that gives this kernel's scores their bits. */
    public RowScores.Source exactScores(Metric metric) {
        return byMetric[metric.ordinal()];
    }

    /** Returns whether its bounds are narrow ones, which have tighter ones to fall back on. */
    boolean hasFallback() {
        return bounds != null && bounds.fallback() != null;
    }

    @Override
    public void run(SearchRequest request) {
        if (request.exact == null) {
            request.exact = exactScores(request.metric);
        }
        request.turnIfFewRows();
        int threads = workers.unlessBrief((double) request.count * request.corpus.candidates() * request.corpus.cols())
                .unlessConfined(request.queries)
                .unlessConfined(request.corpus.memory())
                .unlessConfined(request.corpus.norms())
                .unlessConfined(request.scores)
                .threads();
        if (threads == 1) {
            Sweep.queries(request, bounds, 0, request.count);
        } else {
            SearchThreads sharer = sharers.take();
            sharer.run(request, threads);
            sharers.give(sharer);
        }
    }

    @Override
    public void scoreListed(
            Element element,
            Metric metric,
            Memory query,
            long offset,
            Corpus corpus,
            int[] ids,
            int count,
            Object scores) {
        if (count == 0
                || count > RowBlock.ROWS
                || (long) count * corpus.cols() > LISTED_ELEMENTS
                || corpus.filter() != null) {
            ScoreKernel.super.scoreListed(element, metric, query, offset, corpus, ids, count, scores);
            return;
        }
        Sweep sweep = Sweep.take();
        sweep.scoreListed(exactScores(metric), query, offset, corpus, ids, count, scores);
        sweep.give();
    }
}
