package dev.himada.spi.driver;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.spi.Element;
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
import dev.himada.spi.leaf.Toolkit;
import java.util.List;
import java.util.function.BiFunction;

/** Builds the variants of each kernel shape from the leaves of one instruction set. */
public final class Assembly {
    /** Ends the name of a variant that runs on several threads. */
    public static final String THREADED = "-mt";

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
        return variants((storage, pool) -> reduction(storage, pool, op));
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
        return variants((storage, pool) ->
                threaded(new PiecewiseSearch<>(op, element, leaves(storage).search(op)), pool));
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
        return variants((storage, pool) -> elementwise(storage, pool, op));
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
        return matmul(false);
    }

    /** Returns the products whose b is a {@link Memory} laid out by {@link Panels}, with bCol the size of a panel. */
    public List<Variant<Matmul<Object>>> packedMatmul() {
        return matmul(true);
    }

    private List<Variant<Matmul<Object>>> matmul(boolean prepacked) {
        return variants((storage, pool) -> {
            Matmul<Object> serial = new BlockedMatmul<>(
                    element, leaves(storage).tiles(), toolkit.traits().vectorBits(), prepacked);
            return pool.threads() == 1 ? serial : new ParallelMatmul(element, serial, prepacked, pool);
        });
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

    private <K> List<Variant<K>> variants(BiFunction<Storage, Workers, K> build) {
        Variant<K> serial = variant(toolkit.name(), Workers.NONE, build);
        return workers.threads() == 1
                ? List.of(serial)
                : List.of(serial, variant(toolkit.name() + THREADED, workers, build));
    }

    private <K> Variant<K> variant(String name, Workers pool, BiFunction<Storage, Workers, K> build) {
        return new Variant<>(name, toolkit.traits().withThreads(pool.threads()), storage -> build.apply(storage, pool));
    }
}
