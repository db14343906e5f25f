package dev.himada.ops.topk;

import static dev.himada.ops.score.RowScores.GROUP_QUERIES;
import static dev.himada.ops.score.RowScores.MOST_QUERIES;

import dev.himada.internal.Shape;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.score.ScoreTrial;
import dev.himada.ops.score.SearchRequest;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of one instruction set's {@link Screen}, and the searches that they suit. In the queries' own type, they are so tight
 * that little more than k rows survive. A narrow product is up to four times as fast, and leaves a few times as many.
 *
 * @param fallback the screen in the queries' type, if this one is narrow
 */
record ScreenSource(Screen.Op op, Screen screen, Bounds.@Nullable Source fallback) implements Bounds.Source {
    /** With fewer queries, reading the rows takes longer than scoring them all. */
    private static final int LEAST_QUERIES = 5;

    private static final int MOST_COLS = 4096;
    private static final int MOST_K = 1024;

    /** The bounds of a pair cost as much as a narrow product of this many columns. */
    private static final int LEAST_NARROW_COLS = 48;

    private static final int FEW_ROWS = 4096;

    /** A group of queries has about this many elements at most, so that it stays in cache. */
    private static final int GROUP_ELEMENTS = 1 << 19;

    /** Returns whether a variant that has such a screen uses it at a shape, given whether it has a prefilter's codes to work on. */
    static boolean appliesTo(Screen.Op op, boolean coded, Shape shape) {
        return applies(op, coded, shape.m(), shape.k(), shape.n(), ScoreTrial.usualK(shape));
    }

    private static boolean applies(Screen.Op op, boolean coded, long queries, long cols, long rows, long k) {
        boolean narrow = op != Screen.Op.SCREEN;
        return (coded || queries >= LEAST_QUERIES)
                && cols <= MOST_COLS
                && k <= MOST_K
                && (!narrow || cols >= LEAST_NARROW_COLS)
                && Bounds.ruleOutEnough(cols, rows, narrow ? 2 * k - 1 : k);
    }

    /** The corpus of an index is only the codes of its prefilter. */
    @Override
    public boolean applies(SearchRequest request, int queries, long rows) {
        boolean coded = codes(request) != null;
        return (coded || request.corpus.encoded() == null)
                && applies(op, coded, queries, request.corpus.cols(), rows, request.k);
    }

    /** Returns the rows of the request's prefilter, if this screen can multiply them. */
    @Nullable
    EncodedRows codes(SearchRequest request) {
        Prefilter prefilter = request.prefilter;
        return op == Screen.Op.SCREEN_INT8
                        && prefilter != null
                        && prefilter.rows().format() == RowFormat.INT8
                ? prefilter.rows()
                : null;
    }

    /** Returns whether the rows stay in cache, as in k-means, so that it is the queries that come from memory. */
    static boolean hasFewRows(SearchRequest request) {
        return request.corpus.candidates() <= Math.min(FEW_ROWS, request.count);
    }

    /** Each block of rows is read once for each group, so groups are as large as their lists allow, unless that costs nothing. */
    @Override
    public int groupQueries(SearchRequest request) {
        if (request.corpus.candidates() <= 2 * Survivors.ROWS) {
            return GROUP_QUERIES;
        }
        int most = Math.min(GROUP_ELEMENTS / request.corpus.cols(), Sweep.queriesToKeep(request.k));
        return Math.clamp(most - most % GROUP_QUERIES, GROUP_QUERIES, MOST_QUERIES);
    }

    @Override
    public Bounds open(SearchRequest request, int first, int count, Survivors survivors) {
        return ProductBounds.open(this, request, first, count, survivors);
    }
}
