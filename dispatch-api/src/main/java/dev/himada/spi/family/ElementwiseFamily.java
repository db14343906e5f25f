package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.leaf.Toolkit;
import java.util.List;

/** Clamp. */
final class ElementwiseFamily extends LayeredFamily<Elementwise<Object>> {
    private final Elementwise.Op op;

    ElementwiseFamily(String operation, Elementwise.Op op, Element element) {
        super(operation, element, Sizing.VECTOR);
        this.op = op;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work()
                * switch (op) {
                    case CLAMP, EXP_SHIFTED -> 2;
                    case SCALE -> 1;
                };
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * 2 * element().bytes();
    }

    @Override
    public Trial<Elementwise<Object>> trial(Shape shape, Scratch scratch) {
        return new ElementwiseTrial(op, element(), shape.n(), scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.vectors(depth, 0);
    }

    @Override
    public List<Variant<Elementwise<Object>>> assemble(Toolkit toolkit) {
        return new Assembly(toolkit, element()).elementwise(op);
    }
}
