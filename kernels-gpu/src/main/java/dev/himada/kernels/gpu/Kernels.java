package dev.himada.kernels.gpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.himada.api.Activation;
import dev.himada.api.Metric;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.spi.memory.Element;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Queues the kernels under {@code src/main/device} on dense buffers. An absent buffer is 0, and any size may be. */
final class Kernels {
    /** The threads of every group. These figures are those of the device code. */
    static final int GROUP = 256;

    static final int BEST_SEGMENT = GROUP * 16;
    static final int FOLD_RUN = GROUP * 8 * 8;

    private static final int MAP_RUN = GROUP * 4;
    private static final int SOFTMAX_EACH = 16;
    private static final int TOGETHER_BYTES = 128;
    private static final int TILE = 128;

    /** The elements of a row that each thread of a scoring team gets, or more in a row too long for one group. */
    private static final int SCORE_SHARE = 16;

    /** Follows the constants of {@link Reduction.Op}. */
    private static final int COSINE = Reduction.Op.values().length;

    /**
     * Rows to be scored.
     *
     * @param first the row of the buffer at which they start
     * @param norms one for each of these rows, or 0
     */
    record Rows(long buffer, boolean ofBytes, long first, int count, int cols, long norms) {}

    private Kernels() {}

    static void map(Lane lane, MapOperation op, long a, long b, long out, long n, double p, double q) {
        lane.launch("map", Math.ceilDiv(n, MAP_RUN), op.ordinal(), a, b, out, n, p, q);
    }

    /** Queues a fold, whose result lands in {@code result} unless there is no element. */
    static void fold(Lane lane, Reduction.Op op, long a, long b, long n, DoubleConsumer result) {
        if (n == 0) {
            return;
        }
        long groups = Math.ceilDiv(n, FOLD_RUN);
        long partial = lane.borrow(groups);
        lane.launch("fold", groups, op.ordinal(), a, b, partial, n);
        if (groups > 1) {
            boolean extreme = op == Reduction.Op.MIN || op == Reduction.Op.MAX;
            fold(lane, extreme ? op : Reduction.Op.SUM, partial, partial, groups, result);
        } else {
            Element element = lane.element();
            lane.download(partial, 0, element.bytes(), pinned -> result.accept(get(element, pinned, 0)));
        }
    }

    /** Returns a buffer with the first extreme of each run: its place there, and its value times {@code sign}. */
    static long extreme(Lane lane, long values, long n, double sign) {
        long runs = Math.ceilDiv(n, FOLD_RUN);
        long pairs = lane.borrow(2 * runs);
        lane.launch("extreme", runs, values, n, sign, pairs);
        return pairs;
    }

    /** Returns a buffer with k pairs of a place and a value for each segment of each row. */
    static long best(Lane lane, long values, int rows, long cols, double sign, int k) {
        int segments = Math.toIntExact(Math.ceilDiv(cols, BEST_SEGMENT));
        long pairs = lane.borrow(2L * rows * segments * k);
        lane.launch("best", (long) rows * segments, values, cols, segments, sign, k, pairs);
        return pairs;
    }

    static void softmax(Lane lane, long in, long out, long rows, long cols) {
        int segments = Math.toIntExact(Math.ceilDiv(cols, GROUP * SOFTMAX_EACH));
        if (segments > 1 && softmaxTogether(lane, in, out, rows, cols)) {
            return;
        }
        // A team of under eight reads less than a whole sector of memory at a time, so short rows are spread thinner.
        int team = Math.max(team(cols, SOFTMAX_EACH), Math.min(8, team(cols, SOFTMAX_EACH / 2)));
        long groups = Math.ceilDiv(rows * segments, GROUP / team);
        long totals = 0;
        if (segments > 1) {
            long parts = lane.borrow(2 * rows * segments);
            totals = lane.borrow(2 * rows);
            lane.launch("softmax", groups, in, out, rows, cols, team, segments, parts, 0L);
            lane.launch("softmax_join", rows, parts, segments, totals);
        }
        lane.launch("softmax", groups, in, out, rows, cols, team, segments, 0L, totals);
    }

    /** Queues the softmax that reads long rows once, and returns true, if all the groups of a row can run at once. */
    private static boolean softmaxTogether(Lane lane, long in, long out, long rows, long cols) {
        int bytes = lane.element().bytes();
        long segments = Math.ceilDiv(cols * bytes, GROUP * TOGETHER_BYTES);
        long rowsAtOnce = segments > GROUP ? 0 : Math.min(rows, lane.mostTogether("softmax_together") / segments);
        if (rowsAtOnce == 0) {
            return false;
        }
        long parts = lane.borrow(2 * rows * segments);
        lane.clear(parts, 2 * rows * segments * bytes);
        lane.launchTogether("softmax_together", rowsAtOnce * segments, in, out, rows, cols, (int) segments, parts);
        return true;
    }

    /** Writes a row of {@code rows.count()} scores for each query. */
    static void score(Lane lane, Metric metric, long queries, int count, Rows rows, long out) {
        int op = switch (metric) {
            case DOT -> Reduction.Op.DOT.ordinal();
            case SQUARED_DISTANCE -> Reduction.Op.SQUARED_DISTANCE.ordinal();
            case COSINE -> COSINE;
        };
        score(lane, op, queries, count, rows, 1, 0, out);
    }

    private static void score(
            Lane lane, int op, long queries, int count, Rows rows, double alpha, double beta, long out) {
        int team = team(rows.cols, SCORE_SHARE);
        lane.launch(
                "score",
                (long) Math.ceilDiv(rows.count, GROUP / team) * count,
                op,
                queries,
                count,
                rows.buffer,
                rows.ofBytes ? 1 : 0,
                rows.first,
                rows.count,
                rows.cols,
                team,
                rows.norms,
                alpha,
                beta,
                out);
    }

    static void gemv(Lane lane, int rows, int cols, double alpha, long a, long x, double beta, long y) {
        VendorBlas blas = vendor(lane, alpha, (double) rows * cols);
        Element element = lane.element();
        if (blas != null) {
            lane.delegate(
                    blas.name() + "-gemv", stream -> blas.gemv(stream, element, rows, cols, alpha, a, x, beta, y));
        } else {
            score(lane, Reduction.Op.DOT.ordinal(), x, 1, new Rows(a, false, 0, rows, cols, 0), alpha, beta, y);
        }
    }

    static void matmul(Lane lane, Gemm p, long bias, Activation activation) {
        VendorBlas blas = vendor(lane, p.alpha(), (double) p.m() * p.k() * p.n());
        Element element = lane.element();
        if (blas != null) {
            lane.delegate(blas.name() + "-gemm", stream -> blas.gemm(stream, element, p));
        } else {
            lane.launch(
                    "matmul",
                    (long) Math.ceilDiv(p.m(), TILE) * Math.ceilDiv(p.n(), TILE),
                    p.m(),
                    p.k(),
                    p.n(),
                    p.a(),
                    p.aTransposed() ? 1 : 0,
                    p.b(),
                    p.bTransposed() ? 1 : 0,
                    p.alpha(),
                    p.beta(),
                    p.c());
        }
        if (bias != 0 || activation != Activation.NONE) {
            long length = (long) p.m() * p.n();
            lane.launch("activate", Math.ceilDiv(length, GROUP), p.c(), length, p.n(), bias, activation.ordinal());
        }
    }

    /**
     * A BLAS skips an empty product, and one times 0 although 0·∞ is NaN. cuBLAS also multiplies a factor by alpha
     * before the sum, where it can overflow or vanish and make a NaN. So all but plain products are left to our kernels.
     */
    private static @Nullable VendorBlas vendor(Lane lane, double alpha, double work) {
        return Math.abs(alpha) != 1 || work == 0 ? null : lane.gpu.driver.blas().orElse(null);
    }

    /** Returns the power of two of threads among which a row comes to at most {@code each} for one, up to a group. */
    private static int team(long cols, int each) {
        return Integer.highestOneBit(2 * Math.clamp(Math.ceilDiv(cols, each), 1, GROUP) - 1);
    }

    /** Reads an element of a download. */
    static double get(Element element, MemorySegment pinned, long index) {
        return element == Element.F32 ? pinned.getAtIndex(JAVA_FLOAT, index) : pinned.getAtIndex(JAVA_DOUBLE, index);
    }
}
