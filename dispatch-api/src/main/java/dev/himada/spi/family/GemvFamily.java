package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.Gemv;
import java.util.List;

/** The product of a matrix and a vector, with a stride and scaling. */
final class GemvFamily extends LayeredFamily<Gemv<Object>> {

    GemvFamily(Element element) {
        super("gemv", element, Sizing.MATRIX);
    }

    @Override
    public double flops(Shape shape) {
        return 2 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return (shape.work() + shape.m() + shape.n()) * element().bytes();
    }

    @Override
    public Trial<Gemv<Object>> trial(Shape shape, Scratch scratch) {
        return new GemvTrial(element(), shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.matrices(depth);
    }

    @Override
    List<Variant<Gemv<Object>>> assemble(Assembly assembly) {
        return assembly.gemv();
    }
}
