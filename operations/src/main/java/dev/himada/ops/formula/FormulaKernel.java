package dev.himada.ops.formula;

/** Runs any formula. */
@FunctionalInterface
public interface FormulaKernel {
    /** Writes the call's outputs, and leaves its numbers in {@link FormulaCall#values}. */
    void run(FormulaCall call);
}
