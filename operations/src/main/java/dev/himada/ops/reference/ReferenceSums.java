package dev.himada.ops.reference;

import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.memory.Element;
import java.util.function.DoubleUnaryOperator;

/** The references that are sums along rows of operands. */
public final class ReferenceSums {
    /** The error allowed in a sum, in units of ε·Σ|term|. */
    public static final int EPSILONS = 128;

    private static final int COSINE_EPSILONS = 512;

    /** What is left of that when all three sums are exact, so that a lost term shows. */
    private static final int EXACT_COSINE_EPSILONS = 8;

    private ReferenceSums() {}

    public static PreciseSum sum(Element element, Operand a, long row, DoubleUnaryOperator term) {
        PreciseSum sum = new PreciseSum(element);
        for (long p = 0, n = a.distinctCols(); p < n; p++) {
            sum.add(term.applyAsDouble(a.initial(row, p)), 1, a.repeats(p));
        }
        return sum;
    }

    public static PreciseSum squares(Element element, Operand a, long row, DoubleUnaryOperator root) {
        PreciseSum sum = new PreciseSum(element);
        for (long p = 0, n = a.distinctCols(); p < n; p++) {
            double x = root.applyAsDouble(a.initial(row, p));
            sum.add(x, x, a.repeats(p));
        }
        return sum;
    }

    /** Returns the greatest magnitude in a row, or NaN if it holds one. */
    public static double peak(Operand a, long row) {
        double peak = 0;
        for (long p = 0, n = a.distinctCols(); p < n; p++) {
            peak = Math.max(peak, Math.abs(a.initial(row, p)));
        }
        return peak;
    }

    /** Returns row i of a times row j of b. */
    public static PreciseSum dot(Element element, Operand a, long i, Operand b, long j) {
        PreciseSum sum = new PreciseSum(element);
        for (long p = 0, n = a.distinctCols(); p < n; p++) {
            sum.add(a.initial(i, p), b.initial(j, p), a.repeats(p));
        }
        return sum;
    }

    public static PreciseSum squaredDistance(Element element, Operand a, long i, Operand b, long j) {
        PreciseSum sum = new PreciseSum(element);
        for (long p = 0, n = a.distinctCols(); p < n; p++) {
            double difference = a.initial(i, p) - b.initial(j, p);
            sum.add(difference, difference, a.repeats(p));
        }
        return sum;
    }

    public static Expected cosine(
            Element element, Operand a, long i, ScaledNorm aLength, Operand b, long j, ScaledNorm bLength) {
        if (aLength.degenerate() || bLength.degenerate()) {
            return Expected.exactly(Double.NaN);
        }
        double aFactor = Math.scalb(1.0, -aLength.exponent());
        double bFactor = Math.scalb(1.0, -bLength.exponent());
        PreciseSum products = new PreciseSum(element);
        for (long p = 0, n = a.distinctCols(); p < n; p++) {
            products.add(a.initial(i, p) * aFactor, b.initial(j, p) * bFactor, a.repeats(p));
        }
        Expected dot = products.within(EPSILONS);
        boolean exact = dot.exact() && aLength.exact() && bLength.exact();
        double error = (exact ? EXACT_COSINE_EPSILONS : COSINE_EPSILONS)
                * element.precision().epsilon();
        double value = dot.value() / (aLength.root() * bLength.root());
        if (Math.abs(value) + error < 1) {
            return Expected.near(value, error);
        }
        double middle = (Math.abs(value) - error + 1) / 2;
        return Expected.near(Math.copySign(middle, value), 1 - middle);
    }
}
