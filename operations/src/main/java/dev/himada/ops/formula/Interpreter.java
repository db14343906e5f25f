package dev.himada.ops.formula;

import dev.himada.ops.base.KernelOperation;

/** Takes contiguous elements through the steps of a pass, a strip at a time, so that temporaries stay in the first-level cache. */
public interface Interpreter {
    /** The size of a strip. It is part of the deterministic order of a sum. */
    int STRIP_BYTES = 4096;

    /** A {@link Placement} has room for at least this many bases. */
    int FEWEST_BASES = 8;

    /** An instruction set without this microkernel gets a {@link StepInterpreterF32} around its elementwise ones. */
    enum Op implements KernelOperation<Interpreter> {
        FORMULA
    }

    /** Returns how many different arrays or segments it can take in one run. */
    int mostBases();

    /** Returns whether it reads and writes segments too, and not only arrays. */
    boolean takesSegments();

    /** Runs the frame's pass on {@code n} elements, and folds each strip's reductions into the frame's totals, in order. */
    void run(Frame frame, int n);
}
