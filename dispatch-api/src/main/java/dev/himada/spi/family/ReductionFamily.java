package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Expected;
import dev.himada.spi.check.Operand;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.Reduction;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** Dot, squared distance, sum, min and max. */
final class ReductionFamily extends LayeredFamily<Reduction<Object>> {
    private final Reduction.Op op;

    ReductionFamily(String operation, Reduction.Op op, Element element) {
        super(operation, element, Sizing.VECTOR);
        this.op = op;
    }

    private int inputs() {
        return switch (op) {
            case DOT, SQUARED_DISTANCE -> 2;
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
                    case SQUARED_DISTANCE -> 3;
                    case SUM, MIN, MAX -> 1;
                };
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * inputs() * element().bytes();
    }

    @Override
    public Trial<Reduction<Object>> trial(Shape shape, Scratch scratch) {
        if (op == Reduction.Op.MIN) {
            scratch.seekLeast();
        }
        return new ReductionTrial(element(), inputs(), Math.max(shape.n(), shortest()), scratch, this::expected);
    }

    private Expected expected(Operand a, Operand b) {
        return switch (op) {
            case DOT -> Sums.dot(element(), a, 0, b, 0).within(Sums.EPSILONS);
            case SQUARED_DISTANCE -> Sums.squaredDistance(element(), a, 0, b, 0).within(Sums.EPSILONS);
            case SUM -> Sums.sum(element(), a, 0, x -> x).within(Sums.EPSILONS);
            case MIN -> fold(a, Math::min);
            case MAX -> fold(a, Math::max);
        };
    }

    private static Expected fold(Operand a, DoubleBinaryOperator step) {
        double value = a.initial(0, 0);
        for (long i = 1; i < a.distinctCols(); i++) {
            value = step.applyAsDouble(value, a.initial(0, i));
        }
        return Expected.exactly(value);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.vectors(depth, shortest());
    }

    @Override
    List<Variant<Reduction<Object>>> assemble(Assembly assembly) {
        return assembly.reduction(op);
    }

    @Override
    void call(Reduction<Object> kernel, KnownAnswer known) {
        known.fold(kernel, inputs());
    }
}
