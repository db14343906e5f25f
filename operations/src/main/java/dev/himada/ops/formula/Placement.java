package dev.himada.ops.formula;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.language.Pass;
import java.util.Arrays;

/**
 * How an {@link Interpreter} reaches the operands of a pass. It sees each as a contiguous run. One that is not, or that it cannot take,
 * is <b>staged</b>: copied through an array a strip at a time. This is worked out again only when an operand or the variant changes.
 */
public final class Placement {
    /** The index of the base of a staged operand. */
    static final int STAGE = 0;

    /** From this length on, a row is worth a run of its own, which needs no copy of a strided or broadcast operand. */
    static final int LONG_ROW = 256;

    /** The different arrays or {@code Memory}s of the operands from index 1 on, and then null. */
    public final Object[] bases;

    /** For each operand, the index of its base. */
    public final int[] baseOf;

    /** Whether the bases are arrays, and whether outputs may bypass the caches. */
    public boolean onArrays;

    public boolean streams;

    long rows;
    long cols;
    boolean anyStaged;

    /** Whether a run may go on past the end of a row. */
    boolean flat;

    private final FormulaCall call;
    private final Pass pass;

    /** Whether rows and columns have changed places, because the operands are transposes. */
    private boolean transposed;

    Placement(FormulaCall call, Pass pass) {
        this.call = call;
        this.pass = pass;
        this.bases = new Object[Math.max(pass.operands.length + 1, Interpreter.FEWEST_BASES)];
        this.baseOf = new int[pass.operands.length];
    }

    /** Takes whether the elements must be visited row by row in whole strips, as deterministic sums need. */
    void update(FormulaDriver driver, boolean ordered) {
        orient(ordered);
        Interpreter interpreter = driver.interpreter();
        onArrays = !interpreter.takesSegments() || pass.operands.length == 0 || !(argument(0).base instanceof Memory);
        streams = driver.streams();
        // A pass on numbers alone has no base but the stage.
        anyStaged = pass.operands.length == 0;
        flat = true;
        Arrays.fill(bases, null);
        for (int i = 0, count = STAGE + 1; i < pass.operands.length; i++) {
            Object base = onArrays && argument(i).base instanceof Memory memory ? memory.array : argument(i).base;
            int index = STAGE + 1;
            while (index < count && bases[index] != base) {
                index++;
            }
            boolean direct = base != null
                    && index < interpreter.mostBases()
                    && (isFlat(i) || (!ordered && cols >= LONG_ROW && colStride(i) == 1));
            for (int input = 0; i >= pass.inputs && input < pass.inputs; input++) {
                if (argument(input).identity == argument(i).identity) {
                    streams = false;
                    direct &= !pass.readsAfterWriting(input, i);
                }
            }
            baseOf[i] = direct ? index : STAGE;
            if (direct && index == count) {
                bases[count++] = base;
            }
            anyStaged |= !direct;
            flat &= !direct || isFlat(i);
        }
        streams &= !anyStaged;
    }

    private void orient(boolean ordered) {
        long down = call.rowsOf(pass);
        long across = call.colsOf(pass);
        int votes = 0;
        for (int i = 0; down > 1 && i < pass.operands.length; i++) {
            if (argument(i).rowStride != 0 && argument(i).colStride != 0) {
                votes += argument(i).colStride == 1 ? -1 : 1;
            }
        }
        transposed = (across == 1 && down > 1) || (votes > 0 && !ordered);
        rows = transposed ? across : down;
        cols = transposed ? down : across;
    }

    FormulaCall.Argument argument(int operand) {
        return call.arguments[pass.operands[operand]];
    }

    long rowStride(int operand) {
        return transposed ? argument(operand).colStride : argument(operand).rowStride;
    }

    long colStride(int operand) {
        return transposed ? argument(operand).rowStride : argument(operand).colStride;
    }

    boolean isFlat(int operand) {
        return colStride(operand) == 1 && (rows == 1 || rowStride(operand) == cols);
    }
}
