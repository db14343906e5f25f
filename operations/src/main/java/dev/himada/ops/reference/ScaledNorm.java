package dev.himada.ops.reference;

import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Precision;

/**
 * The L2 norm of a row, as root·2<sup>exponent</sup>, so that it cannot overflow or underflow.
 *
 * @param exact whether the sum of squares is the same in any order
 */
public record ScaledNorm(Precision precision, double root, int exponent, boolean exact) {
    /** The error allowed in the root of an exact sum, so that a lost term shows. */
    private static final int EXACT_EPSILONS = 4;

    /** Within this many binades of 1, no kernel has a reason to rescale. */
    private static final int ORDINARY = 20;

    public static ScaledNorm of(Element element, Operand a, long row) {
        Precision precision = element.precision();
        double peak = ReferenceSums.peak(a, row);
        if (peak == 0 || !Double.isFinite(peak)) {
            return new ScaledNorm(precision, peak, 0, true);
        }
        int exponent = Math.getExponent(peak);
        double factor = Math.scalb(1.0, -exponent);
        Expected sum = ReferenceSums.squares(element, a, row, x -> x * factor).within(ReferenceSums.EPSILONS);
        return new ScaledNorm(
                precision, Math.sqrt(sum.value()), exponent, sum.exact() && Math.abs(exponent) < ORDINARY);
    }

    public double value() {
        return Math.scalb(root, exponent);
    }

    /** Returns whether the row is all zeros, or holds a NaN or an infinity. */
    public boolean degenerate() {
        return root == 0 || !Double.isFinite(root);
    }

    /** Returns whether a plain sum of the squares would neither overflow nor underflow. */
    public boolean squareIsNormal() {
        double square = value() * value();
        return square >= precision.minNormal() && square <= precision.maxValue() / 2;
    }

    public Expected expected() {
        if (degenerate()) {
            return Expected.exactly(root);
        }
        double relative = (exact ? EXACT_EPSILONS : ReferenceSums.EPSILONS) * precision.epsilon();
        if (Math.scalb(root * (1 - relative), exponent) > precision.maxValue()) {
            return Expected.exactly(Double.POSITIVE_INFINITY);
        }
        if (Math.scalb(root * (1 + relative), exponent) > precision.maxValue()) {
            return Expected.ANYTHING;
        }
        return Expected.near(value(), relative * value() + precision.minValue());
    }
}
