package dev.himada.cli.run;

import dev.himada.ops.language.Node;
import dev.himada.ops.language.Operator;
import dev.himada.ops.language.Script;
import dev.himada.ops.language.Variable;
import dev.himada.tools.terminal.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Works out the shape of each value of a formula from those of its files. The engine sees an array as rows along its last side, so the
 * sides before that must be the same in all files that have more than one row.
 */
final class EvalShapes {
    private final Map<Variable, Input> files;
    private final List<List<Integer>> byNode = new ArrayList<>();

    EvalShapes(Script script, Map<Variable, Input> files) {
        this.files = files;
        List<Input> tall =
                files.values().stream().filter(input -> rows(of(input)) != 1).toList();
        for (Input input : tall) {
            if (!leading(of(input)).equals(leading(of(tall.getFirst())))) {
                throw CommandException.badInput(
                        "mismatched shapes: " + tall.getFirst() + " and " + input + " differ before their last side");
            }
        }
        for (Node node : script.nodes) {
            Input file = node.op() == Operator.NAME || node.op() == Operator.ASSIGNED
                    ? files.get(script.variables.get(node.name()))
                    : null;
            List<Integer> shape = file == null ? List.of() : of(file);
            for (int argument : Operator.isReduction(node.op()) ? new int[0] : node.arguments()) {
                shape = broadcast(shape, byNode.get(argument));
            }
            byNode.add(shape);
        }
    }

    /** In text, one row or column is a vector, unless there is a matrix for it to be broadcast over. */
    List<Integer> of(Input input) {
        return files.values().stream().anyMatch(other -> other.shape().size() > 1) ? input.layout() : input.shape();
    }

    /** Returns the shape of what is assigned to a variable. A number has no sides. */
    List<Integer> ofValue(Variable variable) {
        return byNode.get(variable.value());
    }

    private static List<Integer> leading(List<Integer> shape) {
        return shape.subList(0, Math.max(0, shape.size() - 1));
    }

    static int rows(List<Integer> shape) {
        return leading(shape).stream().reduce(1, (a, b) -> a * b);
    }

    /** Sides that do not agree are left for the engine to report, with their place in the formula. */
    private static List<Integer> broadcast(List<Integer> a, List<Integer> b) {
        if (a.isEmpty() || b.isEmpty()) {
            return a.isEmpty() ? b : a;
        }
        List<Integer> shape = new ArrayList<>(leading(rows(b) != 1 || (rows(a) == 1 && b.size() > a.size()) ? b : a));
        shape.add(a.getLast() == 1 ? b.getLast() : a.getLast());
        return shape;
    }
}
