package dev.himada.kernels.gpu.stream;

import dev.himada.api.Encoding;
import dev.himada.api.Metric;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.kernels.gpu.driver.VendorBlas;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.topk.Bounds;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Launches the kernels of {@code screen.cl}, for some queries and one block of rows. */
public final class ProductScreen {
    private static final int RUN_EACH = DeviceCode.constant("RUN_EACH");
    private static final int RUN_QUERIES = DeviceCode.constant("RUN_QUERIES");

    /** A team of this size reduces its values without local memory. */
    private static final int WARP = 32;

    /** With this many runs for each of the best rows, few of those share one. */
    private static final int RUNS_PER_RESULT = 4;

    /** Rounding to f16 changes a pair's product by at most this share of their norms, once for each code and once for the product. */
    private static final double CODE_ERROR = 0x1.02p-11;

    /** The norms of some rows, and their codes or else 0. A block's rows start at {@code first} in both. */
    public record Coded(long norms, long codes, long first) {}

    /** Takes a row that was not ruled out, by its position in the block. */
    public interface Survivors {
        void take(int query, int position, double score);
    }

    private final GpuStream stream;
    private final int op;
    private final int count;
    private final int k;
    private final GpuKernels.Rows rows;
    private final long queries;
    private final List<Object> bounds;

    /** The most rows that survived for any query, in the last listing. */
    private long most;

    /**
     * Queues the product and the pass over it.
     *
     * @param queries have the type of the rows
     * @param accepted a bit for each position that may be a result, or null for all
     */
    public ProductScreen(
            GpuStream stream,
            Metric metric,
            long queries,
            int count,
            GpuKernels.Rows rows,
            Coded coded,
            @Nullable BitSet accepted,
            int k) {
        this.stream = stream;
        this.op = GpuKernels.operation(metric);
        this.count = count;
        this.k = k;
        this.rows = rows;
        Encoding halves = rows.halves();
        this.queries = rows.inFull(stream, queries, count);
        boolean narrow = coded.codes != 0;
        Coded own = code(stream, new GpuKernels.Rows(this.queries, count, rows.cols()), narrow);
        long products = narrow ? multiplyCodes(own, coded) : multiply(queries);

        int team = Integer.highestOneBit(Math.clamp((long) rows.count() / RUN_EACH / RUNS_PER_RESULT / k, 1, WARP));
        int runs = Math.ceilDiv(rows.count(), team * RUN_EACH);
        // Tensor cores truncate, and so may err twice as much.
        double rounding = (narrow || halves != null ? 2 : 1)
                * (rows.cols() + 600)
                * stream.element().precision().epsilon();
        long filter = accepted == null
                ? 0
                : stream.upload(MemorySegment.ofArray(
                        Arrays.copyOf(accepted.toByteArray(), Math.ceilDiv(rows.count(), Byte.SIZE))));
        this.bounds = List.of(
                op,
                narrow ? 1 : 0,
                products,
                own.norms,
                count,
                coded.norms,
                coded.first,
                rows.norms(),
                filter,
                rows.count(),
                rounding,
                rounding + (narrow ? 3 * CODE_ERROR : 0),
                team,
                runs,
                stream.borrow(2L * count * runs));
        stream.launch(
                "screen_runs",
                (long) Math.ceilDiv(runs, GpuKernels.GROUP / team) * Math.ceilDiv(count, RUN_QUERIES),
                bounds.toArray());
    }

    /** Returns whether a product can rule out enough of some rows. */
    public static boolean applies(long cols, long rows, long k) {
        return cols <= 1 << 16 && k <= 1 << 20 && Bounds.ruleOutEnough(cols, rows, 2 * k);
    }

    /** Returns the norms of some rows, and their codes if those are wanted, in borrowed buffers. */
    public static Coded code(GpuStream stream, GpuKernels.Rows rows, boolean narrow) {
        long codes = narrow ? stream.borrowBytes((long) rows.count() * rows.cols() * Short.BYTES) : 0;
        return code(stream, rows, stream.borrow(rows.count()), codes);
    }

    public static Coded code(GpuStream stream, GpuKernels.Rows rows, long norms, long codes) {
        int team = GpuKernels.team(rows.cols(), GpuKernels.SCORE_SHARE);
        stream.launch(
                "screen_norms",
                Math.ceilDiv(rows.count(), GpuKernels.GROUP / team),
                rows.stored(),
                rows.buffer(),
                rows.first(),
                rows.count(),
                rows.cols(),
                team,
                norms,
                codes);
        return new Coded(norms, codes, 0);
    }

    private long multiply(long given) {
        long products = stream.borrow((long) count * rows.count());
        Encoding halves = rows.halves();
        if (halves == null) {
            GpuKernels.matmul(stream, rows.products(given, count, products));
        } else {
            HalfKernels.matmul(stream, halves, rows.products(given, count, products));
        }
        return products;
    }

    private long multiplyCodes(Coded ofQueries, Coded ofRows) {
        VendorBlas blas = Objects.requireNonNull(stream.gpu.tensorCores(Encoding.F16));
        long products = stream.borrowBytes((long) count * rows.count() * Short.BYTES);
        Gemm<Long> p = new GpuKernels.Rows(
                        ofRows.codes, false, Encoding.F16, ofRows.first, rows.count(), rows.cols(), 0)
                .products(ofQueries.codes, count, products);
        stream.launchVendor(blas.name() + "-gemm", handle -> blas.gemm(handle, Encoding.F16, p, true));
        return products;
    }

    /** Waits for the survivors and their scores. Gives none, and returns false, if the bounds ruled out too little to be of use. */
    public boolean select(Survivors survivors) {
        return list(2 * k + 76, survivors)
                || (Bounds.ruleOutEnough(rows.cols(), rows.count(), most) && list((int) most, survivors));
    }

    private boolean list(int room, Survivors survivors) {
        Element element = stream.element();
        long pitch = 1 + 2L * room;
        long lists = stream.borrow(count * pitch);
        stream.launch(
                "screen_survivors",
                count,
                Stream.concat(bounds.stream(), Stream.of(k, room, lists)).toArray());
        int team = GpuKernels.team(rows.cols(), GpuKernels.SCORE_SHARE);
        stream.launch(
                "screen_scores",
                (long) count * Math.ceilDiv(room, GpuKernels.GROUP / team),
                op,
                queries,
                count,
                rows.buffer(),
                rows.stored(),
                rows.first(),
                rows.cols(),
                team,
                rows.norms(),
                room,
                lists);
        stream.download(lists, 0, element.bytes(count * pitch), pinned -> {
            most = 0;
            for (int query = 0; query < count; query++) {
                most = Math.max(most, word(pinned, query * pitch));
            }
            for (int query = 0; most <= room && query < count; query++) {
                for (long at = query * pitch + 1, end = at + 2 * word(pinned, query * pitch); at < end; at += 2) {
                    survivors.take(query, (int) word(pinned, at), GpuKernels.get(element, pinned, at + 1));
                }
            }
        });
        stream.await();
        return most <= room;
    }

    private long word(MemorySegment pinned, long index) {
        return stream.element() == Element.F32
                ? pinned.getAtIndex(ValueLayout.JAVA_INT, index)
                : pinned.getAtIndex(ValueLayout.JAVA_LONG, index);
    }
}
