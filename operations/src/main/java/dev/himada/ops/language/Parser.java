package dev.himada.ops.language;

import dev.himada.internal.Spelling;
import dev.himada.ops.map.MapOperation;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parses a formula by precedence climbing. A name stands for its latest assignment, or else for what the user binds to it. */
final class Parser {
    static final int MOST_CHARACTERS = 16_384;
    static final int MOST_NESTING = 100;

    /** Each pass computes all that came before it again. */
    static final int MOST_PASSES = 32;

    /** Java's binary operators, from the loosest to the tightest. */
    private static final List<List<String>> LEVELS = List.of(
            List.of("||"),
            List.of("&&"),
            List.of("|"),
            List.of("^"),
            List.of("&"),
            List.of("==", "!="),
            List.of("<", ">", "<=", ">="),
            List.of("+", "-"),
            List.of("*", "/", "%"));

    private static final int RELATIONAL = 6;
    private static final List<String> ASSIGNMENTS = List.of("=", "+=", "-=", "*=", "/=", "%=");

    private final Lexer lexer;
    private final Graph graph = new Graph();
    private final Map<String, Variable> variables = new LinkedHashMap<>();
    private int nesting;

    private Parser(String text) {
        this.lexer = new Lexer(text);
    }

    static Script parse(String text) {
        if (text.length() > MOST_CHARACTERS) {
            throw new IllegalArgumentException(
                    "the formula has " + text.length() + " characters, but may have at most " + MOST_CHARACTERS);
        }
        Parser parser = new Parser(text);
        parser.statements();
        return new Script(text, parser.graph.nodes, parser.variables);
    }

    private void statements() {
        while (lexer.kind != Lexer.Kind.END || variables.isEmpty()) {
            if (lexer.is(";")) {
                lexer.next();
                continue;
            }
            assignment();
            if (!lexer.is(";") && !lexer.startsLine && lexer.kind != Lexer.Kind.END) {
                throw lexer.expected("an operator, ';' or a new line");
            }
        }
    }

    private void assignment() {
        if (lexer.kind != Lexer.Kind.NAME) {
            throw lexer.expected("an assignment such as 'y = a + b'");
        }
        int place = lexer.place;
        Variable target = variable(lexer.next());
        if (!ASSIGNMENTS.contains(lexer.token)) {
            throw lexer.expected("'=' after '" + target.name + "'");
        }
        String operator = lexer.next().replace("=", "");
        target.value = operator.isEmpty() ? expression() : graph.infix(operator, read(target, place), expression());
        target.assignedAt = place;
    }

    private Variable variable(String name) {
        Variable variable = variables.get(name);
        if (variable == null) {
            variable = new Variable(name, variables.size());
            variables.put(name, variable);
        }
        return variable;
    }

    private int read(Variable variable, int place) {
        if (variable.isAssigned()) {
            return graph.assigned(variable);
        } else if (!variable.isInput()) {
            variable.readAt = place;
        }
        return graph.leaf(Operator.NAME, variable.index);
    }

    private int expression() {
        enter();
        int value = binary(0);
        if (lexer.is("?")) {
            lexer.next();
            int chosen = expression();
            expect(":");
            value = graph.apply(Operator.WHERE, value, chosen, expression());
        }
        nesting--;
        return value;
    }

    private void enter() {
        if (nesting++ > MOST_NESTING) {
            throw lexer.error(lexer.place, "expressions may be nested at most " + MOST_NESTING + " deep");
        }
    }

    /** No statement starts with an operator, so one at the start of a line continues the line before. */
    private int binary(int loosest) {
        int left = unary();
        for (int level, before = -1; (level = level()) >= loosest; before = level) {
            int place = lexer.place;
            String symbol = lexer.next();
            if (level == RELATIONAL && before == RELATIONAL) {
                throw lexer.error(place, "comparisons cannot be chained: write a < b && b < c");
            }
            int right = binary(level + 1);
            if (symbol.equals("^") && !(graph.isCondition(left) && graph.isCondition(right))) {
                throw lexer.error(place, "'^' is the exclusive or of two conditions: for a power, write pow(a, b)");
            }
            left = graph.infix(symbol, left, right);
        }
        return left;
    }

    private int level() {
        if (lexer.is("**")) {
            throw lexer.error(lexer.place, "there is no operator '**': for a power, write pow(a, b)");
        }
        int level = LEVELS.size() - 1;
        while (level >= 0 && !LEVELS.get(level).contains(lexer.token)) {
            level--;
        }
        return level;
    }

    private int unary() {
        if (!lexer.is("-") && !lexer.is("+") && !lexer.is("!")) {
            return primary();
        }
        enter();
        String symbol = lexer.next();
        int operand = unary();
        nesting--;
        return symbol.equals("+")
                ? operand
                : symbol.equals("!") ? graph.not(operand) : graph.apply(MapOperation.NEGATE, operand);
    }

    private int primary() {
        int place = lexer.place;
        if (lexer.kind == Lexer.Kind.NUMBER) {
            int constant = graph.leaf(Operator.CONSTANT, lexer.number());
            lexer.next();
            return constant;
        } else if (lexer.kind == Lexer.Kind.NAME) {
            String name = lexer.next();
            return lexer.is("(") ? call(name, place) : read(variable(name), place);
        } else if (!lexer.is("(")) {
            throw lexer.expected("a number, a name or '('");
        }
        lexer.next();
        int inner = expression();
        expect(")");
        return inner;
    }

    private int call(String name, int place) {
        if (!Functions.names().contains(name)) {
            throw lexer.error(
                    place,
                    "there is no function '" + name + "'; the nearest are "
                            + Spelling.nearest(name, Functions.names()));
        }
        int[] arguments = {};
        do {
            lexer.next();
            arguments = Arrays.copyOf(arguments, arguments.length + 1);
            arguments[arguments.length - 1] = expression();
        } while (lexer.is(","));
        expect(")");
        List<Integer> arities = Functions.arities(name);
        if (!arities.contains(arguments.length)) {
            String wanted = arities.size() > 1
                    ? "1 or 2 arguments"
                    : arities.getFirst() == 1 ? "1 argument" : arities.getFirst() + " arguments";
            throw lexer.error(place, name + " takes " + wanted + ", but is given " + arguments.length);
        }
        int result = Functions.call(graph, name, arguments);
        if (graph.reductionDepth(result) > MOST_PASSES) {
            throw lexer.error(place, "at most " + MOST_PASSES + " reductions may each depend on the one before");
        }
        return result;
    }

    private void expect(String symbol) {
        if (!lexer.is(symbol)) {
            throw lexer.expected("'" + symbol + "'");
        }
        lexer.next();
    }
}
