package dev.himada.ops.reduce;

import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.ops.reference.ReferenceSums;
import java.util.List;

/** A call of a {@link ByteDot}, and its reference. */
final class ByteDotTrial extends ReferenceTrial<ByteDot<Object>> {
    private final Operand a;
    private final Operand b;
    private long result;

    ByteDotTrial(long n, Scratch scratch) {
        this.a = scratch.bytes("a", Role.FIRST, 1, n, Byte.MIN_VALUE);
        this.b = scratch.bytes("b", Role.SECOND, 1, n, Byte.MAX_VALUE);
    }

    @Override
    public void run(ByteDot<Object> kernel) {
        result = kernel.dot(a.base(), a.offset(), b.base(), b.offset(), a.cols());
    }

    @Override
    protected List<Operand> operands() {
        return List.of(a, b);
    }

    @Override
    protected Answer answer() {
        // A double holds the sum exactly up to 2^39 elements.
        return Answer.of(
                Expected.exactly(ReferenceSums.dot(Element.F64, a, 0, b, 0).value()), () -> (double) result);
    }
}
