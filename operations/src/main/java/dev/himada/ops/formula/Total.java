package dev.himada.ops.formula;

import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.memory.Element;
import dev.himada.ops.language.Operator;
import dev.himada.ops.language.Pass;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A reduction over the results of pieces or of parts. A sum is compensated, so that its error does not grow with their number. */
final class Total {
    /** No number of sums up to this can overflow. {@code formula.c} has the same limit. */
    static final double LARGE = 0x1p960;

    private static final double SCALE = 0x1p64;

    private final Enum<?> op;
    final double identity;

    /** For a mean, the terms of the strips whose sums are too large, each divided by {@link #SCALE}. */
    private final @Nullable Total large;

    private double value;
    private double lost;

    private Total(Enum<?> op) {
        this.op = op;
        this.large = op == Operator.MEAN ? new Total(Operator.SUM) : null;
        this.identity =
                op == Operator.MIN ? Double.POSITIVE_INFINITY : op == Operator.MAX ? Double.NEGATIVE_INFINITY : 0;
    }

    /** Returns one for each reduction of a pass. */
    static Total[] of(FormulaCall call, Pass pass) {
        Total[] totals = new Total[pass.reductions.length];
        for (int r = 0; r < totals.length; r++) {
            totals[r] =
                    new Total(call.program.script.nodes.get(pass.reductions[r]).op());
        }
        return totals;
    }

    void clear() {
        value = identity;
        lost = 0;
        if (large != null) {
            large.clear();
        }
    }

    void addLarge(double term) {
        Objects.requireNonNull(large).add(term / SCALE);
    }

    void add(Total part) {
        add(part.result());
        if (large != null && part.large != null) {
            large.add(part.large.result());
        }
    }

    /** Returns the result of the reduction of this many elements. */
    double finish(Element element, long items) {
        if (large == null) {
            return op == Operator.COUNT ? result() : element.round(result());
        }
        double most = Double.isFinite(large.result()) ? element.precision().maxValue() : Double.POSITIVE_INFINITY;
        return element.round(Math.clamp(result() / items + large.result() / items * SCALE, -most, most));
    }

    void add(double term) {
        if (op == Operator.MIN || op == Operator.MAX) {
            value = op == Operator.MIN ? Math.min(value, term) : Math.max(value, term);
        } else {
            lost += PreciseSum.sumError(value, term, value + term);
            value += term;
        }
    }

    /** What is lost beside an infinity is NaN, and adding a zero could change the sign of another. */
    private double result() {
        return Math.abs(lost) > 0 ? value + lost : value;
    }
}
