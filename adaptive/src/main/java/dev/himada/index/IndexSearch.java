package dev.himada.index;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.call.DispatchTable;
import dev.himada.call.MeteredKernel;
import dev.himada.call.ScoringCalls;
import dev.himada.internal.Shape;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.encoded.PrefilterBounds;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.search.TopKSelector;
import dev.himada.ops.topk.BestRows;
import dev.himada.ops.topk.ScreenVariants;
import dev.himada.ops.topk.SearchPipeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One search of a snapshot, for one query or a batch. In each segment, the rows that the prefilter covers go through it, and the others
 * are searched a page at a time. All compete in one selector for each query, whose threshold carries over from segment to segment.
 */
public final class IndexSearch<K, V> {
    /** Encoding a row costs about as much as scoring this many, so a search that encodes that share takes about twice as long. */
    private static final int ROWS_PER_ENCODED = 16;

    /** A batch is searched in parts whose queries and results have about this many elements at most. */
    private static final int BATCH_ELEMENTS = 1 << 20;

    private static final int NOT_FOUND = -1;

    private final DispatchTable table;
    private final Metric metric;
    private final double sign;
    private final IndexSnapshot<K, V> snapshot;
    private final Memory queries;
    private final int count;
    private final int cols;
    private final int k;

    /** The least key of a result, or NaN if any will do. A key is a score whose sign makes the greater better. */
    private final double least;

    /** The rows of the longest page, whose kernel for one query scores every row, so that equal vectors get equal scores. */
    private final int pageRows;

    private final MeteredKernel<ScoreKernel> exact;
    private final TopKSelector[] selectors;

    /** The selectors number the rows through all segments. This is the number of the current segment's first. */
    private int base;

    private float[] pageScores = {};
    private int[] pageIds = {};

    private IndexSearch(
            DispatchTable table,
            Metric metric,
            IndexSnapshot<K, V> snapshot,
            List<float[]> batch,
            int k,
            double threshold) {
        this.table = table;
        this.metric = metric;
        this.sign = BestRows.sign(metric);
        this.snapshot = snapshot;
        this.count = batch.size();
        this.cols = snapshot.cols();
        this.k = k;
        this.least = sign * threshold;
        float[] values = new float[count * cols];
        this.queries = Memory.of(values);
        this.selectors = new TopKSelector[count];
        for (int q = 0; q < count; q++) {
            System.arraycopy(batch.get(q), 0, values, q * cols, cols);
            selectors[q] = new TopKSelector();
            selectors[q].reset(k);
        }
        int longest = 0;
        for (Segment<K, V> segment : snapshot.segments) {
            for (Page<K, V> page : segment.pages()) {
                longest = Math.max(longest, page.count);
            }
        }
        this.pageRows = longest;
        this.exact = table.select(FamiliesF32.score(metric, false), Storage.HEAP, 1, cols, pageRows);
    }

    /**
     * Returns, for each query, what {@code hit} makes of each of the best k rows and its score, in the order of a top-k.
     *
     * @param threshold the worst score that counts, or NaN if all do
     */
    public static <K, V, H> List<List<H>> run(
            DispatchTable table,
            Metric metric,
            IndexSnapshot<K, V> snapshot,
            List<float[]> queries,
            int k,
            double threshold,
            @Nullable Predicate<? super V> filter,
            BiFunction<Row<K, V>, Float, H> hit) {
        for (int q = 0; snapshot.size() > 0 && q < queries.size(); q++) {
            snapshot.checkLength(queries.size() == 1 ? "the query" : "query " + q, queries.get(q));
        }
        int most = Math.min(k, snapshot.size());
        List<List<H>> results = new ArrayList<>();
        if (most == 0 || queries.isEmpty()) {
            queries.forEach(query -> results.add(new ArrayList<>()));
            return results;
        }
        @Nullable BitSet[] accepted = new BitSet[snapshot.segments.size()];
        for (int i = 0; i < accepted.length; i++) {
            accepted[i] = snapshot.segments.get(i).accepted(filter);
        }
        int size = Math.max(1, BATCH_ELEMENTS / Math.max(most, snapshot.cols()));
        while (results.size() < queries.size()) {
            List<float[]> batch =
                    queries.subList(results.size(), results.size() + Math.min(size, queries.size() - results.size()));
            IndexSearch<K, V> search = new IndexSearch<>(table, metric, snapshot, batch, most, threshold);
            search.sweep(accepted);
            for (TopKSelector selector : search.selectors) {
                results.add(search.drain(selector, hit));
            }
        }
        return results;
    }

    private void sweep(@Nullable BitSet[] acceptedBySegment) {
        int budget = Math.ceilDiv(snapshot.size(), ROWS_PER_ENCODED);
        for (int i = 0; i < acceptedBySegment.length; i++) {
            Segment<K, V> segment = snapshot.segments.get(i);
            BitSet accepted = acceptedBySegment[i];
            int covered = 0;
            if (PrefilterBounds.worthMaking(cols, segment.count(), k)) {
                budget -= segment.prefilter().extend(segment, cols, budget);
                covered = prefilter(segment, accepted);
            }
            for (Page<K, V> page : segment.pages()) {
                int offset = (int) (page.first - segment.first());
                if (offset + page.count > covered) {
                    int from = Math.max(0, covered - offset);
                    searchPage(page.corpus(from), offset + from, accepted);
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
            if (!PrefilterBounds.worthMaking(cols, covered, k)) {
                return 0;
            }
            Corpus rows =
                    Corpus.of(codes.prefilter.rows()).withIds(null, covered).withFilter(accepted);
            PagedScores fullRows = new PagedScores(segment, metric, exact.kernel);
            select(rows, 0, request -> ScoringCalls.topPrefiltered(table, exact, codes.prefilter, fullRows, request));
            return covered;
        }
    }

    /** Offers the best of some rows, whose first is at a position of the segment, as a search finds them. */
    private void select(Corpus rows, int position, Consumer<SearchRequest> search) {
        int[] ids = new int[count * k];
        float[] scores = new float[ids.length];
        Arrays.fill(ids, NOT_FOUND);
        double[] floors = new double[count];
        for (int q = 0; q < count; q++) {
            double kth = selectors[q].tighten();
            double floor = Double.isNaN(least) ? Double.NEGATIVE_INFINITY : least;
            floors[q] = kth > floor ? kth : floor;
        }
        SearchRequest request =
                SearchRequest.of(metric, queries, 0, cols, count, rows).select(k, ids, scores);
        request.floors = floors;
        search.accept(request);
        for (int i = 0; i < ids.length; i++) {
            if (ids[i] != NOT_FOUND) {
                offer(selectors[i / k], scores[i], position + ids[i]);
            }
        }
    }

    /** Searches the accepted rows of a page, whose first is at a position of the segment. */
    private void searchPage(Corpus rows, int position, @Nullable BitSet accepted) {
        Corpus listed = accepted == null ? rows : list(rows, position, accepted);
        int candidates = listed.candidates();
        if (exact.kernel instanceof SearchPipeline plain
                && ScreenVariants.screens(Shape.search(count, cols, candidates, k))) {
            var batch = table.selectSearch(FamiliesF32.score(metric, false), Storage.HEAP, count, cols, candidates, k);
            if (batch.kernel instanceof SearchPipeline) {
                select(
                        listed,
                        position,
                        request -> ScoringCalls.topWithScoresOf(exact, plain.exactScores(metric), batch, request));
                return;
            }
        }
        if (pageScores.length < candidates) {
            pageScores = new float[rows.rows()];
        }
        for (int q = 0; q < count; q++) {
            // A shorter call is not of this bucket, so its time would mislead the tuner.
            long start = 2 * candidates > pageRows ? exact.begin() : 0;
            SearchRequest.of(metric, queries, (long) q * cols, 0, 1, listed)
                    .scoreAll(Memory.of(pageScores), 0, candidates)
                    .runOn(exact.kernel);
            exact.end(start, 1, cols, candidates);
            for (int i = 0; i < candidates; i++) {
                offer(selectors[q], pageScores[i], position + (accepted == null ? i : pageIds[i]));
            }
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

    private void offer(TopKSelector selector, float score, int position) {
        double key = sign * score;
        if (!(key < selector.threshold()) && (key >= least || Double.isNaN(least))) {
            selector.offer(key, base + position);
        }
    }

    private <H> List<H> drain(TopKSelector selector, BiFunction<Row<K, V>, Float, H> hit) {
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
