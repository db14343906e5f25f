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
import dev.himada.spi.leaf.Toolkit;
import java.util.List;

/** Dot, sum, min and max. */
final class ReductionFamily extends LayeredFamily<Reduction<Object>> {
    private final Reduction.Op op;

    ReductionFamily(String operation, Reduction.Op op, Element element) {
        super(operation, element, Sizing.VECTOR);
        this.op = op;
    }

    private int inputs() {
        return switch (op) {
            case DOT -> 2;
            case SUM, MIN, MAX -> 1;
        };
    }

    private int shortest() {
        return op == Reduction.Op.MIN || op == Reduction.Op.MAX ? 1 : 0;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work()
                * switch (op) {
                    case DOT -> 2;
                    case SUM, MIN, MAX -> 1;
                };
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * inputs() * element().bytes();
    }

    @Override
    public Trial<Reduction<Object>> trial(Shape shape, Scratch scratch) {
        return new ReductionTrial(op, element(), inputs(), Math.max(shape.n(), shortest()), scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.vectors(depth, shortest());
    }

    @Override
    public List<Variant<Reduction<Object>>> assemble(Toolkit toolkit) {
        return new Assembly(toolkit, element()).reduction(op);
    }
}
