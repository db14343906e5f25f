package dev.himada.ops.search;

import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import java.util.List;
import java.util.function.LongSupplier;

/** A call of a {@link Search}, and its reference. */
final class SearchTrial extends ReferenceTrial<Search<Object>> {
    private final Operand a;
    private final int key;
    private final String parameters;
    private final LongSupplier expected;
    private long result;

    private SearchTrial(Operand a, int key, String parameters, LongSupplier expected) {
        this.a = a;
        this.key = key;
        this.parameters = parameters;
        this.expected = expected;
    }

    static SearchTrial ofExtreme(Search.Op op, Element element, long n, Scratch scratch) {
        if (op == Search.Op.ARGMIN) {
            scratch.seekLeast();
        }
        Operand a = scratch.input("a", Role.ONLY, element, 1, n);
        return new SearchTrial(a, 0, "", () -> position(op, a, 0));
    }

    /**
     * Returns a search for a byte. The padding holds that byte, to catch a read past the end. Timed data lacks it, so that
     * the whole length is read.
     */
    static SearchTrial ofByte(long n, Scratch scratch) {
        byte sought = (byte) scratch.choose(256);
        int key = scratch.choose(2) == 0 ? sought : Byte.toUnsignedInt(sought);
        Operand a = scratch.bytes("a", Role.ONLY, 1, n, sought);
        // A byte that differs in one bit fools a careless search of whole words.
        int miss = sought ^ (scratch.choose(2) == 0 ? 1 : Byte.MIN_VALUE);
        a.replaceAll(x -> x == sought || x == 0 ? miss : x);
        boolean last = scratch.pattern() == InputPattern.LAST_HOT;
        long position;
        if (n > 0 && (last || scratch.choose(4) != 0)) {
            position = last ? n - 1 : scratch.choose(2) == 0 ? scratch.edge((int) n) : scratch.choose((int) n);
            a.set(0, position, sought);
            a.set(0, position + scratch.choose((int) (n - position)), sought);
        } else {
            position = -1;
        }
        return new SearchTrial(a, key, ", with key " + key, () -> position);
    }

    @Override
    public void run(Search<Object> kernel) {
        result = kernel.find(a.base(), a.offset(), a.cols(), key);
    }

    @Override
    protected List<Operand> operands() {
        return List.of(a);
    }

    @Override
    protected Answer answer() {
        return Answer.of(Expected.exactly((double) expected.getAsLong()), () -> (double) result);
    }

    @Override
    protected String parameters() {
        return parameters;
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
