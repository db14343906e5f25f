package dev.himada.ops.reduce;

import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import java.util.List;
import java.util.function.BiFunction;

/** A call of a {@link Reduction}. */
final class ReductionTrial extends ReferenceTrial<Reduction<Object>> {
    private final BiFunction<Operand, Operand, Expected> reference;
    private final Operand a;
    private final Operand b;
    private final long n;
    private double result;

    ReductionTrial(
            Element element, int inputs, long n, Scratch scratch, BiFunction<Operand, Operand, Expected> reference) {
        this.reference = reference;
        this.a = scratch.input("a", inputs == 1 ? Role.ONLY : Role.FIRST, element, 1, n);
        this.b = inputs == 1 ? a : scratch.input("b", Role.SECOND, element, 1, n);
        this.n = n;
    }

    Operand first() {
        return a;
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
        return Answer.of(reference.apply(a, b), () -> result);
    }
}
