package dev.himada.ops.encoded;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.AccessI8Mixed;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.RowFormat;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.reduce.ByteDot;
import dev.himada.ops.reduce.ByteDotDriver;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ReductionFamily;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.ScoreTrial;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.topk.SearchPipeline;
import java.util.ArrayList;
import java.util.List;

/** Bulk scoring and top-k of f32 queries against rows of one format, by any metric. A shape is queries × columns × candidates. */
public final class EncodedScoreFamily extends BuiltInFamily<ScoreKernel> {

    private final RowScan.Op op;

    public EncodedScoreFamily(RowScan.Op op) {
        super(op == RowScan.Op.SCAN_HAMMING ? "hamming" : "score-" + op.format.label(), Element.F32, Sizing.SEARCH);
        this.op = op;
    }

    @Override
    public RowScan.Op operation() {
        return op;
    }

    @Override
    public double flops(Shape shape) {
        // One instruction takes several narrow integers in the place of a float.
        return 2 * shape.work() / (op.format == RowFormat.BINARY ? 8 : op.format.scaled() ? 2 : 1);
    }

    @Override
    public double bytes(Shape shape) {
        return ((double) shape.m() * Float.BYTES
                                + (double) shape.n() * op.format.bytes(RowFormat.BLOCK) / RowFormat.BLOCK)
                        * shape.k()
                + ScoreTrial.resultBytes(shape, Element.F32);
    }

    @Override
    public Trial<ScoreKernel> trial(Shape shape, Scratch scratch) {
        Metric metric = op == RowScan.Op.SCAN_HAMMING
                ? Metric.SQUARED_DISTANCE
                : Metric.values()[scratch.choose(Metric.values().length)];
        return new ScoreTrial(metric, Element.F32, new EncodedCase(op, metric, shape, scratch), shape, scratch);
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return canScan(factory);
    }

    static boolean canScan(VariantFactory factory) {
        return factory.has(Reduction.Op.DOT)
                && factory.has(Reduction.Op.SQUARED_DISTANCE)
                && factory.set().has(ByteDot.Op.DOT, Element.I8, Element.I8);
    }

    @Override
    protected List<Variant<ScoreKernel>> variants(VariantFactory factory) {
        return factory.withExtensions(op, (source, storage, pool) -> {
            RowScan scan = scan(factory, source, op, storage);
            return new SearchPipeline(metric -> new ScannedScores.OfScan(op, scan, metric), null, pool);
        });
    }

    /** Returns the microkernel of a set or of its extension, {@code source}, with a composed scan for the rows that it cannot take. */
    static RowScan scan(VariantFactory factory, VariantFactory source, RowScan.Op op, Storage storage) {
        RowScan composed = composed(factory, op);
        RowScan fused = source.loadOptional(op, storage);
        int least = op.format.scaled() ? 1 : RowScan.LEAST_FLOAT_COLS * (op.format == RowFormat.U4 ? 2 : 1);
        return fused == null
                ? composed
                : (queries, query, sum, rows, count, block) ->
                        (rows.cols() >= least ? fused : composed).scan(queries, query, sum, rows, count, block);
    }

    @SuppressWarnings("unchecked") // The operation says what its contract is.
    private static RowScan composed(VariantFactory factory, RowScan.Op op) {
        return new ComposedScan(
                op,
                ReductionFamily.kernel(factory, Reduction.Op.DOT, Storage.HEAP, Workers.NONE),
                ReductionFamily.kernel(factory, Reduction.Op.SQUARED_DISTANCE, Storage.HEAP, Workers.NONE),
                new ByteDotDriver(
                        (ByteDot<Object>) factory.set().load(ByteDot.Op.DOT, Element.I8, Element.I8, Storage.HEAP),
                        Workers.NONE));
    }

    @Override
    protected void call(ScoreKernel kernel, KnownAnswer known) {
        int rows = 9;
        int cols = Math.ceilDiv(77, op.format.granule()) * op.format.granule();
        int stride = op.format.bytes(cols);
        Memory query = known.input(cols, op == RowScan.Op.SCAN_HAMMING ? Element.I8 : Element.F32);
        Memory bytes = known.input(rows * stride + EncodedRows.SLACK, Element.I8);
        for (int i = 0; i < rows * stride; i++) {
            // No float is then as large as 2, and no code is −128.
            AccessI8Mixed.set(bytes, i, (byte) ((AccessI8Mixed.get(bytes, i) & 0xBF) | 1));
        }
        Memory scores = known.input(rows);
        Corpus corpus = Corpus.of(new EncodedRows(op.format, bytes, 0, stride, rows, cols, null, null, null));
        SearchRequest.of(Metric.DOT, query, 0, 0, 1, corpus)
                .scoreAll(scores, 0, rows)
                .runOn(kernel);
        known.add(scores);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        List<Shape> shapes = new ArrayList<>(List.of(
                new Shape(0, 2, 3),
                new Shape(2, 0, 3),
                new Shape(1, 37, 13),
                new Shape(5, 130, 6),
                new Shape(1, 17, RowBlock.ROWS + 3)));
        if (depth == Depth.FULL) {
            for (int cols : EdgeShapes.around(2, 8, 16, 32, 48, 64, 128, 256, 512, 1024)) {
                shapes.add(new Shape(1 + cols % 3 / 2, cols, 1 + cols * 5 % 11));
            }
            shapes.addAll(List.of(new Shape(2, 3, 0), new Shape(70, 33, 9), new Shape(1, RowFormat.MOST_COLS, 2)));
        }
        return shapes;
    }
}
