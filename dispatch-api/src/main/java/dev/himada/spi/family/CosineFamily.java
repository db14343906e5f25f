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

/** The cosine of the angle between two vectors. */
final class CosineFamily extends LayeredFamily<Reduction<Object>> {

    CosineFamily(Element element) {
        super("cosine", element, Sizing.VECTOR);
    }

    @Override
    public double flops(Shape shape) {
        return 6 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return 2 * shape.work() * element().bytes();
    }

    @Override
    public Trial<Reduction<Object>> trial(Shape shape, Scratch scratch) {
        return new ReductionTrial(
                element(),
                2,
                shape.n(),
                scratch,
                (a, b) -> Sums.cosine(element(), a, 0, Length.of(element(), a, 0), b, 0, Length.of(element(), b, 0)));
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.vectors(depth, 0);
    }

    @Override
    List<Variant<Reduction<Object>>> assemble(Assembly assembly) {
        return assembly.cosine();
    }

    @Override
    void call(Reduction<Object> kernel, KnownAnswer known) {
        known.fold(kernel, 2);
    }
}
