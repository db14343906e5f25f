import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The Vector API statements that compute one operation. Every formula that it calls is inlined, because C2 boxes a
 * vector that crosses a call which it does not inline itself.
 */
final class VectorBody {
    /**
     * Java code for a value.
     *
     * @param vector whether it is a variable that holds a vector, rather than a scalar that is the same in every lane
     * @param bits whether it holds integers
     */
    private record Value(String code, boolean vector, boolean bits) {
        static Value scalar(String code) {
            return new Value(code, false, false);
        }
    }

    private static final Map<String, String> METHODS = Map.of(
            "+",
            "add",
            "-",
            "sub",
            "*",
            "mul",
            "/",
            "div",
            "&",
            "and",
            "|",
            "or",
            "Math.max",
            "max",
            "Math.min",
            "min");

    private static final int MOST_VARIABLES = 100;

    private final Sources sources;
    private final StringBuilder beforeLoop = new StringBuilder();
    private final StringBuilder inLoop = new StringBuilder();
    private final Map<String, String> broadcasts = new HashMap<>();
    private int variables;

    VectorBody(Sources sources, Sources.Operation operation) {
        this.sources = sources;
        Map<String, Value> operands = new HashMap<>(Map.of("p", Value.scalar("p"), "q", Value.scalar("q")));
        operands.put("x", numbers("EXACT.cast(FloatVector.fromArray(SPECIES, a, aAt + i))"));
        if (operation.binary()) {
            operands.put("y", numbers("EXACT.cast(FloatVector.fromArray(SPECIES, b, bAt + i))"));
        }
        Value result = inline(sources.inexact(operation), operands);
        inLoop.append(vector(result)).append(".intoArray(out, to + i);\n");
    }

    /** C2 stops inlining in a longer loop, and its boxed vectors are then far slower than scalar code. */
    boolean fitsOneCompilation() {
        return variables <= MOST_VARIABLES;
    }

    String beforeLoop() {
        return beforeLoop.toString();
    }

    String inLoop() {
        return inLoop.toString();
    }

    private Value inline(Formula formula, Map<String, Value> scope) {
        for (Formula.Local local : formula.locals()) {
            scope.put(local.name(), evaluate(local.value(), scope));
        }
        return evaluate(formula.result(), scope);
    }

    private Value evaluate(Expression expression, Map<String, Value> scope) {
        return switch (expression) {
            case Expression.Literal literal -> Value.scalar(literal.text());
            case Expression.NamedConstant named -> Value.scalar("F32." + named.name());
            case Expression.Variable variable -> scope.get(variable.name());
            case Expression.Primitive primitive -> {
                List<Value> arguments = primitive.arguments().stream()
                        .map(argument -> evaluate(argument, scope))
                        .toList();
                yield arguments.stream().anyMatch(Value::vector)
                        ? onVectors(primitive.name(), arguments)
                        : onScalars(primitive.name(), arguments);
            }
            case Expression.Call call -> {
                Formula callee = sources.formula(call.name());
                Map<String, Value> parameters = new HashMap<>();
                for (int i = 0; i < call.arguments().size(); i++) {
                    parameters.put(
                            callee.parameters().get(i),
                            evaluate(call.arguments().get(i), scope));
                }
                yield inline(callee, parameters);
            }
        };
    }

    private static Value onScalars(String name, List<Value> arguments) {
        boolean operator = !Character.isLetter(name.charAt(0));
        if (name.equals("bits")) {
            return new Value("bits(" + arguments.getFirst().code + ")", false, true);
        }
        String list =
                arguments.stream().map(Value::code).collect(Collectors.joining(operator ? " " + name + " " : ", "));
        String function =
                operator ? "" : name.equals("neg") ? "-" : name.equals("Math.sqrt") ? "(float) " + name : name;
        return Value.scalar(function + "(" + list + ")");
    }

    private Value onVectors(String name, List<Value> arguments) {
        Value first = arguments.getFirst();
        Value last = arguments.getLast();
        return switch (name) {
            case "neg" -> numbers(first.code + ".neg()");
            case "Math.abs" -> numbers(first.code + ".abs()");
            case "Math.sqrt" -> numbers(first.code + ".sqrt()");
            case "bits" -> bits(first.code + ".reinterpretAsInts()");
            case "fromBits" -> numbers("EXACT.cast(" + first.code + ".reinterpretAsFloats())");
            case "<<" -> bits(first.code + ".lanewise(VectorOperators.LSHL, " + last.code + ")");
            case ">>>" -> bits(first.code + ".lanewise(VectorOperators.LSHR, " + last.code + ")");
            case "multiplyAdd" -> onVectors("+", List.of(product(first, arguments.get(1)), last));
            case "polynomial" -> polynomial(first.code, last.code);
            case "atMost" ->
                numbers("BLENDS ? %1$s.blend(%2$s, %2$s.lt(%1$s)) : %1$s.min(%2$s)"
                        .formatted(vector(first), vector(last)));
            case "atLeast" ->
                numbers("BLENDS ? %1$s.blend(%2$s, %1$s.lt(%2$s)) : %1$s.max(%2$s)"
                        .formatted(vector(first), vector(last)));
            case "ifNegative" -> ifNegative(vector(first), vector(arguments.get(1)), vector(last));
            case "ifBelow" -> ifBelow(vector(first), vector(arguments.get(1)), vector(arguments.get(2)), vector(last));
            default -> {
                boolean swap = !first.vector && !name.equals("-") && !name.equals("/");
                String code =
                        vector(swap ? last : first) + "." + METHODS.get(name) + "(" + (swap ? first : last).code + ")";
                yield first.bits || last.bits ? bits(code) : numbers(code);
            }
        };
    }

    private Value product(Value a, Value b) {
        return a.vector || b.vector ? onVectors("*", List.of(a, b)) : onScalars("*", List.of(a, b));
    }

    /** A loop over the coefficients keeps the method small enough for C2, and serves both element types. */
    private Value polynomial(String terms, String x) {
        Value sum = numbers("%s.mul(%s[0])".formatted(x, terms));
        inLoop.append("""
                for (int t = 1; t < %1$s.length - 1; t++) {
                    %2$s = EXACT.cast(%2$s).add(%1$s[t]).mul(%3$s);
                }
                """.formatted(terms, sum.code, x));
        return numbers("EXACT.cast(%2$s).add(%1$s[%1$s.length - 1])".formatted(terms, sum.code));
    }

    /** Without masks, the sign bit of the test is spread over its lane and selects bit by bit. */
    private Value ifNegative(String test, String negative, String otherwise) {
        return numbers("""
                BLENDS ? %3$s.blend(%2$s, %1$s.lt(%4$s)) : EXACT.cast(%3$s.reinterpretAsInts()
                        .bitwiseBlend(%2$s.reinterpretAsInts(), %1$s.reinterpretAsInts().lanewise(VectorOperators.ASHR, Float.SIZE - 1))
                        .reinterpretAsFloats())""".formatted(test, negative, otherwise, vector(Value.scalar("0"))));
    }

    /** Without masks, the sign of the difference selects, unless the bits of its magnitude are above those of infinity. */
    private Value ifBelow(String x, String limit, String below, String otherwise) {
        return numbers("""
                BLENDS ? %4$s.blend(%3$s, %1$s.lt(%2$s)) : EXACT.cast(%4$s.reinterpretAsInts()
                        .bitwiseBlend(%3$s.reinterpretAsInts(), %1$s.sub(%2$s).reinterpretAsInts()
                                .and(%1$s.abs().reinterpretAsInts().sub(F32.bits(F32.PLUS_INFINITY) + 1))
                                .lanewise(VectorOperators.ASHR, Float.SIZE - 1))
                        .reinterpretAsFloats())""".formatted(x, limit, below, otherwise));
    }

    /** Returns a variable that holds the value as a vector. A scalar is broadcast once, before the loop. */
    private String vector(Value value) {
        return value.vector
                ? value.code
                : broadcasts.computeIfAbsent(value.code, code -> {
                    String name = "c" + variables++;
                    beforeLoop.append("FloatVector %s = EXACT.cast(FloatVector.broadcast(SPECIES, (float) %s));\n"
                            .formatted(name, code));
                    return name;
                });
    }

    private Value numbers(String code) {
        return declare("FloatVector", code, false);
    }

    private Value bits(String code) {
        return declare("var", code, true);
    }

    private Value declare(String type, String code, boolean bits) {
        String name = "v" + variables++;
        inLoop.append(type + " " + name + " = " + code + ";\n");
        return new Value(name, true, bits);
    }
}
