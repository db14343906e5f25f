package dev.himada.ops.language;

import java.util.ArrayList;
import java.util.List;

/**
 * Splits a script into stages and passes. A temporary is never stored between passes, but computed again, so memory does not grow with
 * the length. Outputs are therefore written only in the last stage that has passes, when no later one needs the old values.
 */
final class Compiler {
    /** The order of a stage's passes. One over a lesser extent reads only lesser operands, so it can overwrite them afterwards. */
    private static final int[] EXTENTS = {
        Extent.WHOLE, Extent.ARRAY | Extent.ALL_COLUMNS, Extent.ARRAY | Extent.ALL_ROWS, Extent.ARRAY
    };

    private final Script script;
    private final List<Node> nodes;
    private final int[] bound;
    private final int[] extents;

    /** The first stage in which each node can be known. */
    private final int[] stageOf;

    private final boolean[] needed;

    Compiler(Script script, int[] bound) {
        this.script = script;
        this.nodes = script.nodes;
        this.bound = bound;
        this.extents = new int[nodes.size()];
        this.stageOf = new int[nodes.size()];
        this.needed = new boolean[nodes.size()];
    }

    Program compile() {
        measureNodes();
        List<Variable> outputs = outputs();
        int writing = 0;
        int last = 0;
        for (int node = nodes.size() - 1; node >= 0; node--) {
            if (needed[node]) {
                for (int argument : nodes.get(node).arguments()) {
                    needed[argument] = true;
                }
                writing = Math.max(writing, stageOf[node] - 1);
                last = Math.max(last, stageOf[node]);
            }
        }
        for (Variable output : outputs) {
            writing = Math.max(writing, stageOf[output.value]);
        }
        List<Program.Stage> stages = new ArrayList<>();
        for (int stage = 0; stage <= last; stage++) {
            stages.add(stage(stage, stage == writing ? outputs : List.of()));
        }
        return new Program(script, bound, extents, stages);
    }

    private void measureNodes() {
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            extents[i] = node.op() == Operator.NAME || node.op() == Operator.ASSIGNED
                    ? Math.max(bound[node.name()], Extent.NUMBER)
                    : Extent.NUMBER;
            for (int argument : node.arguments()) {
                extents[i] |= extents[argument];
                stageOf[i] = Math.max(stageOf[i], stageOf[argument]);
            }
            if (reducesArray(i)) {
                extents[i] = Extent.NUMBER;
                stageOf[i]++;
            }
        }
    }

    private boolean reducesArray(int index) {
        Node node = nodes.get(index);
        return Operator.isReduction(node.op()) && extents[node.arguments()[0]] != Extent.NUMBER;
    }

    /** Marks the results as needed, and returns those that are written to arrays. */
    private List<Variable> outputs() {
        List<Variable> outputs = new ArrayList<>();
        boolean anyResult = false;
        for (Variable variable : script.variables) {
            if (variable.isAssigned()) {
                int room = bound[variable.index];
                int extent = extents[variable.value];
                if (room != Extent.UNBOUND && (room | extent) != room) {
                    String cause = room == Extent.NUMBER
                            ? "is assigned an array, but is bound to a number"
                            : "is bound to one row or column, but is assigned more than that";
                    throw Lexer.error(script.text, variable.assignedAt, variable.name + " " + cause);
                }
                needed[variable.value] |= room != Extent.UNBOUND || extent == Extent.NUMBER;
                anyResult |= needed[variable.value];
                if (room > Extent.NUMBER) {
                    outputs.add(variable);
                }
            }
        }
        if (!anyResult) {
            Variable last = script.assigned().getLast();
            throw script.error(
                    last, last.name + " is not bound, and nor is any other assigned name, so there would be no result");
        }
        return outputs;
    }

    private Program.Stage stage(int stage, List<Variable> outputs) {
        List<Integer> numbers = new ArrayList<>();
        List<Integer> reductions = new ArrayList<>();
        for (int node = 0; node < nodes.size(); node++) {
            if (needed[node]
                    && nodes.get(node).op() != Operator.CONSTANT
                    && extents[node] == Extent.NUMBER
                    && stageOf[node] == stage + (reducesArray(node) ? 1 : 0)) {
                (reducesArray(node) ? reductions : numbers).add(node);
            }
        }
        List<Pass> passes = new ArrayList<>();
        for (int extent : EXTENTS) {
            List<Integer> reduced = new ArrayList<>();
            for (int node : reductions) {
                if (extents[nodes.get(node).arguments()[0]] == extent) {
                    reduced.add(node);
                }
            }
            List<Variable> written = new ArrayList<>();
            for (Variable output : outputs) {
                if (bound[output.index] == extent) {
                    written.add(output);
                }
            }
            if (!reduced.isEmpty() || !written.isEmpty()) {
                passes.add(new Scheduler(nodes, extents, reduced, written).schedule(extent));
            }
        }
        return new Program.Stage(Scheduler.unboxed(numbers), passes.toArray(new Pass[0]));
    }
}
