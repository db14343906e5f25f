package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.check.Expected;
import dev.himada.spi.check.Operand;
import dev.himada.spi.check.Precision;

/**
 * The L2 norm of a row, as root·2<sup>exponent</sup>, so that it cannot overflow or underflow.
 *
 * @param exact whether the sum of squares is the same in any order
 */
record Length(Precision precision, double root, int exponent, boolean exact) {
    /** The error allowed in the root of an exact sum, so that a lost term shows. */
    private static final int EXACT_EPSILONS = 4;

    /** Within this many binades of 1, no kernel has a reason to rescale. */
    private static final int ORDINARY = 20;

    static Length of(Element element, Operand a, long row) {
        Precision precision = Precision.of(element);
        double peak = Sums.peak(a, row);
        if (peak == 0 || !Double.isFinite(peak)) {
            return new Length(precision, peak, 0, true);
        }
        int exponent = Math.getExponent(peak);
        double factor = Math.scalb(1.0, -exponent);
        Expected sum = Sums.squares(element, a, row, x -> x * factor).within(Sums.EPSILONS);
        return new Length(precision, Math.sqrt(sum.value()), exponent, sum.exact() && Math.abs(exponent) < ORDINARY);
    }

    double value() {
        return Math.scalb(root, exponent);
    }

    /** Returns whether the row is all zeros, or holds a NaN or an infinity. */
    boolean degenerate() {
        return root == 0 || !Double.isFinite(root);
    }

    boolean squareIsNormal() {
        double square = value() * value();
        return square >= precision.minNormal() && square <= precision.maxValue() / 2;
    }

    Expected expected() {
        if (degenerate()) {
            return Expected.exactly(root);
        }
        double relative = (exact ? EXACT_EPSILONS : Sums.EPSILONS) * precision.epsilon();
        if (Math.scalb(root * (1 - relative), exponent) > precision.maxValue()) {
            return Expected.exactly(Double.POSITIVE_INFINITY);
        }
        if (Math.scalb(root * (1 + relative), exponent) > precision.maxValue()) {
            return Expected.ANYTHING;
        }
        return Expected.near(value(), relative * value() + precision.minValue());
    }
}
