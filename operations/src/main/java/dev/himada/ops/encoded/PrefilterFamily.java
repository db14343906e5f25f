package dev.himada.ops.encoded;

import dev.himada.api.Encoding;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.score.ScoreInputs;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.ScoreTrial;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.score.TileScores;
import dev.himada.ops.topk.Screen;
import dev.himada.ops.topk.ScreenCheck;
import dev.himada.ops.topk.ScreenVariants;
import dev.himada.ops.topk.SearchPipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Top-k of f32 rows that have a prefilter, by any metric. A shape is queries × columns × candidates.
 *
 * <p>Its variants differ in their source of bounds: the usual ones scan the prefilter, {@code -int8} multiplies its codes by many
 * queries at once, {@code -product} screens the full rows, and {@code -unscreened} scores them all.
 * The engine gives every variant the exact scores of a plain search, so all have its bits.
 */
public final class PrefilterFamily extends BuiltInFamily<ScoreKernel> {
    /** A scan reads a quarter of the rows' bytes at most, so it takes this much work to be worth another thread. */
    private static final double SHARED_SCAN = 1 << 19;

    /** The fewest candidates that are scanned for the usual k. */
    private static final int SCANNED_ROWS = 832;

    /** A product must first turn the rows into panels, which takes as long as scanning them for this many queries. */
    private static final int SCANNED_QUERIES = 3;

    private final RowScan.Op op;
    private final Encoding encoding;

    public PrefilterFamily(RowScan.Op op, Encoding encoding) {
        super("prefilter-" + op.format.label(), Element.F32, Sizing.SEARCH);
        this.op = op;
        this.encoding = encoding;
    }

    @Override
    public double flops(Shape shape) {
        return 2 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        double row = Float.BYTES + (double) op.format.bytes(RowFormat.BLOCK) / RowFormat.BLOCK;
        return ((double) shape.m() * Float.BYTES + shape.n() * row) * shape.k()
                + ScoreTrial.resultBytes(shape, Element.F32);
    }

    @Override
    public Trial<ScoreKernel> trial(Shape shape, Scratch scratch) {
        Metric metric = Metric.values()[scratch.choose(Metric.values().length)];
        Shape possible = new Shape(shape.m(), Math.min(shape.k(), RowFormat.MOST_COLS), shape.n(), shape.top());
        ScoreInputs inputs = new ScoreInputs(metric, false, Element.F32, possible, scratch);
        return new ScoreTrial(metric, Element.F32, inputs.withPrefilter(encoding), possible, scratch);
    }

    @Override
    public Shape warmingShape(Shape small) {
        return small.m() > PrefilterBounds.MOST_QUERIES ? small : new Shape(small.m(), small.k(), SCANNED_ROWS);
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return EncodedScoreFamily.canScan(factory);
    }

    @Override
    protected List<Variant<ScoreKernel>> variants(VariantFactory factory) {
        Predicate<Shape> scanWins = shape -> PrefilterBounds.expectedToWin(shape.m(), shape.k(), shape.n());
        Predicate<Shape> scanLoses = scanWins.negate();
        ScreenVariants.Pipelines pipelines = (storage, bounds, pool) ->
                new SearchPipeline(metric -> TileScores.of(factory, metric, false, storage), bounds, pool);
        // Of variants that are predicted to take the same time, the first is chosen.
        List<Variant<ScoreKernel>> variants =
                ScreenVariants.narrow(factory, encoding == Encoding.INT8, (storage, bounds, pool) -> {
                    IsaKernels best =
                            factory.has(op) ? factory.set().bestWith(op).getFirst() : factory.set();
                    RowScan scan = EncodedScoreFamily.scan(factory, factory.on(best), op, Storage.MIXED);
                    return pipelines.build(
                            storage, new PrefilterBounds.OfScan(op, scan, SCANNED_QUERIES, bounds), pool);
                });
        if (factory.has(Screen.Op.SCREEN)) {
            variants.addAll(ScreenVariants.wide(factory, "-product", ScreenVariants::screens, scanLoses, pipelines));
        }
        variants.addAll(factory.variants(
                "-unscreened", Variant.ALWAYS, scanLoses, 0, (storage, pool) -> pipelines.build(storage, null, pool)));
        List<Variant<ScoreKernel>> scans = factory.withExtensions(op, (source, storage, pool) -> {
            RowScan scan = EncodedScoreFamily.scan(factory, source, op, Storage.MIXED);
            return pipelines.build(storage, new PrefilterBounds.OfScan(op, scan, Integer.MAX_VALUE, null), pool);
        });
        for (Variant<ScoreKernel> scan : scans.reversed()) {
            variants.add(new Variant<>(
                    scan.name(),
                    scan.traits().withBounds(Byte.SIZE * op.format.bytes(RowFormat.BLOCK) / RowFormat.BLOCK),
                    shape -> shape.m() <= PrefilterBounds.MOST_QUERIES,
                    scanWins,
                    scan.kernels()));
        }
        // The cost model counts the full rows' bytes, so it would share a search that one thread scans in less time.
        Predicate<Shape> worthSharing = scanLoses.or(shape -> shape.work() >= SHARED_SCAN);
        variants.replaceAll(one -> one.traits().threads() == 1
                ? one
                : new Variant<>(
                        one.name(), one.traits(), one.suits().and(worthSharing), one.favoured(), one.kernels()));
        return variants;
    }

    @Override
    protected void call(ScoreKernel kernel, KnownAnswer known) {
        // These are about the fewest rows that a scan is used for.
        int rows = 579;
        int cols = 9;
        int k = 2;
        Memory query = known.input(cols);
        Corpus corpus = new Corpus(known.input(rows * cols), 0, cols, rows, cols, false);
        float[] scores = new float[k];
        SearchRequest request = SearchRequest.of(Metric.DOT, query, 0, 0, 1, corpus);
        request.prefilter = prefilter(corpus);
        request.select(k, new int[k], scores).runOn(kernel);
        known.add(Memory.of(scores));
        ScreenCheck.run(kernel, Metric.DOT, Element.F32, Element.F32, known, this::prefilter);
    }

    private Prefilter prefilter(Corpus corpus) {
        return Prefilter.of(RowReader.of(corpus), corpus.rows(), corpus.cols(), encoding);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        List<Shape> shapes = new ArrayList<>(List.of(new Shape(2, 0, 3), new Shape(1, 37, 13), new Shape(1, 9, 840)));
        if (depth == Depth.FULL) {
            shapes.addAll(
                    List.of(new Shape(2, 3, 0), new Shape(3, 65, 850), new Shape(17, 8, 833), new Shape(7, 70, 330)));
        }
        return shapes;
    }
}
