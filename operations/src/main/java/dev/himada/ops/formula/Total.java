package dev.himada.ops.formula;

import dev.himada.internal.check.PreciseSum;
import dev.himada.ops.language.Operator;
import dev.himada.ops.language.Pass;

/** A reduction over the results of pieces or of parts. A sum is compensated, so that its error does not grow with their number. */
final class Total {
    final Enum<?> op;
    final double identity;

    private double value;
    private double lost;

    private Total(Enum<?> op) {
        this.op = op;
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
    double result() {
        return Math.abs(lost) > 0 ? value + lost : value;
    }
}
