package dev.himada.ops.topk;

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
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreInputs;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.ScoreTrial;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.score.TileScores;
import dev.himada.ops.score.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Bulk scoring and top-k by one metric. A shape is queries × columns × candidates. */
public final class ScoreFamily extends BuiltInFamily<ScoreKernel> {
    private final Metric metric;
    private final boolean byteRows;

    public ScoreFamily(String operation, Metric metric, boolean byteRows, Element element) {
        super(operation, element, Sizing.SEARCH);
        this.metric = metric;
        this.byteRows = byteRows;
    }

    public boolean hasByteRows() {
        return byteRows;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work() * (metric == Metric.SQUARED_DISTANCE ? 3 : 2);
    }

    @Override
    public double bytes(Shape shape) {
        double rows = (double) shape.n() * (byteRows ? 1 : element().bytes());
        return ((double) shape.m() * element().bytes() + rows) * shape.k() + ScoreTrial.resultBytes(shape, element());
    }

    @Override
    public Trial<ScoreKernel> trial(Shape shape, Scratch scratch) {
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
    protected List<Variant<ScoreKernel>> variants(VariantFactory factory) {
        ScreenVariants.Pipelines pipelines = (called, bounds, pool) -> {
            // Widened rows lie in an array, whatever the storage of the call.
            Storage storage = byteRows && called != Storage.HEAP ? Storage.MIXED : called;
            TileScores scores = TileScores.of(factory, metric, byteRows, storage);
            return new SearchPipeline(only -> scores, bounds, pool);
        };
        List<Variant<ScoreKernel>> variants =
                ScreenVariants.wide(factory, "", Variant.ALWAYS, Variant.NEVER, pipelines);
        if (factory.widest() && factory.has(Screen.Op.SCREEN)) {
            // Where the usual variant does not screen, one without a screen would only repeat it.
            variants.addAll(factory.variants(
                    "-unscreened",
                    ScreenVariants::screens,
                    Variant.NEVER,
                    0,
                    (storage, pool) -> pipelines.build(storage, null, pool)));
        }
        variants.addAll(ScreenVariants.narrow(factory, false, pipelines));
        return variants;
    }

    @Override
    protected void call(ScoreKernel kernel, KnownAnswer known) {
        // Five queries and nine rows make whole and partial tiles.
        int count = 5;
        int rows = 9;
        int cols = 37;
        Memory queries = known.input(count * cols);
        Memory values = known.input(rows * cols, byteRows ? Element.I8 : element());
        Memory scores = known.input(count * rows);
        Corpus corpus = new Corpus(values, 0, cols, rows, cols, byteRows);
        SearchRequest.of(metric, queries, 0, cols, count, corpus)
                .scoreAll(scores, 0, rows)
                .runOn(kernel);
        known.add(scores);
        ScreenCheck.run(kernel, metric, element(), corpus.rowType(element()), known, all -> null);
    }

    @Override
    public ScoreKernel withFallback(ScoreKernel gpu, Function<DeviceFailure, ScoreKernel> cpu) {
        // Scores are never an input, so the whole call can be done again.
        return request -> {
            try {
                gpu.run(request);
            } catch (DeviceFailure e) {
                cpu.apply(e).run(request);
            }
        };
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        List<Shape> shapes = new ArrayList<>(List.of(
                new Shape(0, 2, 3),
                new Shape(2, 3, 0),
                new Shape(2, 0, 3),
                new Shape(1, 37, 13),
                new Shape(5, 19, 7),
                new Shape(1, 3, RowBlock.ROWS + 3),
                new Shape(2, 255, 70)));
        if (depth == Depth.FULL) {
            for (int cols = 1; cols <= 70; cols++) {
                shapes.add(new Shape(1 + cols % 3 * (cols % 5) / 2, cols, 1 + cols * 5 % 11));
            }
            shapes.addAll(List.of(
                    new Shape(1, 128, 9),
                    new Shape(4, 129, 5),
                    new Shape(9, 2, RowBlock.ROWS),
                    new Shape(1, 33, 4 * RowBlock.ROWS + 1),
                    new Shape(2, 4097, 5),
                    new Shape(7, 9, 170),
                    new Shape(17, 33, 211),
                    new Shape(70, 17, 163),
                    new Shape(7, 67, 310),
                    new Shape(75, 48, 66),
                    new Shape(1, IsaKernels.PIECE + 1, 2)));
        }
        return shapes;
    }
}
