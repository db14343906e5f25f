package dev.himada.ops.language;

import dev.himada.ops.map.MapOperation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Turns the nodes that one pass needs into steps, in the order of the text, and gives each temporary a slot for as long as it lives. */
final class Scheduler {
    private static final int NOWHERE = Integer.MIN_VALUE;

    private final Node[] nodes;
    private final int[] extents;

    /** The node that has the value of each, which is another for an array that is read back from a name. */
    private final int[] values;

    private final List<Integer> reductions;
    private final List<Variable> outputs;

    /** Whether each node is an array or a reduction of this pass, and how many reads of it are still to come. */
    private final boolean[] computed;

    private final int[] uses;
    private final int[] places;
    private final List<Integer> operands = new ArrayList<>();
    private final List<Integer> numbers = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final Deque<Integer> freeSlots = new ArrayDeque<>();
    private int inputs;
    private int slots;

    Scheduler(List<Node> nodes, int[] extents, List<Integer> reductions, List<Variable> outputs) {
        this.nodes = nodes.toArray(new Node[0]);
        this.extents = extents;
        this.values = new int[extents.length];
        this.reductions = reductions;
        this.outputs = outputs;
        this.computed = new boolean[extents.length];
        this.uses = new int[extents.length];
        this.places = new int[extents.length];
        Arrays.fill(places, NOWHERE);
    }

    Pass schedule(int extent) {
        skipNames();
        countUses();
        placeOperands();
        for (int node = 0; node < nodes.length; node++) {
            if (computed[node] && !joinProduct(node, 1)) {
                joinProduct(node, 0);
            }
        }
        for (int node = 0; node < nodes.length; node++) {
            if (computed[node]) {
                emit(node);
            }
        }
        for (int i = 0; i < outputs.size(); i++) {
            int from = read(values[outputs.get(i).value]);
            if (from != inputs + i) {
                steps.add(new Step(Operator.COPY, inputs + i, from, from, from, 0));
            }
        }
        return new Pass(extent, steps, unboxed(operands), inputs, slots, unboxed(numbers), unboxed(reductions));
    }

    /** A number that is read back as an array needs a step to spread it. Any other array is broadcast as it is loaded. */
    private void skipNames() {
        for (int node = 0; node < nodes.length; node++) {
            int[] arguments = nodes[node].arguments().clone();
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = values[arguments[i]];
            }
            boolean named = nodes[node].op() == Operator.ASSIGNED;
            values[node] = named && (extents[arguments[0]] != Extent.NUMBER || extents[node] == Extent.NUMBER)
                    ? arguments[0]
                    : node;
            nodes[node] = new Node(named ? Operator.COPY : nodes[node].op(), arguments, nodes[node].value());
        }
    }

    private void countUses() {
        for (int node : reductions) {
            computed[node] = true;
        }
        for (Variable output : outputs) {
            computed[values[output.value]] |= extents[values[output.value]] != Extent.NUMBER;
        }
        for (int node = nodes.length - 1; node >= 0; node--) {
            for (int argument : computed[node] ? nodes[node].arguments() : new int[0]) {
                computed[argument] |= extents[argument] != Extent.NUMBER;
                uses[argument]++;
            }
        }
    }

    /** An output is computed where it belongs, and later steps read it there. */
    private void placeOperands() {
        for (int node = 0; node < nodes.length; node++) {
            if (computed[node] && nodes[node].op() == Operator.NAME) {
                computed[node] = false;
                places[node] = inputs++;
                operands.add(nodes[node].name());
            }
        }
        for (Variable output : outputs) {
            if (places[values[output.value]] == NOWHERE && extents[values[output.value]] != Extent.NUMBER) {
                places[values[output.value]] = operands.size();
            }
            operands.add(output.index);
        }
    }

    /** Joins a sum or a difference with the product on one side, if that is of values which are in memory anyway. */
    private boolean joinProduct(int node, int side) {
        Enum<?> op = nodes[node].op();
        if (op != MapOperation.ADD && op != MapOperation.SUBTRACT) {
            return false;
        }
        int product = nodes[node].arguments()[side];
        int other = nodes[node].arguments()[1 - side];
        int[] factors = nodes[product].arguments();
        if (!isFleeting(product)
                || nodes[product].op() != MapOperation.MULTIPLY
                || extents[other] == Extent.NUMBER
                || isFleeting(factors[0])
                || isFleeting(factors[1])) {
            return false;
        }
        Operator joined = op == MapOperation.ADD
                ? Operator.PLUS_PRODUCT
                : side == 1 ? Operator.MINUS_PRODUCT : Operator.PRODUCT_MINUS;
        nodes[node] = new Node(joined, new int[] {other, factors[0], factors[1]}, 0);
        computed[product] = false;
        return true;
    }

    /** Returns whether a node need never leave the registers. */
    private boolean isFleeting(int node) {
        return computed[node] && uses[node] == 1 && places[node] == NOWHERE && Step.isLight(nodes[node].op());
    }

    private void emit(int node) {
        int[] arguments = nodes[node].arguments();
        int[] from = new int[3];
        for (int i = 0; i < from.length; i++) {
            from[i] = i < arguments.length ? read(arguments[i]) : from[i - 1];
        }
        for (int argument : arguments) {
            if (--uses[argument] == 0 && places[argument] >= operands.size()) {
                freeSlots.push(places[argument]);
            }
        }
        boolean reduction = Operator.isReduction(nodes[node].op());
        if (!reduction && places[node] == NOWHERE) {
            places[node] = freeSlots.isEmpty() ? operands.size() + slots++ : freeSlots.pop();
        }
        int to = reduction ? reductions.indexOf(node) : places[node];
        steps.add(new Step(nodes[node].op(), to, from[0], from[1], from[2], uses[node]));
    }

    private int read(int node) {
        if (places[node] == NOWHERE) {
            places[node] = ~numbers.size();
            numbers.add(node);
        }
        return places[node];
    }

    static int[] unboxed(List<Integer> list) {
        int[] array = new int[list.size()];
        for (int i = 0; i < array.length; i++) {
            array[i] = list.get(i);
        }
        return array;
    }
}
