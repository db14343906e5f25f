package dev.himada.ops.search;

import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import java.util.List;

/** A call of a {@link Search}, and its reference. */
final class SearchTrial extends ReferenceTrial<Search<Object>> {
    private final Search.Op op;
    private final Operand a;
    private long result;

    SearchTrial(Search.Op op, Element element, long n, Scratch scratch) {
        if (op == Search.Op.ARGMIN) {
            scratch.seekLeast();
        }
        this.op = op;
        this.a = scratch.input("a", Role.ONLY, element, 1, n);
    }

    @Override
    public void run(Search<Object> kernel) {
        result = kernel.find(a.base(), a.offset(), a.cols(), 0);
    }

    @Override
    protected List<Operand> operands() {
        return List.of(a);
    }

    @Override
    protected Answer answer() {
        return Answer.of(Expected.exactly((double) position(op, a, 0)), () -> (double) result);
    }

    /** Returns the position that is sought in one row. */
    static long position(Search.Op op, Operand a, long row) {
        int sign = op == Search.Op.ARGMAX ? 1 : -1;
        long best = 0;
        for (long i = 0; i < a.distinctCols(); i++) {
            double value = a.initial(row, i);
            if (Double.isNaN(value)) {
                return i;
            }
            if (sign * value > sign * a.initial(row, best)) {
                best = i;
            }
        }
        return best;
    }
}
