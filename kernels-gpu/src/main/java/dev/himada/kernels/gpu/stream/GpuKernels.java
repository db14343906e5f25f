package dev.himada.kernels.gpu.stream;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.himada.api.Encoding;
import dev.himada.api.Metric;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.kernels.gpu.driver.VendorBlas;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.DoubleSummaryStatistics;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Launches the kernels under {@code src/main/device} on dense buffers. An absent buffer is 0, and a size may be 0. */
public final class GpuKernels {
    /** The number of threads in every group. */
    public static final int GROUP = DeviceCode.constant("GROUP");

    public static final int BEST_SEGMENT = GROUP * DeviceCode.constant("BEST_EACH");

    public static final int FOLD_RUN = GROUP * DeviceCode.constant("FOLD_EACH") * DeviceCode.constant("FOLD_STEPS");
    static final int MAP_RUN = GROUP * DeviceCode.constant("MAP_EACH");
    private static final int SOFTMAX_EACH = DeviceCode.constant("SOFTMAX_EACH");
    private static final int COOPERATIVE_BYTES = DeviceCode.constant("TOGETHER_BYTES");
    private static final int TILE = DeviceCode.constant("TILE");

    /** The host joins up to this many results of a reduction. */
    private static final int MOST_PARTS = 1024;

    /** The elements of a row that each thread of a scoring team gets, or more in a row too long for one group. */
    static final int SCORE_SHARE = 16;

    /** The device code numbers the cosine after the constants of {@link Reduction.Op}. */
    private static final int COSINE = Reduction.Op.values().length;

    /**
     * Rows to be scored.
     *
     * @param halves their encoding if they are F16 or BF16, which is then that of the queries too
     * @param first the row of the buffer at which they start
     * @param norms one for each of these rows, or 0
     */
    public record Rows(
            long buffer, boolean ofBytes, @Nullable Encoding halves, long first, int count, int cols, long norms) {
        Rows(long buffer, int count, int cols) {
            this(buffer, false, null, 0, count, cols, 0);
        }

        /** Returns the number that {@code elements.cl} has for their type. */
        int stored() {
            return halves != null ? HalfKernels.stored(halves) : ofBytes ? 1 : 0;
        }

        /** Returns queries for these rows in the stream's type. */
        long inFull(GpuStream stream, long queries, int queryCount) {
            long length = (long) queryCount * cols;
            return halves == null
                    ? queries
                    : HalfKernels.widen(stream, halves, queries, 0, stream.borrow(length), length);
        }

        /** Describes the dot products of some queries with these rows. */
        Gemm<Long> products(long queries, int queryCount, long out) {
            return Gemm.dense(queryCount, cols, count, queries, buffer, out).b(buffer, first * cols, 1, cols);
        }
    }

    private GpuKernels() {}

    public static void map(GpuStream stream, MapOperation op, long a, long b, long out, long n, double p, double q) {
        stream.launch("map", Math.ceilDiv(n, MAP_RUN), op.ordinal(), a, b, out, n, p, q);
    }

    /** Queues a reduction, whose partial results go to {@code parts}. Each is an exact count if the terms are. */
    public static void fold(GpuStream stream, Reduction.Op op, long a, long b, long n, DoubleConsumer parts) {
        if (n == 0) {
            return;
        }
        long groups = Math.ceilDiv(n, FOLD_RUN);
        long partial = stream.borrow(groups);
        stream.launch("fold", groups, op.ordinal(), a, b, partial, n);
        if (groups > MOST_PARTS) {
            boolean extreme = op == Reduction.Op.MIN || op == Reduction.Op.MAX;
            fold(stream, extreme ? op : Reduction.Op.SUM, partial, partial, groups, parts);
        } else {
            Element element = stream.element();
            stream.download(partial, 0, element.bytes(groups), pinned -> {
                for (int i = 0; i < groups; i++) {
                    parts.accept(get(element, pinned, i));
                }
            });
        }
    }

    /** Returns a reduction's result from its parts. Their class compensates its sum, and treats NaN and zeros as {@link Math#min} does. */
    public static double join(Reduction.Op op, DoubleSummaryStatistics parts) {
        return op == Reduction.Op.MIN ? parts.getMin() : op == Reduction.Op.MAX ? parts.getMax() : parts.getSum();
    }

    /** Returns a buffer with the first extreme of each run: its place there, and its value times {@code sign}. */
    public static long extreme(GpuStream stream, long values, long n, double sign) {
        long runs = Math.ceilDiv(n, FOLD_RUN);
        long pairs = stream.borrow(2 * runs);
        stream.launch("extreme", runs, values, n, sign, pairs);
        return pairs;
    }

    /** Returns a buffer with k pairs of a place and a value for each segment of each row. */
    public static long best(GpuStream stream, long values, int rows, long cols, double sign, int k) {
        int segments = Math.toIntExact(Math.ceilDiv(cols, BEST_SEGMENT));
        long pairs = stream.borrow(2L * rows * segments * k);
        stream.launch("best", (long) rows * segments, values, cols, segments, sign, k, pairs);
        return pairs;
    }

    public static void softmax(GpuStream stream, long in, long out, long rows, long cols) {
        int segments = Math.toIntExact(Math.ceilDiv(cols, GROUP * SOFTMAX_EACH));
        if (segments > 1 && softmaxCooperatively(stream, in, out, rows, cols)) {
            return;
        }
        // A team of under eight reads less than a whole sector of memory at a time, so short rows are spread thinner.
        int team = Math.max(team(cols, SOFTMAX_EACH), Math.min(8, team(cols, SOFTMAX_EACH / 2)));
        long groups = Math.ceilDiv(rows * segments, GROUP / team);
        long totals = 0;
        if (segments > 1) {
            long parts = stream.borrow(2 * rows * segments);
            totals = stream.borrow(2 * rows);
            stream.launch("softmax", groups, in, out, rows, cols, team, segments, parts, 0L);
            stream.launch("softmax_join", rows, parts, segments, totals);
        }
        stream.launch("softmax", groups, in, out, rows, cols, team, segments, 0L, totals);
    }

    /** Queues the softmax that reads long rows once, and returns true, if all the groups of a row can run at once. */
    private static boolean softmaxCooperatively(GpuStream stream, long in, long out, long rows, long cols) {
        int bytes = stream.element().bytes();
        long segments = Math.ceilDiv(cols * bytes, GROUP * COOPERATIVE_BYTES);
        long rowsAtOnce =
                segments > GROUP ? 0 : Math.min(rows, stream.maxCooperativeGroups("softmax_together") / segments);
        if (rowsAtOnce == 0) {
            return false;
        }
        long parts = stream.borrow(2 * rows * segments);
        stream.clear(parts, 2 * rows * segments * bytes);
        stream.launchCooperative("softmax_together", rowsAtOnce * segments, in, out, rows, cols, (int) segments, parts);
        return true;
    }

    /** Writes a row of {@code rows.count()} scores for each query. */
    public static void score(GpuStream stream, Metric metric, long queries, int count, Rows rows, long out) {
        if (rows.halves != null) {
            HalfKernels.score(stream, rows.halves, metric, queries, count, rows, out);
        } else {
            scoreExactly(stream, metric, queries, count, rows, out);
        }
    }

    /** Does the same without a matrix product, even for halves, so that the scores are those of a screen's survivors. */
    public static void scoreExactly(GpuStream stream, Metric metric, long queries, int count, Rows rows, long out) {
        score(stream, operation(metric), rows.inFull(stream, queries, count), count, rows, 1, 0, out);
    }

    static int operation(Metric metric) {
        return switch (metric) {
            case DOT -> Reduction.Op.DOT.ordinal();
            case SQUARED_DISTANCE -> Reduction.Op.SQUARED_DISTANCE.ordinal();
            case COSINE -> COSINE;
        };
    }

    private static void score(
            GpuStream stream, int op, long queries, int count, Rows rows, double alpha, double beta, long out) {
        int team = team(rows.cols, SCORE_SHARE);
        stream.launch(
                "score",
                (long) Math.ceilDiv(rows.count, GROUP / team) * count,
                op,
                queries,
                count,
                rows.buffer,
                rows.stored(),
                rows.first,
                rows.count,
                rows.cols,
                team,
                rows.norms,
                alpha,
                beta,
                out);
    }

    /** Queues a product whose b is one column. */
    public static void gemv(GpuStream stream, Gemm<Long> p) {
        VendorBlas blas = vendor(stream, p);
        Element element = stream.element();
        if (blas != null) {
            stream.launchVendor(blas.name() + "-gemv", handle -> blas.gemv(handle, element, p));
        } else {
            score(stream, Reduction.Op.DOT.ordinal(), (Long) p.b, 1, new Rows(p.a, p.m, p.k), p.alpha, p.beta, p.c);
        }
    }

    /** Queues a product of dense matrices. Either factor may be transposed, and only b may have an offset. */
    public static void matmul(GpuStream stream, Gemm<Long> p) {
        VendorBlas blas = vendor(stream, p);
        Element element = stream.element();
        if (blas != null) {
            stream.launchVendor(blas.name() + "-gemm", handle -> blas.gemm(handle, element, p));
        } else {
            ownProduct(stream, p, 0, 0);
        }
        activate(stream, p);
    }

    /** Queues our own kernel. If there is a flag, that does nothing unless the flag has the mark. */
    static void ownProduct(GpuStream stream, Gemm<Long> p, long flag, int mark) {
        long tiles = (long) Math.ceilDiv(p.m, TILE) * Math.ceilDiv(p.n, TILE);
        int aTransposed = p.aCol == 1 ? 0 : 1;
        int bTransposed = p.bCol == 1 ? 0 : 1;
        stream.launch(
                "matmul",
                tiles,
                p.m,
                p.k,
                p.n,
                p.a,
                aTransposed,
                p.b,
                bTransposed,
                p.alpha,
                p.beta,
                p.c,
                p.bOffset,
                flag,
                mark);
    }

    static void activate(GpuStream stream, Gemm<Long> p) {
        if (p.hasEpilogue()) {
            activate(stream, p, 1, 0, 0, 0, 0);
        }
    }

    static void activate(GpuStream stream, Gemm<Long> p, double factor, long flag, int mark, int stored, long halves) {
        long length = (long) p.m * p.n;
        long bias = p.bias == null ? 0 : p.bias;
        stream.launch(
                "activate",
                Math.ceilDiv(length, MAP_RUN),
                p.c,
                length,
                p.n,
                GROUP % Math.max(p.n, 1),
                bias,
                p.activation.ordinal(),
                factor,
                flag,
                mark,
                stored,
                halves);
    }

    /**
     * Returns the vendor's BLAS if it may compute this product, or else null. A BLAS skips an empty product, and one
     * whose alpha is 0 although 0·∞ is NaN. cuBLAS also multiplies an operand by alpha before the sum, where it can
     * overflow or underflow and make a NaN. So it is used only where alpha is 1 or -1.
     */
    static @Nullable VendorBlas vendor(GpuStream stream, Gemm<Long> p) {
        return Math.abs(p.alpha) != 1 || p.isEmpty() || p.k == 0
                ? null
                : stream.gpu.driver.blas().orElse(null);
    }

    /**
     * Returns the size of the team that shares a row: the least power of two of threads that leaves each at most
     * {@code each} elements, but no more than a group.
     */
    static int team(long cols, int each) {
        return Integer.highestOneBit(2 * Math.clamp(Math.ceilDiv(cols, each), 1, GROUP) - 1);
    }

    /** Reads an element of a download. */
    public static double get(Element element, MemorySegment pinned, long index) {
        return switch (element) {
            case F32 -> pinned.getAtIndex(JAVA_FLOAT, index);
            case F64 -> pinned.getAtIndex(JAVA_DOUBLE, index);
            default -> throw new IllegalArgumentException("no GPU kernel returns " + element.label());
        };
    }
}
