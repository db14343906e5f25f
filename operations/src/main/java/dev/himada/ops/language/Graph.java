package dev.himada.ops.language;

import dev.himada.ops.map.MapOperation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects the nodes of a script, each after its arguments. An expression that is written twice gets one node. */
final class Graph {
    final List<Node> nodes = new ArrayList<>();

    private final Map<List<Object>, Integer> known = new HashMap<>();
    private final List<Boolean> conditions = new ArrayList<>();
    private final List<Integer> reductionDepths = new ArrayList<>();

    int leaf(Operator kind, double value) {
        return add(new Node(kind, new int[0], value));
    }

    int assigned(Variable variable) {
        return add(new Node(Operator.ASSIGNED, new int[] {variable.value}, variable.index));
    }

    int apply(Enum<?> op, int... arguments) {
        return add(new Node(op, arguments, 0));
    }

    private int add(Node node) {
        List<Object> key = new ArrayList<>(List.of(node.op(), node.value()));
        for (int argument : node.arguments()) {
            key.add(argument);
        }
        Integer index = known.putIfAbsent(key, nodes.size());
        if (index != null) {
            return index;
        }
        Enum<?> op = node.op();
        conditions.add(op == Operator.LESS
                || op == Operator.LESS_OR_EQUAL
                || op == Operator.EQUAL
                || op == Operator.NOT_EQUAL
                || (op == Operator.ASSIGNED && isCondition(node.arguments()[0]))
                || ((op == MapOperation.MULTIPLY || op == MapOperation.MAXIMUM)
                        && isCondition(node.arguments()[0])
                        && isCondition(node.arguments()[1])));
        int depth = 0;
        for (int argument : node.arguments()) {
            depth = Math.max(depth, reductionDepth(argument));
        }
        reductionDepths.add(Operator.isReduction(op) ? depth + 1 : depth);
        nodes.add(node);
        return nodes.size() - 1;
    }

    /** Returns the longest chain of reductions that leads to a node. */
    int reductionDepth(int node) {
        return reductionDepths.get(node);
    }

    boolean isConstant(int node, double value) {
        return nodes.get(node).op() == Operator.CONSTANT && nodes.get(node).value() == value;
    }

    /** Returns whether a node is always 1 or 0. */
    boolean isCondition(int node) {
        return conditions.get(node);
    }

    int truth(int node) {
        return isCondition(node) ? node : apply(Operator.NOT_EQUAL, node, leaf(Operator.CONSTANT, 0));
    }

    int not(int node) {
        return apply(Operator.EQUAL, node, leaf(Operator.CONSTANT, 0));
    }

    /** Returns the node of a binary operator. */
    int infix(String symbol, int left, int right) {
        return switch (symbol) {
            case "+" -> apply(MapOperation.ADD, left, right);
            case "-" -> apply(MapOperation.SUBTRACT, left, right);
            case "*" -> apply(MapOperation.MULTIPLY, left, right);
            case "/" -> apply(MapOperation.DIVIDE, left, right);
            case "%" -> apply(Operator.REMAINDER, left, right);
            case "<" -> apply(Operator.LESS, left, right);
            case ">" -> apply(Operator.LESS, right, left);
            case "<=" -> apply(Operator.LESS_OR_EQUAL, left, right);
            case ">=" -> apply(Operator.LESS_OR_EQUAL, right, left);
            case "==" -> apply(Operator.EQUAL, left, right);
            case "!=", "^" -> apply(Operator.NOT_EQUAL, left, right);
            case "&&", "&" -> apply(MapOperation.MULTIPLY, truth(left), truth(right));
            case "||", "|" -> apply(MapOperation.MAXIMUM, truth(left), truth(right));
            default -> throw new IllegalArgumentException(symbol);
        };
    }
}
