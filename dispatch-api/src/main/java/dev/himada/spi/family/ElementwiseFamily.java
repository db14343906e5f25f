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
import dev.himada.spi.kernel.Elementwise;
import java.util.List;

/** The operations that map each element, or each pair, to one. */
final class ElementwiseFamily extends LayeredFamily<Elementwise<Object>> {
    private final Elementwise.Op op;

    ElementwiseFamily(String operation, Elementwise.Op op, Element element) {
        super(operation, element, Sizing.VECTOR);
        this.op = op;
    }

    private int inputs() {
        return switch (op) {
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, AXPY -> 2;
            default -> 1;
        };
    }

    /** An exponential or a tanh counts as one operation. */
    @Override
    public double flops(Shape shape) {
        return shape.work()
                * switch (op) {
                    case CLAMP, AXPY, EXP_SHIFTED -> 2;
                    case SIGMOID -> 3;
                    case ADD, SUBTRACT, MULTIPLY, DIVIDE, RELU, ABS, NEGATE, SQRT, EXP, TANH, SHIFT, SCALE -> 1;
                };
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * (inputs() + 1) * element().bytes();
    }

    @Override
    public Trial<Elementwise<Object>> trial(Shape shape, Scratch scratch) {
        return new ElementwiseTrial(op, element(), inputs(), shape.n(), scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.maps(depth);
    }

    @Override
    List<Variant<Elementwise<Object>>> assemble(Assembly assembly) {
        return assembly.elementwise(op);
    }

    @Override
    void call(Elementwise<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            Object a = known.base(known.input(n));
            Memory out = known.input(n);
            kernel.map(a, 0, inputs() == 1 ? a : known.base(known.input(n)), 0, known.base(out), 0, n, -0.25, 0.5);
            known.add(out);
        }
    }
}
