package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.check.Answer;
import dev.himada.spi.check.Expected;
import dev.himada.spi.check.Operand;
import dev.himada.spi.check.PreciseSum;
import dev.himada.spi.check.ReferenceTrial;
import dev.himada.spi.check.Role;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.kernel.Reduction;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongToDoubleFunction;

/** A call of a {@link Reduction}, and its reference. */
final class ReductionTrial extends ReferenceTrial<Reduction<Object>> {
    /** The error allowed in a sum, in units of ε·Σ|term|. */
    private static final int EPSILONS = 128;

    private final Reduction.Op op;
    private final Element element;
    private final Operand a;
    private final Operand b;
    private final long n;
    private double result;

    ReductionTrial(Reduction.Op op, Element element, int inputs, long n, Scratch scratch) {
        if (op == Reduction.Op.MIN) {
            scratch.seekLeast();
        }
        this.op = op;
        this.element = element;
        this.a = scratch.input("a", inputs == 1 ? Role.ONLY : Role.FIRST, element, 1, n);
        this.b = inputs == 1 ? a : scratch.input("b", Role.SECOND, element, 1, n);
        this.n = n;
    }

    @Override
    public void run(Reduction<Object> kernel) {
        result = kernel.reduce(a.base(), a.offset(), b.base(), b.offset(), n);
    }

    @Override
    protected List<Operand> operands() {
        return List.of(a, b);
    }

    @Override
    protected Answer answer() {
        Expected expected = switch (op) {
            case DOT -> sum(i -> b.initial(0, i));
            case SUM -> sum(i -> 1);
            case MIN -> fold(Math::min);
            case MAX -> fold(Math::max);
        };
        return Answer.of(expected, () -> result);
    }

    private Expected sum(LongToDoubleFunction factor) {
        PreciseSum sum = new PreciseSum(element);
        for (long i = 0; i < a.distinctCols(); i++) {
            sum.add(a.initial(0, i), factor.applyAsDouble(i), a.repeats(i));
        }
        return sum.within(EPSILONS);
    }

    private Expected fold(DoubleBinaryOperator step) {
        double value = a.initial(0, 0);
        for (long i = 1; i < a.distinctCols(); i++) {
            value = step.applyAsDouble(value, a.initial(0, i));
        }
        return Expected.exactly(value);
    }
}
