package dev.himada.analysis.view;

import dev.himada.ops.map.MapOperation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Writes the formula for a chain of calls. A trace has no operands, so each call is taken to work on the result of the one before. */
final class ChainFormula {
    /** In a template, @ is the array so far, # is a new array and $ is a new number. */
    private static final Map<String, String> OPERATORS = Map.of(
            "add", "(@ + #)",
            "subtract", "(@ - #)",
            "multiply", "(@ * #)",
            "divide", "(@ / #)",
            "scale", "(@ * $)",
            "axpy", "($ * @ + #)",
            "clamp", "clamp(@, $, $)");

    private static final Map<String, String> REDUCTIONS = Map.of(
            "sum", "sum(@)",
            "mean", "mean(@)",
            "min", "min(@)",
            "max", "max(@)",
            "dot", "sum(@ * #)",
            "norm", "sqrt(sum(pow(@, 2)))",
            "squared-distance", "sum(pow(@ - #, 2))");

    private final StringJoiner statements = new StringJoiner("; ");
    private String value = "x";
    private int arrays;
    private int numbers;
    private int results;

    private ChainFormula() {}

    static boolean takes(String operation) {
        return REDUCTIONS.containsKey(operation) || elementwise(operation).isPresent();
    }

    private static Optional<String> elementwise(String operation) {
        String plain = operation.replace("broadcast-", "");
        return MapOperation.named(plain).map(op -> OPERATORS.getOrDefault(plain, plain + "(@)"));
    }

    /** Returns the text for operations that it {@linkplain #takes takes}. */
    static String of(List<String> operations) {
        ChainFormula chain = new ChainFormula();
        for (String operation : operations) {
            String reduction = REDUCTIONS.get(operation);
            if (reduction == null) {
                chain.value = chain.fill(elementwise(operation).orElseThrow());
            } else {
                chain.assign();
                chain.statements.add("s" + ++chain.results + " = " + chain.fill(reduction));
            }
        }
        chain.assign();
        return chain.statements.toString();
    }

    private void assign() {
        if (value.length() > 1) {
            statements.add("y = " + bare());
            value = "y";
        }
    }

    private String bare() {
        return value.startsWith("(") ? value.substring(1, value.length() - 1) : value;
    }

    private String fill(String template) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < template.length(); i++) {
            char c = template.charAt(i);
            text.append(
                    switch (c) {
                        case '@' -> template.startsWith("(") ? value : bare();
                        case '#' -> "a" + ++arrays;
                        case '$' -> "k" + ++numbers;
                        default -> String.valueOf(c);
                    });
        }
        return text.toString();
    }
}
