package dev.himada.ops.search;

import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import java.util.List;

/**
 * A search for a byte. The padding holds that byte, to catch a read past the end. Timed data lacks it, so that the whole
 * length is read.
 */
final class MemchrTrial extends ReferenceTrial<Search<Object>> {
    private final int key;
    private final Operand a;
    private final long position;
    private long result;

    MemchrTrial(long n, Scratch scratch) {
        byte sought = (byte) scratch.choose(256);
        this.key = scratch.choose(2) == 0 ? sought : Byte.toUnsignedInt(sought);
        this.a = scratch.bytes("a", Role.ONLY, 1, n, sought);
        // A byte that differs in one bit fools a careless search of whole words.
        int miss = sought ^ (scratch.choose(2) == 0 ? 1 : Byte.MIN_VALUE);
        a.replaceAll(x -> x == sought || x == 0 ? miss : x);
        boolean last = scratch.pattern() == InputPattern.LAST_HOT;
        if (n > 0 && (last || scratch.choose(4) != 0)) {
            this.position = last ? n - 1 : scratch.choose(2) == 0 ? scratch.edge((int) n) : scratch.choose((int) n);
            a.set(0, position, sought);
            a.set(0, position + scratch.choose((int) (n - position)), sought);
        } else {
            this.position = -1;
        }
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
        return Answer.of(Expected.exactly((double) position), () -> (double) result);
    }

    @Override
    protected String parameters() {
        return ", with key " + key;
    }
}
