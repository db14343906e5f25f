package dev.himada.spi.driver;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.Traits;
import dev.himada.spi.Variant;
import dev.himada.spi.Workers;
import dev.himada.spi.kernel.ByteDot;
import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Gemv;
import dev.himada.spi.kernel.Matmul;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.RowSearch;
import dev.himada.spi.kernel.Rowwise;
import dev.himada.spi.kernel.Scorer;
import dev.himada.spi.kernel.Search;
import dev.himada.spi.leaf.ByteLeaves;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.ScoreTiles;
import dev.himada.spi.leaf.ShortDotF32;
import dev.himada.spi.leaf.ShortDotF64;
import dev.himada.spi.leaf.Toolkit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds the variants of each kernel shape from the leaves of one instruction set. */
public final class Assembly {
    /** Ends the name of the variant that the engine inlines. */
    public static final String INLINE = "-inline";

    /** Below this much work, a call is over before another thread could see it. */
    private static final double SHARING_WORK = 8192;

    /** A product takes less time for its work than any other family. */
    private static final double SHARING_PRODUCTS = 100_000;

    /** A vector shorter than this may stay in the caches, where streaming would only slow it. */
    private static final double STREAMING_LENGTH = 1 << 19;

    /** Streaming reads are expected to win from this length, and streaming stores from eight times as much. */
    private static final double STREAMED_READS = 1 << 20;

    private final Toolkit toolkit;
    private final Element element;
    private final Workers workers;

    /** Each family gets a multi-threaded variant too if {@code workers} has more than one thread. */
    public Assembly(Toolkit toolkit, Element element, Workers workers) {
        this.toolkit = toolkit;
        this.element = element;
        this.workers = workers;
    }

    public List<Variant<Reduction<Object>>> reduction(Reduction.Op op) {
        List<Variant<Reduction<Object>>> variants = variants((storage, pool) -> reduction(storage, pool, op));
        if (op == Reduction.Op.DOT
                && toolkit.traits().code() == Traits.Code.JAVA
                && !toolkit.traits().exact()) {
            variants.add(new Variant<>(
                    toolkit.name() + INLINE,
                    toolkit.traits(),
                    shape -> shape.n() <= ShortDotF32.LONGEST,
                    Variant.ALWAYS,
                    this::shortDot));
        }
        return op == Reduction.Op.MIN || op == Reduction.Op.MAX || toolkit.streaming() == null
                ? variants
                : withStreaming(variants, STREAMED_READS, other -> other.reduction(op));
    }

    private @Nullable Reduction<Object> shortDot(Storage storage) {
        if (storage != Storage.HEAP) {
            return null;
        }
        Reduction<Object> longer = reduction(storage, Workers.NONE, Reduction.Op.DOT);
        return element == Element.F32 ? new ShortDotF32(longer) : new ShortDotF64(longer);
    }

    public List<Variant<Reduction<Object>>> cosine() {
        return variants((storage, pool) -> new ComposedCosine<>(
                element,
                reduction(storage, pool, Reduction.Op.DOT),
                leaves(storage).cosine()));
    }

    public List<Variant<Reduction<Object>>> norm() {
        return variants((storage, pool) -> new ComposedNorm<>(element, reduction(storage, pool, Reduction.Op.DOT)));
    }

    public List<Variant<Search<Object>>> search(Search.Op op) {
        return withStreaming(
                variants((storage, pool) -> threaded(
                        new PiecewiseSearch<>(op, element, leaves(storage).search(op)), pool)),
                STREAMED_READS,
                other -> other.search(op));
    }

    public List<Variant<RowSearch<Object>>> rowSearch() {
        return variants((storage, pool) -> new ParallelRowSearch(
                new PiecewiseSearch<>(Search.Op.ARGMAX, element, leaves(storage).search(Search.Op.ARGMAX)), pool));
    }

    public List<Variant<Search<Object>>> indexOf() {
        return variants((storage, pool) ->
                threaded(new PiecewiseSearch<>(null, element, bytes(storage).indexOf()), pool));
    }

    public List<Variant<ByteDot<Object>>> byteDot() {
        return variants((storage, pool) -> {
            ByteDot<Object> serial = new PiecewiseByteDot<>(bytes(storage).dot());
            return pool.threads() == 1 ? serial : new ParallelByteDot(serial, pool);
        });
    }

    public List<Variant<Elementwise<Object>>> elementwise(Elementwise.Op op) {
        List<Variant<Elementwise<Object>>> variants = variants((storage, pool) -> elementwise(storage, pool, op));
        return op.light() ? withStreaming(variants, 8 * STREAMED_READS, other -> other.elementwise(op)) : variants;
    }

    public List<Variant<Rowwise<Object>>> rowwise(Rowwise.Op op) {
        return variants((storage, pool) -> {
            Rowwise<Object> composed = composedRows(storage, Workers.NONE, op);
            Rowwise<Object> fused = leaves(storage).rowwise(op);
            Rowwise<Object> serial = fused == null ? composed : new PiecewiseRows<>(fused, composed);
            return pool.threads() == 1 ? serial : new ParallelRows(serial, composedRows(storage, pool, op), pool);
        });
    }

    public List<Variant<Gemv<Object>>> gemv() {
        return variants((storage, pool) -> {
            Gemv<Object> serial = new PiecewiseGemv<>(
                    element,
                    reduction(storage, Workers.NONE, Reduction.Op.DOT),
                    leaves(storage).gemv());
            return pool.threads() == 1 ? serial : new ParallelGemv(serial, pool);
        });
    }

    public List<Variant<Matmul<Object>>> matmul() {
        Blocking usual = Blocking.usual(toolkit.cacheBytes());
        List<Variant<Matmul<Object>>> variants =
                products("", Variant.ALWAYS, Variant.NEVER, false, storage -> blocked(storage, usual, false));
        if (toolkit.alternatives()) {
            Blocking deep = Blocking.deep(toolkit.cacheBytes());
            variants.addAll(products(
                    "-direct",
                    shape -> shape.m() <= 256 || shape.k() * shape.n() <= 1 << 17,
                    // Packing b does not pay if few rows use it, or if it fits the first-level cache as it is.
                    shape -> shape.m() <= 8 || shape.k() * shape.n() <= 1 << 13,
                    false,
                    storage -> new DirectMatmul<>(
                            element, leaves(storage).tiles().direct(), blocked(storage, usual, false), usual)));
            variants.addAll(products(
                    "-deep",
                    shape -> shape.k() > usual.depth() && shape.m() > 16,
                    shape -> shape.k() >= 4L * usual.depth(),
                    false,
                    storage -> blocked(storage, deep, false)));
        }
        return variants;
    }

    /** Returns the products whose b is a {@link Memory} laid out by {@link Panels}, with bCol the size of a panel. */
    public List<Variant<Matmul<Object>>> packedMatmul() {
        return products(
                "",
                Variant.ALWAYS,
                Variant.NEVER,
                true,
                storage -> blocked(storage, Blocking.usual(toolkit.cacheBytes()), true));
    }

    private Matmul<Object> blocked(Storage storage, Blocking blocking, boolean prepacked) {
        return new BlockedMatmul<>(
                element, leaves(storage).tiles(), toolkit.traits().vectorBits(), blocking, prepacked);
    }

    private List<Variant<Matmul<Object>>> products(
            String form,
            Predicate<Shape> suits,
            Predicate<Shape> favoured,
            boolean prepacked,
            Function<Storage, Matmul<Object>> serial) {
        return variants(
                form,
                suits,
                favoured,
                SHARING_PRODUCTS,
                (storage, pool) -> pool.threads() == 1
                        ? serial.apply(storage)
                        : new ParallelMatmul(element, serial.apply(storage), prepacked, pool));
    }

    public List<Variant<Scorer>> scorer(Metric metric, boolean byteRows) {
        return variants((called, pool) -> {
            // Widened rows lie in an array, whatever the storage of the call.
            Storage storage = byteRows && called != Storage.HEAP ? Storage.MIXED : called;
            ScoreTiles plain = scoreTiles(
                    storage,
                    metric == Metric.SQUARED_DISTANCE ? ScoreTiles.Op.SQUARED_DISTANCES : ScoreTiles.Op.DOTS,
                    byteRows);
            ScoreTiles withNorms =
                    metric == Metric.COSINE ? scoreTiles(storage, ScoreTiles.Op.DOTS_AND_NORMS, byteRows) : plain;
            return new BlockScorer(
                    new Scoring(
                            element,
                            metric,
                            storage,
                            plain,
                            withNorms,
                            reduction(storage, Workers.NONE, Reduction.Op.DOT)),
                    pool);
        });
    }

    private ScoreTiles scoreTiles(Storage storage, ScoreTiles.Op op, boolean byteRows) {
        Reduction<Object> pair = reduction(
                storage,
                Workers.NONE,
                op == ScoreTiles.Op.SQUARED_DISTANCES ? Reduction.Op.SQUARED_DISTANCE : Reduction.Op.DOT);
        ScoreTiles composed = new ComposedScoreTiles(
                element,
                storage,
                pair,
                op == ScoreTiles.Op.DOTS_AND_NORMS,
                byteRows ? leaves(storage).widening() : null);
        ScoreTiles fused = leaves(storage).scoreTiles(op, byteRows);
        return fused == null
                ? composed
                : (queries, offset, stride, count, rows, rowsOffset, rowStride, cols, rowCount, block) -> (cols
                                        <= Leaves.PIECE
                                ? fused
                                : composed)
                        .score(queries, offset, stride, count, rows, rowsOffset, rowStride, cols, rowCount, block);
    }

    private Rowwise<Object> composedRows(Storage storage, Workers pool, Rowwise.Op op) {
        return new ComposedRows<>(
                        element, fold -> reduction(storage, pool, fold), map -> elementwise(storage, pool, map))
                .of(op);
    }

    private Reduction<Object> reduction(Storage storage, Workers pool, Reduction.Op op) {
        PiecewiseReduction<Object> serial =
                new PiecewiseReduction<>(op, element, leaves(storage).reduction(op));
        return pool.threads() == 1 ? serial : new ParallelReduction(serial, pool);
    }

    private static Search<Object> threaded(PiecewiseSearch<Object> serial, Workers pool) {
        return pool.threads() == 1 ? serial : new ParallelSearch(serial, pool);
    }

    private Elementwise<Object> elementwise(Storage storage, Workers pool, Elementwise.Op op) {
        Elementwise<Object> serial = new PiecewiseMap<>(leaves(storage).elementwise(op));
        return pool.threads() == 1 ? serial : new ParallelMap(serial, pool);
    }

    @SuppressWarnings("unchecked") // Callers pass the base type that the storage kind stands for.
    private Leaves<Object> leaves(Storage storage) {
        return (Leaves<Object>) toolkit.leaves(element, storage);
    }

    @SuppressWarnings("unchecked") // As for the other leaves.
    private ByteLeaves<Object> bytes(Storage storage) {
        return (ByteLeaves<Object>) toolkit.bytes(storage);
    }

    private <K> List<Variant<K>> withStreaming(
            List<Variant<K>> variants, double favouredLength, Function<Assembly, List<Variant<K>>> family) {
        Toolkit streaming = toolkit.streaming();
        if (streaming != null) {
            for (Variant<K> variant : family.apply(new Assembly(streaming, element, workers))) {
                variants.add(new Variant<>(
                        variant.name(),
                        variant.traits(),
                        shape -> shape.work() >= STREAMING_LENGTH,
                        shape -> shape.work() >= favouredLength,
                        variant.kernels()));
            }
        }
        return variants;
    }

    private <K> List<Variant<K>> variants(BiFunction<Storage, Workers, K> build) {
        return variants("", Variant.ALWAYS, Variant.NEVER, SHARING_WORK, build);
    }

    private <K> List<Variant<K>> variants(
            String form,
            Predicate<Shape> suits,
            Predicate<Shape> favoured,
            double sharingWork,
            BiFunction<Storage, Workers, K> build) {
        List<Variant<K>> variants = new ArrayList<>();
        variants.add(new Variant<>(
                toolkit.name() + form,
                toolkit.traits(),
                suits,
                favoured,
                storage -> build.apply(storage, Workers.NONE)));
        if (workers.threads() > 1) {
            variants.add(new Variant<>(
                    toolkit.name() + form + "-mt",
                    toolkit.traits().withThreads(workers.threads()),
                    shape -> shape.work() >= sharingWork && suits.test(shape),
                    favoured,
                    storage -> build.apply(storage, workers)));
        }
        return variants;
    }
}
