package dev.himada.formula;

import dev.himada.internal.memory.Element;
import dev.himada.ops.map.MapOperation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** Draws a formula and its inputs, and works out its results statement by statement, as NumPy would, in intervals. */
final class RandomFormula {
    /** A side of 1 is broadcast. */
    record Value(String text, int rows, int cols, boolean number, List<Interval> elements) {
        Interval at(int row, int col) {
            return elements.get((rows == 1 ? 0 : row) * cols + (cols == 1 ? 0 : col));
        }
    }

    private static final List<MapOperation> MONOTONIC = List.of(
            MapOperation.TANH,
            MapOperation.ATAN,
            MapOperation.SIGMOID,
            MapOperation.ERF,
            MapOperation.NORMCDF,
            MapOperation.EXP,
            MapOperation.EXPM1,
            MapOperation.FLOOR,
            MapOperation.CEIL,
            MapOperation.RELU,
            MapOperation.NEGATE);

    final Map<String, Value> inputs = new LinkedHashMap<>();
    final Map<String, Value> assigned = new LinkedHashMap<>();
    final StringBuilder text = new StringBuilder();
    final int rows;
    final int cols;

    private final Random random;
    private final Element type;

    RandomFormula(Random random, Element type, int rows, int cols) {
        this.random = random;
        this.type = type;
        this.rows = rows;
        this.cols = cols;
        int names = 2 + random.nextInt(12);
        for (int statement = random.nextInt(5); statement >= 0; statement--) {
            Value value = expression(1 + random.nextInt(4), names);
            String name = "x" + random.nextInt(names);
            Value old = inputs.get(name);
            if (old == null
                    ? assigned.containsKey(name)
                    : old.rows < value.rows || old.cols < value.cols || (old.number && !value.number)) {
                name = "y" + statement;
            }
            text.append(name).append(" = ").append(value.text).append(random.nextBoolean() ? "\n" : "; ");
            // A name that is bound to an array is read back with that array's shape.
            Value spread = old == null || name.startsWith("y") ? value : zip("%s%s", value, old, (x, y) -> x);
            assigned.put(name, new Value(name, spread.rows, spread.cols, spread.number, spread.elements));
        }
    }

    private Value name(String name) {
        if (assigned.containsKey(name)) {
            return assigned.get(name);
        }
        return inputs.computeIfAbsent(name, absent -> {
            int kind = inputs.isEmpty() ? 9 : random.nextInt(10);
            int height = kind <= 2 && kind != 1 ? 1 : rows;
            int width = kind <= 1 ? 1 : cols;
            return new Value(
                    name,
                    height,
                    width,
                    kind == 0,
                    random.doubles((long) height * width, -2, 2)
                            .mapToObj(x -> Interval.of(type.round(x)))
                            .toList());
        });
    }

    private Value expression(int depth, int names) {
        if (depth == 0) {
            double constant = (1 + random.nextInt(30)) / 10.0;
            return random.nextInt(5) == 0
                    ? new Value(Double.toString(constant), 1, 1, true, List.of(Interval.of(type.round(constant))))
                    : name("x" + random.nextInt(names));
        }
        Value a = expression(depth - 1, names);
        int kind = random.nextInt(16);
        if (kind < 2) {
            MapOperation op = MONOTONIC.get(random.nextInt(MONOTONIC.size()));
            return zip(op.label() + "(%s)", a, a, (x, y) -> x.through(type, op, 0));
        } else if (kind == 2) {
            return zip("sin(%s)", a, a, (x, y) -> x.through(type, MapOperation.SIN, 1));
        } else if (kind == 3) {
            return reduction(a);
        }
        Value b = expression(random.nextInt(depth), names);
        Value left = random.nextBoolean() ? a : b;
        Value right = left.equals(a) ? b : a;
        return switch (kind) {
            case 4, 5 -> corners("(%s + %s)", left, right, (x, y) -> x + y);
            case 6, 7 -> corners("(%s - %s)", left, right, (x, y) -> x - y);
            case 8, 9, 10, 11 -> corners("(%s * %s)", left, right, (x, y) -> x * y);
            case 12 ->
                zip(
                        "(%s / %s)",
                        left, right, (x, y) -> y.contains(0) ? Interval.UNKNOWN : x.corners(type, y, (p, q) -> p / q));
            case 13 ->
                random.nextBoolean()
                        ? corners("min(%s, %s)", left, right, Math::min)
                        : corners("max(%s, %s)", left, right, Math::max);
            case 14 -> corners("(%s >= %s)", left, right, (x, y) -> x >= y ? 1 : 0);
            default ->
                where(
                        corners("%s < %s", left, right, (x, y) -> x < y ? 1 : 0),
                        expression(1, names),
                        expression(0, names));
        };
    }

    private Value corners(String pattern, Value a, Value b, DoubleBinaryOperator op) {
        return zip(pattern, a, b, (x, y) -> x.corners(type, y, op));
    }

    private static Value zip(String pattern, Value a, Value b, BinaryOperator<Interval> op) {
        int width = Math.max(a.cols, b.cols);
        int height = Math.max(a.rows, b.rows);
        List<Interval> elements = IntStream.range(0, height * width)
                .mapToObj(i -> op.apply(a.at(i / width, i % width), b.at(i / width, i % width)))
                .toList();
        return new Value(pattern.formatted(a.text, b.text), height, width, a.number && b.number, elements);
    }

    private static Value where(Value condition, Value yes, Value no) {
        Value shape = zip("where(%s, %s)", condition, zip("%s, %s", yes, no, (x, y) -> x), (x, y) -> x);
        List<Interval> elements = new ArrayList<>();
        for (int row = 0; row < shape.rows; row++) {
            for (int col = 0; col < shape.cols; col++) {
                elements.add(condition.at(row, col).where(yes.at(row, col), no.at(row, col)));
            }
        }
        return new Value(shape.text, shape.rows, shape.cols, shape.number, elements);
    }

    private Value reduction(Value a) {
        String name = List.of("sum", "mean", "min", "max").get(random.nextInt(4));
        Interval result = switch (name) {
            case "sum" -> Interval.sum(type, a.elements, 1);
            case "mean" -> Interval.sum(type, a.elements, a.elements.size());
            default ->
                a.elements.stream()
                        .reduce((x, y) -> x.corners(type, y, name.equals("min") ? Math::min : Math::max))
                        .orElseThrow();
        };
        return new Value(name + "(" + a.text + ")", 1, 1, true, List.of(result));
    }
}
