package dev.himada.ops.formula;

import dev.himada.internal.parallel.Workers;

/**
 * Takes a program through its stages.
 *
 * @param exact whether the order of each sum must depend on the shape alone
 * @param streams whether outputs bypass the caches, where they can
 */
record FormulaDriver(Interpreter interpreter, Workers workers, boolean exact, boolean streams)
        implements FormulaKernel {
    @Override
    public void run(FormulaCall call) {
        for (int stage = 0; stage < call.numbers.length; stage++) {
            call.computeNumbers(stage);
            for (Traversal traversal : call.traversals[stage]) {
                traversal.run(this);
            }
        }
    }
}
