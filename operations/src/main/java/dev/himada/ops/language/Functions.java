package dev.himada.ops.language;

import dev.himada.ops.map.MapOperation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** The functions of the language. Each {@link MapOperation} is one, under its own name and with its method's parameters. */
final class Functions {
    private static final Map<String, Enum<?>> BY_NAME = table();

    private Functions() {}

    private static Map<String, Enum<?>> table() {
        Map<String, Enum<?>> table = new TreeMap<>();
        for (MapOperation op : MapOperation.values()) {
            table.put(op.label(), op);
        }
        for (String step : List.of("shift", "exp-shifted", "minimum", "maximum")) {
            table.remove(step);
        }
        table.putAll(Map.of(
                "where", Operator.WHERE,
                "sum", Operator.SUM,
                "mean", Operator.MEAN,
                "min", Operator.MIN,
                "max", Operator.MAX,
                "count", Operator.COUNT));
        return table;
    }

    static Set<String> names() {
        return BY_NAME.keySet();
    }

    /** Returns the numbers of arguments that a function takes. */
    static List<Integer> arities(String name) {
        Enum<?> op = BY_NAME.get(name);
        if (op instanceof MapOperation map) {
            return List.of(
                    switch (map.signature()) {
                        case BOUNDS, ACCUMULATE -> 3;
                        case FACTOR -> 2;
                        case UNARY, BINARY, STEP -> map.inputs();
                    });
        }
        return op == Operator.MIN || op == Operator.MAX ? List.of(1, 2) : List.of(op == Operator.WHERE ? 3 : 1);
    }

    /** Returns the node of a call. */
    static int call(Graph graph, String name, int[] arguments) {
        Enum<?> op = BY_NAME.get(name);
        int x = arguments[0];
        int last = arguments[arguments.length - 1];
        if (op == MapOperation.CLAMP) {
            return graph.apply(MapOperation.MINIMUM, graph.apply(MapOperation.MAXIMUM, x, arguments[1]), last);
        } else if (op == MapOperation.AXPY) {
            return graph.infix("+", graph.infix("*", x, arguments[1]), last);
        } else if (op == MapOperation.SCALE) {
            return graph.infix("*", x, last);
        } else if (op == MapOperation.POW && graph.isConstant(last, 2)) {
            return graph.infix("*", x, x);
        } else if (op == Operator.COUNT) {
            return graph.apply(op, graph.truth(x));
        } else if (arguments.length == 2 && op instanceof Operator) {
            return graph.apply(op == Operator.MIN ? MapOperation.MINIMUM : MapOperation.MAXIMUM, arguments);
        }
        return graph.apply(Objects.requireNonNull(op), arguments);
    }
}
