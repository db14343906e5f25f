package dev.himada.index;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.call.DispatchTable;
import dev.himada.call.MeteredKernel;
import dev.himada.call.ScoringCalls;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.encoded.PrefilterBounds;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.search.TopKSelector;
import dev.himada.ops.topk.BestRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One search of a snapshot. In each segment, the rows that the prefilter covers go through it, and the others are scored a page at
 * a time. All compete in one selector, whose threshold carries over from segment to segment.
 */
public final class IndexSearch<K, V> {
    /** Encoding a row costs about as much as scoring this many, so a search that encodes that share takes about twice as long. */
    private static final int ROWS_PER_ENCODED = 16;

    private final DispatchTable table;
    private final Metric metric;
    private final double sign;
    private final IndexSnapshot<K, V> snapshot;
    private final Memory query;
    private final int k;

    /** The least key of a result, or NaN if any will do. A key is a score whose sign makes the greater better. */
    private final double least;

    /** The rows of the longest page, whose kernel scores every row, so that equal vectors get equal scores. */
    private final int pageRows;

    private final MeteredKernel<ScoreKernel> exact;
    private final TopKSelector selector = new TopKSelector();

    /** The selector numbers the rows through all segments. This is the number of the current segment's first. */
    private int base;

    private float[] pageScores = {};
    private int[] pageIds = {};

    private IndexSearch(
            DispatchTable table, Metric metric, IndexSnapshot<K, V> snapshot, float[] query, int k, double threshold) {
        this.table = table;
        this.metric = metric;
        this.sign = BestRows.sign(metric);
        this.snapshot = snapshot;
        this.query = Memory.of(query);
        this.k = k;
        this.least = sign * threshold;
        int longest = 0;
        for (Segment<K, V> segment : snapshot.segments) {
            for (Page<K, V> page : segment.pages()) {
                longest = Math.max(longest, page.count);
            }
        }
        this.pageRows = longest;
        this.exact = table.select(FamiliesF32.score(metric, false), Storage.HEAP, 1, query.length, pageRows);
        selector.reset(k);
    }

    /**
     * Returns what {@code hit} makes of each of the best k rows and its score, in the order of a top-k.
     *
     * @param threshold the worst score that counts, or NaN if all do
     */
    public static <K, V, H> List<H> run(
            DispatchTable table,
            Metric metric,
            IndexSnapshot<K, V> snapshot,
            float[] query,
            int k,
            double threshold,
            @Nullable Predicate<? super V> filter,
            BiFunction<Row<K, V>, Float, H> hit) {
        if (snapshot.size() > 0) {
            snapshot.checkLength("the query", query);
        }
        int most = Math.min(k, snapshot.size());
        if (most == 0) {
            return new ArrayList<>();
        }
        IndexSearch<K, V> search = new IndexSearch<>(table, metric, snapshot, query, most, threshold);
        search.sweep(filter);
        return search.drain(hit);
    }

    private void sweep(@Nullable Predicate<? super V> filter) {
        int budget = Math.ceilDiv(snapshot.size(), ROWS_PER_ENCODED);
        for (Segment<K, V> segment : snapshot.segments) {
            BitSet accepted = segment.accepted(filter);
            int covered = 0;
            if (PrefilterBounds.worthMaking(snapshot.cols(), segment.count(), k)) {
                budget -= segment.prefilter().extend(segment, snapshot.cols(), budget);
                covered = prefilter(segment, accepted);
            }
            for (Page<K, V> page : segment.pages()) {
                int offset = (int) (page.first - segment.first());
                if (offset + page.count > covered) {
                    int from = Math.max(0, covered - offset);
                    scan(page.corpus(from), offset + from, accepted);
                }
            }
            base = Math.addExact(base, segment.count());
        }
    }

    /** Searches as many of a segment's first rows as its prefilter can, and returns how many. */
    private int prefilter(Segment<K, V> segment, @Nullable BitSet accepted) {
        try (LazyPrefilter.Codes codes = segment.prefilter().acquire()) {
            if (codes == null) {
                return 0;
            }
            int covered = Math.min(codes.covered, segment.count());
            if (!PrefilterBounds.worthMaking(snapshot.cols(), covered, k)) {
                return 0;
            }
            Corpus rows =
                    Corpus.of(codes.prefilter.rows()).withIds(null, covered).withFilter(accepted);
            PagedScores fullRows = new PagedScores(segment, metric, exact.kernel);
            int[] positions = new int[k];
            float[] scores = new float[k];
            SearchRequest request =
                    SearchRequest.of(metric, query, 0, 0, 1, rows).select(k, positions, scores);
            request.floor = floor();
            int found = ScoringCalls.topPrefiltered(table, exact, codes.prefilter, fullRows, request);
            for (int i = 0; i < found; i++) {
                offer(scores[i], positions[i]);
            }
            return covered;
        }
    }

    /** Returns a key below which no row can be a result. */
    private double floor() {
        double kth = selector.tighten();
        double floor = Double.isNaN(least) ? Double.NEGATIVE_INFINITY : least;
        return kth > floor ? kth : floor;
    }

    /** Scores the accepted rows of a page, whose first is at a position of the segment. */
    private void scan(Corpus rows, int position, @Nullable BitSet accepted) {
        if (pageScores.length < rows.rows()) {
            pageScores = new float[rows.rows()];
        }
        Corpus listed = accepted == null ? rows : list(rows, position, accepted);
        int count = listed.candidates();
        // A shorter call is not of this bucket, so its time would mislead the tuner.
        long start = 2 * count > pageRows ? exact.begin() : 0;
        SearchRequest.of(metric, query, 0, 0, 1, listed)
                .scoreAll(Memory.of(pageScores), 0, count)
                .runOn(exact.kernel);
        exact.end(start, 1, rows.cols(), count);
        for (int i = 0; i < count; i++) {
            offer(pageScores[i], position + (accepted == null ? i : pageIds[i]));
        }
    }

    private Corpus list(Corpus rows, int position, BitSet accepted) {
        if (pageIds.length < rows.rows()) {
            pageIds = new int[rows.rows()];
        }
        BitSet some = accepted.get(position, position + rows.rows());
        int count = 0;
        for (int i = some.nextSetBit(0); i >= 0; i = some.nextSetBit(i + 1)) {
            pageIds[count++] = i;
        }
        return rows.withIds(pageIds, count);
    }

    private void offer(float score, int position) {
        double key = sign * score;
        if (!(key < selector.threshold()) && (key >= least || Double.isNaN(least))) {
            selector.offer(key, base + position);
        }
    }

    private <H> List<H> drain(BiFunction<Row<K, V>, Float, H> hit) {
        int[] numbers = new int[k];
        float[] scores = new float[k];
        int found = selector.drain(Element.F32, sign, numbers, scores, 0);
        List<H> hits = new ArrayList<>(found);
        for (int i = 0; i < found; i++) {
            hits.add(hit.apply(row(numbers[i]), scores[i]));
        }
        return hits;
    }

    private Row<K, V> row(int number) {
        int index = 0;
        int position = number;
        while (position >= snapshot.segments.get(index).count()) {
            position -= snapshot.segments.get(index++).count();
        }
        Segment<K, V> segment = snapshot.segments.get(index);
        long id = segment.first() + position;
        Page<K, V> page = segment.page(id);
        return page.row((int) (id - page.first));
    }
}
