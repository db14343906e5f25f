package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Memory;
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

    @Override
    void call(Gemv<Object> kernel, KnownAnswer known) {
        int rows = 9;
        int cols = 83;
        Object a = known.base(known.input(rows * cols));
        Object x = known.base(known.input(cols));
        Memory y = known.input(rows);
        kernel.multiply(rows, cols, a, 0, cols, x, 0, known.base(y), 0, 1, 0);
        known.add(y);
    }
}
