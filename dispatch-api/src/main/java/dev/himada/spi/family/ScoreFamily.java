package dev.himada.spi.family;

import dev.himada.api.Metric;
import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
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
}
