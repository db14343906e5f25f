package dev.himada.formula;

import dev.himada.internal.check.Expected;
import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.memory.Element;
import dev.himada.ops.map.MapOperation;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** All the results that a formula may give if each operation keeps its bound. Exact operations on points give points. */
record Interval(double low, double high) {
    static final Interval UNKNOWN = new Interval(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

    static Interval of(double... values) {
        double low = values[0];
        double high = low;
        for (double value : values) {
            low = Math.min(low, value);
            high = Math.max(high, value);
        }
        return Double.isFinite(low) && Double.isFinite(high) ? new Interval(low, high) : UNKNOWN;
    }

    boolean known() {
        return Double.isFinite(low);
    }

    boolean contains(double value) {
        return !known() || (low <= value && value <= high);
    }

    /** Applies an operation that is monotonic in each operand, and is rounded once. */
    Interval corners(Element type, Interval other, DoubleBinaryOperator op) {
        return known() && other.known()
                ? of(
                        type.round(op.applyAsDouble(low, other.low)),
                        type.round(op.applyAsDouble(low, other.high)),
                        type.round(op.applyAsDouble(high, other.low)),
                        type.round(op.applyAsDouble(high, other.high)))
                : UNKNOWN;
    }

    /** Applies a function that is monotonic, or whose slope is at most {@code slope}. Its reference has more precision than a double. */
    Interval through(Element type, MapOperation op, double slope) {
        if (!known()) {
            return UNKNOWN;
        }
        Expected a = op.expected(type, low, 0, 0, 0);
        Expected b = op.expected(type, high, 0, 0, 0);
        double error = Math.max(0, Math.max(a.error(), b.error())) + slope * (high - low);
        Interval hull = of(a.value(), b.value());
        return of(type.round(hull.low - error), type.round(hull.high + error));
    }

    Interval where(Interval yes, Interval no) {
        return !known() ? UNKNOWN : !contains(0) ? yes : low == high ? no : of(yes.low, yes.high, no.low, no.high);
    }

    static Interval sum(Element type, List<Interval> terms, double divisor) {
        PreciseSum lows = new PreciseSum(type);
        PreciseSum highs = new PreciseSum(type);
        for (Interval term : terms) {
            lows.add(term.low, 1, 1);
            highs.add(term.high, 1, 1);
        }
        double error =
                Math.max(0, Math.max(lows.within(128).error(), highs.within(128).error()));
        return of(type.round((lows.value() - error) / divisor), type.round((highs.value() + error) / divisor));
    }
}
