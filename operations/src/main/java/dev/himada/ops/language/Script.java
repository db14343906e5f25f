package dev.himada.ops.language;

import dev.himada.internal.Spelling;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed formula. Any thread may use it. */
public final class Script {
    public final String text;
    public final List<Node> nodes;

    /** In the order in which they first appear. */
    public final List<Variable> variables;

    private final Map<String, Variable> byName;
    private volatile @Nullable Program latest;

    Script(String text, List<Node> nodes, Map<String, Variable> variables) {
        this.text = text;
        this.nodes = List.copyOf(nodes);
        this.variables = List.copyOf(variables.values());
        this.byName = variables;
    }

    /**
     * Parses a formula.
     *
     * @throws IllegalArgumentException with the place and the cause, if the text is not one
     */
    public static Script parse(String text) {
        return Parser.parse(text);
    }

    public Variable variable(String name) {
        Variable variable = byName.get(name);
        if (variable == null) {
            throw new IllegalArgumentException("the formula has no name '" + name + "'; the nearest are "
                    + Spelling.nearest(name, byName.keySet()));
        }
        return variable;
    }

    /** Returns the variables that are assigned, in the order of their last assignments. There is at least one. */
    public List<Variable> assigned() {
        return variables.stream()
                .filter(Variable::isAssigned)
                .sorted(Comparator.comparingInt(variable -> variable.assignedAt))
                .toList();
    }

    /** Returns the program for variables that have these {@linkplain Extent extents}. */
    public Program compile(int[] extents) {
        Program program = latest;
        if (program == null || !program.isFor(extents)) {
            program = new Compiler(this, extents.clone()).compile();
            latest = program;
        }
        return program;
    }

    /** Returns the exception for a problem with a variable, which gives the place where that is read or else assigned. */
    public IllegalArgumentException error(Variable variable, String cause) {
        return Lexer.error(text, variable.isInput() ? variable.readAt : variable.assignedAt, cause);
    }
}
