package dev.himada.ops.score;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ReductionFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Bulk scoring and top-k by one metric. A shape is queries × columns × candidates. */
public final class ScoreFamily extends BuiltInFamily<Scorer> {
    private final Metric metric;
    private final boolean byteRows;

    public ScoreFamily(String operation, Metric metric, boolean byteRows, Element element) {
        super(operation, element, Sizing.PRODUCT);
        this.metric = metric;
        this.byteRows = byteRows;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work() * (metric == Metric.SQUARED_DISTANCE ? 3 : 2);
    }

    @Override
    public double bytes(Shape shape) {
        double rows = (double) shape.n() * (byteRows ? 1 : element().bytes());
        return ((double) shape.m() * element().bytes() + rows) * shape.k();
    }

    @Override
    public Trial<Scorer> trial(Shape shape, Scratch scratch) {
        return new ScoreTrial(
                metric, element(), new ScoreInputs(metric, byteRows, element(), shape, scratch), shape, scratch);
    }

    @Override
    public Metric operation() {
        return metric;
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(Reduction.Op.DOT)
                && factory.has(Reduction.Op.SQUARED_DISTANCE)
                && (!byteRows || factory.has(Widening.Op.WIDEN, Element.I8));
    }

    @Override
    protected List<Variant<Scorer>> variants(VariantFactory factory) {
        return factory.variants((called, pool) -> {
            // Widened rows lie in an array, whatever the storage of the call.
            Storage storage = byteRows && called != Storage.HEAP ? Storage.MIXED : called;
            ScoreTiles plain = tiles(
                    factory,
                    metric == Metric.SQUARED_DISTANCE ? ScoreTiles.Op.SQUARED_DISTANCES : ScoreTiles.Op.DOTS,
                    storage);
            ScoreTiles withNorms =
                    metric == Metric.COSINE ? tiles(factory, ScoreTiles.Op.DOTS_AND_NORMS, storage) : plain;
            Reduction<Object> dot = ReductionFamily.kernel(factory, Reduction.Op.DOT, storage, Workers.NONE);
            return new BlockScorer(
                    new Scoring(
                            element(),
                            metric,
                            storage,
                            plain,
                            withNorms,
                            dot,
                            factory.loadOptional(Screen.Op.SCREEN, storage),
                            null),
                    pool,
                    null);
        });
    }

    /** Returns the set's fused tiles for the rows that they can take, and tiles composed of its reductions for the rest. */
    private ScoreTiles tiles(VariantFactory factory, ScoreTiles.Op op, Storage storage) {
        Reduction.Op pair = op == ScoreTiles.Op.SQUARED_DISTANCES ? Reduction.Op.SQUARED_DISTANCE : Reduction.Op.DOT;
        ScoreTiles composed = new ComposedScoreTiles(
                element(),
                storage,
                ReductionFamily.kernel(factory, pair, storage, Workers.NONE),
                op == ScoreTiles.Op.DOTS_AND_NORMS,
                byteRows ? factory.load(Widening.Op.WIDEN, Element.I8, storage) : null);
        Element rowType = byteRows ? Element.I8 : element();
        if (!factory.has(op, rowType)) {
            return composed;
        }
        ScoreTiles fused = factory.load(op, rowType, storage);
        return (queries, offset, stride, count, rows, rowsOffset, rowStride, cols, rowCount, block) -> (cols
                                <= IsaKernels.PIECE
                        ? fused
                        : composed)
                .score(queries, offset, stride, count, rows, rowsOffset, rowStride, cols, rowCount, block);
    }

    @Override
    protected void call(Scorer kernel, KnownAnswer known) {
        // Five queries and nine rows make whole and partial tiles.
        int count = 5;
        int rows = 9;
        int cols = 37;
        Memory queries = known.input(count * cols);
        Memory values = known.input(rows * cols, byteRows ? Element.I8 : element());
        Memory scores = known.input(count * rows);
        Corpus corpus = new Corpus(values, 0, cols, rows, cols, byteRows);
        kernel.score(queries, 0, cols, count, corpus, scores, 0, rows);
        known.add(scores);
    }

    @Override
    public Scorer withFallback(Scorer gpu, Function<DeviceFailure, Scorer> cpu) {
        return new FallbackScorer(gpu, cpu);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        List<Shape> shapes = new ArrayList<>(List.of(
                new Shape(0, 2, 3),
                new Shape(2, 3, 0),
                new Shape(2, 0, 3),
                new Shape(1, 37, 13),
                new Shape(5, 19, 7),
                new Shape(1, 3, ScoreBlock.ROWS + 3),
                new Shape(2, 255, 70)));
        if (depth == Depth.FULL) {
            for (int cols = 1; cols <= 70; cols++) {
                shapes.add(new Shape(1 + cols % 3 * (cols % 5) / 2, cols, 1 + cols * 5 % 11));
            }
            shapes.addAll(List.of(
                    new Shape(1, 128, 9),
                    new Shape(4, 129, 5),
                    new Shape(9, 2, ScoreBlock.ROWS),
                    new Shape(1, 33, 4 * ScoreBlock.ROWS + 1),
                    new Shape(2, 4097, 5),
                    new Shape(7, 9, 170),
                    new Shape(17, 33, 211),
                    new Shape(70, 17, 163),
                    new Shape(1, IsaKernels.PIECE + 1, 2)));
        }
        return shapes;
    }
}
