package dev.himada.call;

import dev.himada.api.MemoryView;
import dev.himada.api.Metric;
import dev.himada.internal.CorpusView;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.score.Scorer;
import dev.himada.ops.search.TopKSelector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A top-k that shortlists rows by their narrow copies, and ranks the shortlist by the full rows. A prefilter's scores are bounds,
 * so its result is proven once the next bound on the list is worse than the k-th true score.
 */
public final class TwoStageTopK {

    /** Some queries, whose offset and stride count elements. */
    public record Queries(Memory memory, long offset, long stride, int count) {}

    /** The second stage. */
    public interface FullRows {
        /** Scores the first {@code count} of some rows against the query that lies at an offset. */
        void score(long queryOffset, int[] ids, int count, float[] scores);
    }

    /** More queries than this share the reading of the full rows well enough. */
    private static final int MOST_QUERIES = 4;

    /** Scoring a listed row costs several times its share of a scan, so a list holds at most one candidate in this many. */
    private static final int CANDIDATES_PER_PLACE = 16;

    private static final int LONGEST_PAUSE = 64;

    /** The rows that are scored between two looks at the bounds. */
    private static final int STEP = 32;

    private final DispatchTable table;
    private final Metric metric;
    private final double sign;
    private final Queries queries;
    private final int k;
    private final Corpus narrow;
    private final FullRows full;
    private final TopKSelector[] selectors;

    /** The most rows that one query needed scored. */
    private int needed;

    public TwoStageTopK(DispatchTable table, Metric metric, Queries queries, int k, Corpus narrow, FullRows full) {
        this.table = table;
        this.metric = metric;
        this.sign = metric == Metric.SQUARED_DISTANCE ? -1 : 1;
        this.queries = queries;
        this.k = k;
        this.narrow = narrow;
        this.full = full;
        this.selectors = new TopKSelector[queries.count];
    }

    private static TwoStageTopK of(
            DispatchTable table, Metric metric, Queries queries, int k, Corpus narrow, Corpus rows) {
        Corpus all = rows.withIds(null, rows.rows()).withFilter(null);
        // This is the kernel that a plain search would run, so the scores have the same bits.
        Scorer exact = select(table, FamiliesF32.score(metric, rows.bytes()), queries, rows).kernel;
        FullRows full = (offset, ids, count, scores) ->
                exact.scoreListed(Element.F32, queries.memory, offset, all, ids, count, scores);
        return new TwoStageTopK(table, metric, queries, k, narrow, full);
    }

    private static MeteredKernel<Scorer> select(
            DispatchTable table, Family<Scorer> family, Queries queries, Corpus corpus) {
        return table.select(
                family,
                Views.storage(queries.memory.traits | corpus.memory().traits),
                queries.count,
                corpus.cols(),
                corpus.candidates());
    }

    /** Returns how many rows were found for each query, or −1 if a plain search is to find them. */
    static int run(
            DispatchTable table, Metric metric, MemoryView given, CorpusView view, int k, int[] ids, float[] scores) {
        Corpus corpus = view.corpus();
        CorpusView.Rescoring rescoring = view.rescoring();
        Queries queries = new Queries(
                Views.memory(given), Views.offset(given), ScoringCalls.stride(given), ScoringCalls.rows(given));
        if (k == 0 || corpus.candidates() == 0 || queries.count == 0) {
            return -1;
        } else if (rescoring != null) {
            TwoStageTopK search =
                    of(table, metric, queries, k, corpus, corpus.over(Views.corpus(rescoring.rows(), false)));
            search.rank(corpus, Math.min(Math.max(k, rescoring.count()), corpus.candidates()), false, Double.NaN);
            return search.drain(ids, scores);
        }
        Prefilter prefilter = Objects.requireNonNull(view.prefilter());
        TwoStageTopK search = of(table, metric, queries, k, corpus.over(Corpus.of(prefilter.rows())), corpus);
        return search.prove(prefilter, Double.NaN) ? search.drain(ids, scores) : -1;
    }

    /** Returns whether a search for k of this many rows can gain from a prefilter. */
    public static boolean pays(int k, int rows, int cols) {
        return 2L * k + STEP <= rows / CANDIDATES_PER_PLACE && Prefilter.pays(rows, cols);
    }

    /**
     * Searches narrow rows that are those of a prefilter, and returns false if a plain search is to find the results instead.
     *
     * @param floor rows whose scores are worse than this need not be found. It is negated for a distance, and NaN if there is none.
     */
    public boolean prove(Prefilter prefilter, double floor) {
        if (queries.count > MOST_QUERIES || !pays(k, narrow.candidates(), narrow.cols())) {
            return false;
        } else if (prefilter.pausedSearches > 0) {
            prefilter.pausedSearches--;
            return false;
        }
        int longest = narrow.candidates() / CANDIDATES_PER_PLACE;
        int length = Math.clamp(prefilter.shortlist > 0 ? prefilter.shortlist : longest / 8, 2 * k + STEP, longest);
        Corpus rows = prefilter.crowded ? prefilter.copies.withoutSurplus(narrow, k) : narrow;
        boolean proven = rank(rows, length, true, floor) || (2 * length <= longest && rank(rows, longest, true, floor));
        if (needed > longest / 2) {
            prefilter.crowded = true;
        }
        if (proven) {
            // Queries differ, and a list that is too short costs a second scan. So it grows at once and shrinks slowly.
            prefilter.shortlist = (int) Math.max(Math.min(3L * needed, longest), length - length / 64);
            prefilter.lastPause = 0;
            return true;
        }
        prefilter.shortlist = longest;
        prefilter.pausedSearches = prefilter.lastPause;
        prefilter.lastPause = Math.clamp(4L * prefilter.lastPause, 1, LONGEST_PAUSE);
        return false;
    }

    /** Ranks a shortlist for each query. If its scores are bounds, returns whether they prove every result. */
    private boolean rank(Corpus rows, int length, boolean bounds, double floor) {
        int count = queries.count;
        MeteredKernel<Scorer> shortlister = select(
                table,
                FamiliesEncoded.score(Objects.requireNonNull(narrow.encoded()).format()),
                queries,
                narrow);
        // The lists of many queries are made a few at a time, so that their memory stays small.
        int batch = Math.min(count, Math.clamp((1 << 20) / length, 1, 256));
        int[] listed = new int[batch * length];
        float[] estimates = new float[listed.length];
        for (int first = 0; first < count; first += batch) {
            int some = Math.min(count - first, batch);
            long start = shortlister.begin();
            int found = shortlister
                    .kernel
                    .by(metric)
                    .top(queries.memory, offset(first), queries.stride, some, rows, length, listed, estimates);
            shortlister.end(start, some, narrow.cols(), narrow.candidates());
            for (int q = 0; q < some; q++) {
                int scored = rescore(first + q, listed, bounds ? estimates : null, q * length, found, floor);
                needed = Math.max(needed, scored);
                if (bounds && scored == length) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Scores a list until the bounds, if it has any, rule out the rest. Returns how many rows that took. */
    private int rescore(int query, int[] listed, float @Nullable [] bounds, int from, int length, double floor) {
        TopKSelector selector = new TopKSelector();
        selector.reset(Math.min(k, narrow.candidates()));
        selectors[query] = selector;
        int[] some = new int[STEP];
        float[] scores = new float[STEP];
        int done = 0;
        while (done < length && (bounds == null || !rulesOut(bounds[from + done], selector.tighten(), floor))) {
            int step = Math.min(length - done, STEP);
            System.arraycopy(listed, from + done, some, 0, step);
            full.score(offset(query), some, step, scores);
            for (int i = 0; i < step; i++) {
                selector.offer(sign * scores[i], some[i]);
            }
            done += step;
        }
        return done;
    }

    private boolean rulesOut(float bound, double kth, double floor) {
        // A bound of NaN is that of a score of NaN, which places only beside others.
        double key = Float.isNaN(bound) ? -Double.MAX_VALUE : sign * bound;
        return kth > key || floor > key;
    }

    private long offset(int query) {
        return queries.offset + query * queries.stride;
    }

    /** Writes the results of each query, best first, and returns how many each has. */
    public int drain(int[] ids, float[] scores) {
        int found = 0;
        for (int q = 0; q < queries.count; q++) {
            found = selectors[q].drain(Element.F32, sign, ids, scores, q * k);
        }
        return found;
    }
}
