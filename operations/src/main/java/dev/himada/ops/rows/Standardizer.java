package dev.himada.ops.rows;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Precision;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.math.MathConstants;
import dev.himada.ops.reduce.Reduction;

/**
 * Layer norm or RMS norm of one row, before its gain and shift. An ordinary row takes one pass for each sum. More passes
 * follow only if those sums show that the row's squares left the type's range, or that its mean was rounded by too much
 * for its small spread. {@code norms.c} does the same.
 */
final class Standardizer implements ComposedRows.Row {
    /** A mean within this many deviations of zero is rounded by too little to matter. */
    private static final int FAR_DEVIATIONS = 8;

    /** A further mean is corrected if it is off by more than this many epsilons of the deviation. */
    private static final int TOLERATED_EPSILONS = 256;

    /** The passes that it takes to rescale a row of any magnitude and correct its mean. Only rows that give NaN use them all. */
    private static final int MOST_REPAIRS = 8;

    private final boolean centred;
    private final Reduction<Object> sum;
    private final Reduction<Object> dot;
    private final Elementwise<Object> shift;
    private final Elementwise<Object> scale;
    private final double minNormal;
    private final double tolerance;
    private final double step;

    /** Subtracting a mean below this from a finite element cannot overflow. */
    private final double greatestMean;

    /** A subnormal mean has lost digits. This factor makes the mean of any row normal, unless it is zero. */
    private final double lift;

    Standardizer(
            Element element,
            boolean centred,
            Reduction<Object> sum,
            Reduction<Object> dot,
            Elementwise<Object> shift,
            Elementwise<Object> scale) {
        Precision precision = element.precision();
        this.centred = centred;
        this.sum = sum;
        this.dot = dot;
        this.shift = shift;
        this.scale = scale;
        this.minNormal = precision.minNormal();
        this.tolerance = TOLERATED_EPSILONS * precision.epsilon();
        this.step = precision.maxValue() <= Float.MAX_VALUE
                ? MathConstants.F32.VARIANCE_STEP
                : MathConstants.F64.VARIANCE_STEP;
        this.greatestMean = precision.maxValue() * precision.epsilon() / 4;
        this.lift = 0x1p31 / precision.epsilon();
    }

    @Override
    public void apply(Object in, long from, Object out, long to, long n, double epsilon) {
        if (!centred) {
            divideByDeviation(in, from, out, to, n, epsilon, 0);
            return;
        }
        double total = sum.reduce(in, from, in, from, n);
        double mean = total / (double) n;
        boolean tiny = total != 0 && Math.abs(mean) < minNormal && dot.reduce(in, from, in, from, n) < 1;
        if (Math.abs(mean) < greatestMean && !tiny) {
            shift.map(in, from, in, from, out, to, n, -mean, 0);
            divideByDeviation(out, to, out, to, n, epsilon, Math.abs(mean) + minNormal);
            return;
        }
        double factor = tiny ? lift : 1 / (step * step);
        scale.map(in, from, in, from, out, to, n, factor, 0);
        mean = mean(out, to, n);
        shift.map(out, to, out, to, out, to, n, -mean, 0);
        divideByDeviation(out, to, out, to, n, scaledEpsilon(epsilon, factor), Math.abs(mean));
    }

    private double mean(Object row, long at, long n) {
        return sum.reduce(row, at, row, at, n) / (double) n;
    }

    /** Finishes a row. The rounding error of its mean is in proportion to {@code meanSize}, which is 0 for an RMS norm. */
    private void divideByDeviation(Object in, long from, Object out, long to, long n, double epsilon, double meanSize) {
        Object row = in;
        long at = from;
        double added = epsilon;
        double far = meanSize / FAR_DEVIATIONS;
        double squares = dot.reduce(row, at, row, at, n) / (double) n;
        for (int repair = 0; repair < MOST_REPAIRS; repair++) {
            double spread = Math.max(squares, minNormal);
            if (squares + added < minNormal || squares + added == Double.POSITIVE_INFINITY) {
                double factor = squares + added < minNormal ? step : 1 / step;
                scale.map(row, at, row, at, out, to, n, factor, 0);
                added = scaledEpsilon(added, factor);
                far *= factor;
            } else {
                double error = far * far > spread ? mean(row, at, n) : 0;
                if (error == 0 || !(Math.abs(error) > tolerance * Math.sqrt(spread))) {
                    break;
                }
                shift.map(row, at, row, at, out, to, n, -error, 0);
                far = Math.abs(error) / FAR_DEVIATIONS;
            }
            row = out;
            at = to;
            squares = dot.reduce(row, at, row, at, n) / (double) n;
        }
        scale.map(row, at, row, at, out, to, n, 1 / Math.sqrt(squares + added), 0);
    }

    /** An epsilon must not vanish, because it keeps a constant row from becoming 0 / 0. */
    private static double scaledEpsilon(double epsilon, double factor) {
        return epsilon == 0 ? 0 : Math.max(epsilon * factor * factor, Double.MIN_VALUE);
    }
}
