package dev.himada.ops.formula;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.language.Node;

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
            for (int node : call.numbers[stage]) {
                call.values[node] = number(call, call.program.script.nodes.get(node));
            }
            for (Traversal traversal : call.traversals[stage]) {
                traversal.run(this);
            }
        }
    }

    private static double number(FormulaCall call, Node node) {
        int[] arguments = node.arguments();
        if (arguments.length == 0) {
            return call.element.round(call.arguments[node.name()].number);
        }
        double x = call.values[arguments[0]];
        double y = call.values[arguments[Math.min(1, arguments.length - 1)]];
        return Elements.apply(node.op(), call.element, x, y, call.values[arguments[arguments.length - 1]]);
    }
}
