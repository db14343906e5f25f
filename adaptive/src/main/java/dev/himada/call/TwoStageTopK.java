package dev.himada.call;

import dev.himada.api.MemoryView;
import dev.himada.api.Metric;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.score.Scorer;
import dev.himada.ops.search.TopKSelector;
import dev.himada.spi.CorpusView;
import dev.himada.spi.Family;
import dev.himada.spi.Views;
import dev.himada.spi.encoding.Prefilter;
import dev.himada.spi.memory.Corpus;
import dev.himada.spi.memory.Element;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A top-k that shortlists rows by their narrow copies, and ranks the shortlist by the full rows. A prefilter's scores are bounds,
 * so its result is proven once the next bound on the list is worse than the k-th true score.
 */
final class TwoStageTopK {

    /** More queries than this share the reading of the full rows well enough. */
    private static final int MOST_QUERIES = 4;

    /** Scoring a listed row costs several times its share of a scan, so a list holds at most one candidate in this many. */
    private static final int CANDIDATES_PER_PLACE = 16;

    private static final int LONGEST_PAUSE = 64;

    /** The rows that are scored between two looks at the bounds. */
    private static final int STEP = 32;

    private final Metric metric;
    private final double sign;
    private final MemoryView queries;
    private final int count;
    private final int k;
    private final Corpus narrow;
    private final Corpus full;
    private final Selection<Scorer> shortlister;
    private final Scorer exact;
    private final TopKSelector[] selectors;

    /** The most rows that one query needed scored. */
    private int needed;

    private TwoStageTopK(DispatchTable table, Metric metric, MemoryView queries, int k, Corpus narrow, Corpus rows) {
        this.metric = metric;
        this.sign = metric == Metric.SQUARED_DISTANCE ? -1 : 1;
        this.queries = queries;
        this.count = ScoringCalls.rows(queries);
        this.k = k;
        this.narrow = narrow;
        this.full = rows.withIds(null, rows.rows()).withFilter(null);
        this.shortlister = select(
                table,
                FamiliesEncoded.score(Objects.requireNonNull(narrow.encoded()).format()),
                narrow);
        // This is the kernel that a plain search would run, so the scores have the same bits.
        this.exact = select(table, FamiliesF32.score(metric, rows.bytes()), rows).kernel;
        this.selectors = new TopKSelector[count];
    }

    private Selection<Scorer> select(DispatchTable table, Family<Scorer> family, Corpus corpus) {
        return table.select(
                family,
                Views.storage(Views.memory(queries).traits | corpus.memory().traits),
                count,
                corpus.cols(),
                corpus.candidates());
    }

    /** Returns how many rows were found for each query, or −1 if a plain search is to find them. */
    static int run(
            DispatchTable table, Metric metric, MemoryView queries, CorpusView view, int k, int[] ids, float[] scores) {
        Corpus corpus = view.corpus();
        CorpusView.Rescoring rescoring = view.rescoring();
        if (k == 0 || corpus.candidates() == 0 || ScoringCalls.rows(queries) == 0) {
            return -1;
        } else if (rescoring != null) {
            TwoStageTopK search = new TwoStageTopK(
                    table, metric, queries, k, corpus, corpus.over(Views.corpus(rescoring.rows(), false)));
            search.rank(Math.min(Math.max(k, rescoring.count()), corpus.candidates()), false);
            return search.drain(ids, scores);
        }
        Prefilter prefilter = Objects.requireNonNull(view.prefilter());
        int longest = corpus.candidates() / CANDIDATES_PER_PLACE;
        long shortest = 2L * k + STEP;
        if (ScoringCalls.rows(queries) > MOST_QUERIES
                || shortest > longest
                || !Prefilter.pays(corpus.candidates(), corpus.cols())) {
            return -1;
        } else if (prefilter.pausedSearches > 0) {
            prefilter.pausedSearches--;
            return -1;
        }
        TwoStageTopK search =
                new TwoStageTopK(table, metric, queries, k, corpus.over(Corpus.of(prefilter.rows())), corpus);
        int length = Math.clamp(prefilter.shortlist > 0 ? prefilter.shortlist : longest / 8, (int) shortest, longest);
        if (search.rank(length, true) || (2 * length <= longest && search.rank(longest, true))) {
            // Queries differ, and a list that is too short costs a second scan. So it grows at once and shrinks slowly.
            prefilter.shortlist = (int) Math.max(Math.min(3L * search.needed, longest), length - length / 64);
            prefilter.lastPause = 0;
            return search.drain(ids, scores);
        }
        prefilter.shortlist = longest;
        prefilter.pausedSearches = prefilter.lastPause;
        prefilter.lastPause = Math.clamp(4L * prefilter.lastPause, 1, LONGEST_PAUSE);
        return -1;
    }

    /** Ranks a shortlist for each query. If its scores are bounds, returns whether they prove every result. */
    private boolean rank(int length, boolean bounds) {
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
                    .top(
                            Views.memory(queries),
                            offset(first),
                            ScoringCalls.stride(queries),
                            some,
                            narrow,
                            length,
                            listed,
                            estimates);
            shortlister.end(start, some, narrow.cols(), narrow.candidates());
            for (int q = 0; q < some; q++) {
                int scored = rescore(first + q, listed, bounds ? estimates : null, q * length, found);
                needed = Math.max(needed, scored);
                if (bounds && scored == length) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Scores a list until the bounds, if it has any, rule out the rest. Returns how many rows that took. */
    private int rescore(int query, int[] listed, float @Nullable [] bounds, int from, int length) {
        TopKSelector selector = new TopKSelector();
        selector.reset(Math.min(k, narrow.candidates()));
        selectors[query] = selector;
        int[] some = new int[STEP];
        float[] scores = new float[STEP];
        int done = 0;
        // A bound of NaN is that of a score of NaN, which places only beside others.
        while (done < length
                && (bounds == null
                        || !(selector.tighten()
                                > (Float.isNaN(bounds[from + done])
                                        ? -Double.MAX_VALUE
                                        : sign * bounds[from + done])))) {
            int step = Math.min(length - done, STEP);
            System.arraycopy(listed, from + done, some, 0, step);
            exact.scoreListed(Element.F32, Views.memory(queries), offset(query), full, some, step, scores);
            for (int i = 0; i < step; i++) {
                selector.offer(sign * scores[i], some[i]);
            }
            done += step;
        }
        return done;
    }

    private long offset(int query) {
        return Views.offset(queries) + query * ScoringCalls.stride(queries);
    }

    private int drain(int[] ids, float[] scores) {
        int found = 0;
        for (int q = 0; q < count; q++) {
            found = selectors[q].drain(Element.F32, sign, ids, scores, q * k);
        }
        return found;
    }
}
