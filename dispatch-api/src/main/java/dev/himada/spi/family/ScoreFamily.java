package dev.himada.spi.family;

import dev.himada.api.Metric;
import dev.himada.spi.Element;
import dev.himada.spi.Memory;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.Corpus;
import dev.himada.spi.kernel.Scorer;
import java.util.List;

/** Bulk scoring and top-k by one metric. A shape is queries × columns × candidates. */
final class ScoreFamily extends LayeredFamily<Scorer> {
    private final Metric metric;
    private final boolean byteRows;

    ScoreFamily(String operation, Metric metric, boolean byteRows, Element element) {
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
        return new ScoreTrial(metric, byteRows, element(), shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.scores(depth);
    }

    @Override
    List<Variant<Scorer>> assemble(Assembly assembly) {
        return assembly.scorer(metric, byteRows);
    }

    @Override
    void call(Scorer kernel, KnownAnswer known) {
        // Five queries and nine rows make whole and partial tiles.
        int count = 5;
        int rows = 9;
        int cols = 37;
        Memory queries = known.input(count * cols);
        Memory values = known.input(rows * cols, byteRows ? Element.I8 : element());
        Memory scores = known.input(count * rows);
        Corpus corpus = new Corpus(values, 0, cols, rows, cols, byteRows, null, 0, null, rows, null);
        kernel.score(queries, 0, cols, count, corpus, scores, 0, rows);
        known.add(scores);
    }
}
