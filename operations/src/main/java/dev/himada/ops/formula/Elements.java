package dev.himada.ops.formula;

import dev.himada.internal.memory.Element;
import dev.himada.ops.language.Operator;
import dev.himada.ops.language.Step;
import dev.himada.ops.map.FormulaF32;
import dev.himada.ops.map.FormulaF64;
import dev.himada.ops.map.FormulaTableF32;
import dev.himada.ops.map.FormulaTableF64;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.math.MathConstants;

/** Computes one element at a time, with the bits of deterministic mode. It serves numbers, and the strips that a kernel cannot do. */
public final class Elements {
    /** Each is loaded when it is first needed. They have no state, so threads may race for them. */
    private static final FormulaF32[] FLOATS = new FormulaF32[MapOperation.values().length];

    private static final FormulaF64[] DOUBLES = new FormulaF64[FLOATS.length];

    private Elements() {}

    static double apply(Enum<?> op, Element element, double first, double second, double third) {
        double x = element.round(first);
        double y = element.round(second);
        if (op instanceof MapOperation map) {
            return map.takesAngles() && Math.abs(x) > angleLimit(element)
                    ? element.round(map.strictly(x))
                    : map(map, element, x, y);
        }
        return switch ((Operator) op) {
            case LESS -> x < y ? 1 : 0;
            case LESS_OR_EQUAL -> x <= y ? 1 : 0;
            case EQUAL -> x == y ? 1 : 0;
            case NOT_EQUAL -> x != y ? 1 : 0;
            case WHERE -> x != 0 ? second : third;
            case REMAINDER -> x % y;
            case ASSIGNED, COPY, SUM, MEAN, MIN, MAX, COUNT -> first;
            case CONSTANT, NAME, PLUS_PRODUCT, MINUS_PRODUCT, PRODUCT_MINUS ->
                throw new IllegalArgumentException(op.name());
        };
    }

    static double angleLimit(Element element) {
        return element == Element.F32 ? MathConstants.F32.ANGLE_LIMIT : MathConstants.F64.ANGLE_LIMIT;
    }

    private static double map(MapOperation op, Element element, double x, double y) {
        if (element == Element.F32) {
            if (FLOATS[op.ordinal()] == null) {
                FLOATS[op.ordinal()] = FormulaTableF32.of(op);
            }
            return FLOATS[op.ordinal()].apply((float) x, (float) y, 0, 0);
        } else if (DOUBLES[op.ordinal()] == null) {
            DOUBLES[op.ordinal()] = FormulaTableF64.of(op);
        }
        return DOUBLES[op.ordinal()].apply(x, y, 0, 0);
    }

    /** Does a step on the strip of {@code n} elements that starts at {@code first}: a remainder, large angles, or a mean that overflows. */
    public static void run(Step step, Frame frame, long first, int n) {
        for (int i = 0; i < n; i++) {
            double x = read(frame, step.x(), first, i);
            if (step.op() != Operator.MEAN) {
                double result = apply(step.op(), frame.element, x, read(frame, step.y(), first, i), 0);
                frame.element.set(frame.base(step.to()), frame.offset(step.to(), first) + i, result);
            } else if (Double.isNaN(x)) {
                frame.totals[step.to()] = x;
            } else {
                frame.results[step.to()].addLarge(x);
            }
        }
    }

    private static double read(Frame frame, int place, long first, int i) {
        return place < 0 ? frame.numbers[~place] : frame.element.get(frame.base(place), frame.offset(place, first) + i);
    }
}
