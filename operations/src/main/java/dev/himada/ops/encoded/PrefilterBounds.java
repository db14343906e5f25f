package dev.himada.ops.encoded;

import dev.himada.api.Metric;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.RowFormat;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.topk.BestRows;
import dev.himada.ops.topk.Bounds;
import dev.himada.ops.topk.Survivors;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Bounds from a scan of a prefilter's codes, one query at a time. They are upper bounds only, so scores set the thresholds. */
@SuppressWarnings("NullAway") // The fields are set each time that this leaves the pool.
public final class PrefilterBounds implements Bounds {
    private static final ScratchPool<PrefilterBounds> POOL = ScratchPool.shared(PrefilterBounds::new, null);

    /** More queries than this share the reading of the full rows well enough. It is also where a class of buckets ends. */
    static final int MOST_QUERIES = 8;

    /** A smaller search is over before a threshold has been found. */
    private static final int LEAST_ELEMENTS = 1 << 18;

    private static final int LEAST_COLS = 32;

    private static final int LONG_ROW = 128;

    private ScannedScores scanned;
    private int queries;
    private int blockRows;
    private double sign;

    /** The bounds of one instruction set's scan, for up to a number of queries. */
    record OfScan(
            RowScan.Op op,
            RowScan scan,
            int mostQueries,
            @Nullable Source fallback) implements Source {
        @Override
        public boolean applies(SearchRequest request, int queries, long rows) {
            return queries <= mostQueries
                    && rulesOutEnough(request.corpus.cols(), request.corpus.candidates(), request.k);
        }

        @Override
        public Bounds open(SearchRequest request, int first, int count, Survivors survivors) {
            EncodedRows rows = Objects.requireNonNull(request.prefilter).rows();
            Metric metric = request.metric;
            PrefilterBounds bounds = POOL.take();
            bounds.scanned = ScannedScores.take(
                    op, scan, metric, request.queries, request.offset(first), request.stride, count, rows);
            bounds.queries = count;
            bounds.blockRows = Math.min(RowBlock.cachedRows(rows.stride()), Survivors.CAPACITY / count);
            bounds.sign = BestRows.sign(metric);
            return bounds;
        }
    }

    private PrefilterBounds() {}

    /** Predicts whether a scan beats reading the full rows. */
    static boolean expectedToWin(long queries, long cols, long rows) {
        return queries <= MOST_QUERIES && cols >= LEAST_COLS && rows * cols >= LEAST_ELEMENTS;
    }

    /** Some 2k + 32 rows survive a scan, or little more than a large k. A long row costs not much more in a list than in a scan. */
    private static boolean rulesOutEnough(int cols, int rows, int k) {
        return Bounds.ruleOutEnough(cols, rows, 2L * k + 32)
                || (cols >= LONG_ROW && k > BestRows.LARGE_K && rows >= 8L * k);
    }

    /** Returns whether searches of one query are likely to repay the memory and the time that it takes to make a prefilter. */
    public static boolean worthMaking(int cols, int rows, int k) {
        return cols <= RowFormat.MOST_COLS && expectedToWin(1, cols, rows) && rulesOutEnough(cols, rows, k);
    }

    @Override
    public int blockRows() {
        return blockRows;
    }

    @Override
    public int bound(SearchRequest request, RowBlock block, int first, Survivors survivors) {
        EncodedRows rows = Objects.requireNonNull(request.prefilter).rows();
        for (int query = 0; query < queries; query++) {
            scanned.score(query, request.corpus, rows, block);
            double threshold = survivors.threshold(query);
            // A bound of NaN is that of a score of NaN, which places only while there is no threshold.
            if (threshold == Double.NEGATIVE_INFINITY) {
                for (int i = 0; i < block.size; i++) {
                    double key = sign * block.scores[i];
                    survivors.add(query, block.ids[i], threshold, Double.isNaN(key) ? threshold : key);
                }
                continue;
            }
            if (request.k > BestRows.LARGE_K && Double.isFinite(threshold)) {
                for (int i = 0, count = block.listReaching(0, sign, threshold); i < count; i++) {
                    int row = block.reaching[i];
                    survivors.add(query, block.ids[row], Double.NEGATIVE_INFINITY, sign * block.scores[row]);
                }
                continue;
            }
            for (int i = 0; (i = nextReaching(block, i, threshold)) < block.size; i++) {
                survivors.add(query, block.ids[i], Double.NEGATIVE_INFINITY, sign * block.scores[i]);
            }
        }
        return queries;
    }

    /** The JIT unrolls this loop because it calls nothing. */
    private int nextReaching(RowBlock block, int from, double threshold) {
        double[] bounds = block.scores;
        int size = block.size;
        for (int i = from; i < size; i++) {
            if (sign * bounds[i] >= threshold) {
                return i;
            }
        }
        return size;
    }

    @Override
    public void close() {
        scanned.close();
        scanned = null;
        POOL.give(this);
    }
}
