package dev.himada.ops.reduce;

import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.ops.reduce.ReductionFamily.Kind;
import dev.himada.ops.reference.HardInputs;
import dev.himada.ops.reference.ReferenceSums;
import dev.himada.ops.reference.ScaledNorm;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** A call of a {@link Reduction}, and its reference. */
final class ReductionTrial extends ReferenceTrial<Reduction<Object>> {
    private final Kind kind;
    private final Element element;
    private final boolean wholeRange;
    private final Operand a;
    private final Operand b;
    private final long n;
    private double result;

    ReductionTrial(Kind kind, Element element, long n, Scratch scratch) {
        if (kind == Kind.MIN) {
            scratch.seekLeast();
        }
        this.kind = kind;
        this.element = element;
        this.wholeRange = scratch.wholeRange();
        this.a = scratch.input("a", kind.inputs == 1 ? Role.ONLY : Role.FIRST, element, 1, n);
        this.b = kind.inputs == 1 ? a : scratch.input("b", Role.SECOND, element, 1, n);
        this.n = n;
        if (kind == Kind.NORM) {
            HardInputs.forSquares(a, element, scratch);
        } else if (kind == Kind.COSINE) {
            HardInputs.acrossTheRange(a, element, scratch);
            HardInputs.acrossTheRange(b, element, scratch);
        }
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
        Expected expected = switch (kind) {
            case DOT -> ReferenceSums.dot(element, a, 0, b, 0).within(ReferenceSums.EPSILONS);
            case SQUARED_DISTANCE ->
                ReferenceSums.squaredDistance(element, a, 0, b, 0).within(ReferenceSums.EPSILONS);
            case SUM -> ReferenceSums.sum(element, a, 0, x -> x).within(ReferenceSums.EPSILONS);
            case MIN -> fold(Math::min);
            case MAX -> fold(Math::max);
            case COSINE -> cosine();
            case NORM -> ScaledNorm.of(element, a, 0).expected();
        };
        return Answer.of(expected, () -> result);
    }

    private Expected fold(DoubleBinaryOperator step) {
        double value = a.initial(0, 0);
        for (long i = 1; i < a.distinctCols(); i++) {
            value = step.applyAsDouble(value, a.initial(0, i));
        }
        return Expected.exactly(value);
    }

    private Expected cosine() {
        ScaledNorm aLength = ScaledNorm.of(element, a, 0);
        ScaledNorm bLength = ScaledNorm.of(element, b, 0);
        boolean specified = wholeRange
                || aLength.degenerate()
                || bLength.degenerate()
                || (aLength.squareIsNormal() && bLength.squareIsNormal());
        return specified ? ReferenceSums.cosine(element, a, 0, aLength, b, 0, bLength) : Expected.ANYTHING;
    }
}
