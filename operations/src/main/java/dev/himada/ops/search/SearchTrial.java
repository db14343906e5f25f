package dev.himada.ops.search;

import dev.himada.spi.check.Answer;
import dev.himada.spi.check.Expected;
import dev.himada.spi.check.Operand;
import dev.himada.spi.check.ReferenceTrial;
import dev.himada.spi.check.Role;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.memory.Element;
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
