package dev.himada.internal.check;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The checking that all trials share. A subclass makes the operands, the call and the reference. */
public abstract class ReferenceTrial<K> implements Trial<K> {
    private @Nullable Answer answer;

    protected ReferenceTrial() {}

    /** Returns every operand of the call. One may appear twice. */
    protected abstract List<Operand> operands();

    /** Works out the reference from the initial values. A trial that is only timed never pays for this. */
    protected abstract Answer answer();

    /** Forgets the results that are kept outside the operands, so that no kernel inherits those of another. */
    protected void clear() {}

    /** Returns what a report of a mismatch should add about the call's other arguments. */
    protected String parameters() {
        return "";
    }

    @Override
    public final long check(K kernel) throws MismatchException {
        try {
            return judge(kernel);
        } catch (MismatchException e) {
            throw e.between("", parameters());
        }
    }

    private long judge(K kernel) throws MismatchException {
        if (answer == null) {
            answer = answer();
        }
        Set<Operand> operands = new LinkedHashSet<>(operands());
        for (Operand operand : operands) {
            operand.reset();
        }
        clear();
        try {
            run(kernel);
        } catch (OutOfMemoryError e) {
            // A full heap says nothing of the kernel.
            throw e;
        } catch (Throwable e) {
            throw new MismatchException("the kernel threw " + e, e);
        }
        for (Operand operand : operands) {
            operand.checkIntact();
        }
        return answer.compare();
    }
}
