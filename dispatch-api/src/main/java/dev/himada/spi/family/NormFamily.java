package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.Reduction;
import java.util.List;

/** The L2 norm. */
final class NormFamily extends LayeredFamily<Reduction<Object>> {

    NormFamily(Element element) {
        super("norm", element, Sizing.VECTOR);
    }

    @Override
    public double flops(Shape shape) {
        return 2 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * element().bytes();
    }

    @Override
    public Trial<Reduction<Object>> trial(Shape shape, Scratch scratch) {
        ReductionTrial trial = new ReductionTrial(
                element(),
                1,
                shape.n(),
                scratch,
                (a, b) -> Length.of(element(), a, 0).expected());
        Ranges.forSquares(trial.first(), element(), scratch);
        return trial;
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.vectors(depth, 0);
    }

    @Override
    List<Variant<Reduction<Object>>> assemble(Assembly assembly) {
        return assembly.norm();
    }

    @Override
    void call(Reduction<Object> kernel, KnownAnswer known) {
        known.fold(kernel, 1);
    }
}
