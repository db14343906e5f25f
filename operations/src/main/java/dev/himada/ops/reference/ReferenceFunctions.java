package dev.himada.ops.reference;

import dev.himada.api.Activation;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Precision;

/** The references for exp, log, sigmoid and tanh, good to a tenth of an ulp of a double, and for the activations. */
public final class ReferenceFunctions {
    private static final int ULPS = 4;
    private static final int TAIL_ULPS = 16;

    /** The high part of ln 2 ends in zeros, so that its small multiples are exact. */
    private static final double LN2_HIGH = 0x1.62e42feep-1;

    private static final double LN2_LOW = 0x1.a39ef35793c76p-33;

    /** Beyond this, exp overflows or vanishes in any type. */
    private static final double EXP_RANGE = 800;

    /** Beyond this, 1 + exp(−x) is 1 to 70 bits. */
    private static final double SATURATED = 50;

    /** The greatest slope of GELU and of SiLU. */
    private static final double SLOPE = 1.13;

    private static final int ACTIVATION_EPSILONS = 8;

    private ReferenceFunctions() {}

    public static DoubleDouble exp(double x) {
        double held = Math.clamp(x, -EXP_RANGE, EXP_RANGE);
        int k = (int) Math.rint(held / LN2_HIGH);
        // Two steps, because 2^k itself may be out of range.
        return expm1(held, k).plus(1).scaled(Math.scalb(1.0, k / 2)).scaled(Math.scalb(1.0, k - k / 2));
    }

    public static DoubleDouble sigmoid(double x) {
        return x < -SATURATED ? exp(x) : DoubleDouble.ONE.over(exp(-x).plus(1));
    }

    public static DoubleDouble tanh(double x) {
        double twice = Math.min(2 * Math.abs(x), SATURATED);
        if (twice < 0x1p-32) {
            return DoubleDouble.of(x);
        }
        DoubleDouble less = twice < LN2_HIGH / 2 ? expm1(twice, 0) : exp(twice).plus(-1);
        return less.over(less.plus(2)).scaled(Math.signum(x));
    }

    /** Returns k·ln 2 + 2·atanh(s), for x = 2<sup>k</sup>·m and s = (m − 1) / (m + 1). Only the small terms are plain doubles. */
    public static DoubleDouble log(double x) {
        if (!(x > 0 && x < Double.POSITIVE_INFINITY)) {
            return DoubleDouble.of(Math.log(x));
        }
        int k = (int) Math.rint(Math.log(x) / LN2_HIGH);
        double m = Math.scalb(x, -k);
        DoubleDouble s = DoubleDouble.of(m - 1).over(DoubleDouble.sum(m, 1));
        double square = s.high() * s.high();
        double series = 0;
        for (int n = 27; n >= 3; n -= 2) {
            series = (1.0 / n + series) * square;
        }
        return DoubleDouble.sum(k * LN2_HIGH, 2 * s.high()).plus(2 * (s.low() + s.high() * series) + k * LN2_LOW);
    }

    /** Returns exp(r) − 1, where r = x − k·ln 2. Only the terms from r³ on, which are small, are plain doubles. */
    private static DoubleDouble expm1(double x, int k) {
        DoubleDouble reduced = DoubleDouble.sum(x - k * LN2_HIGH, -k * LN2_LOW);
        double r = reduced.high();
        double series = 0;
        for (int n = 17; n >= 3; n--) {
            series = (1 + series) * (r / n);
        }
        double square = r * r;
        double rest = (square * series + PreciseSum.productError(r, r, square)) / 2 + reduced.low() * (1 + r);
        return DoubleDouble.sum(r, square / 2).plus(rest);
    }

    /** Returns what is right for a function at x, given its reference there. */
    public static Expected withinUlps(Element element, double x, DoubleDouble reference) {
        Precision precision = element.precision();
        double value = reference.high();
        if (Double.isNaN(x) || Double.isNaN(value)) {
            return Expected.exactly(Double.NaN);
        }
        if (value == 0 || Double.isInfinite(x) || Double.isInfinite(element.round(value))) {
            return Expected.exactly(element.round(value));
        }
        return new Expected(value, reference.low(), ULPS * precision.ulp(value));
    }

    /** Returns what is right for a function, given its value by {@link StrictMath}, which may itself be an ulp of a double off. */
    public static Expected nearStrict(Element element, double value) {
        return value == 0 || !Double.isFinite(element.round(value))
                ? Expected.exactly(element.round(value))
                : Expected.near(value, ULPS * element.precision().ulp(value) - Math.ulp(value));
    }

    /** Returns what is right for a tail of the normal distribution, given its value by {@link ErrorFunctions}. */
    public static Expected nearTail(Element element, double value) {
        return Double.isNaN(value)
                ? Expected.exactly(value)
                : Expected.near(value, TAIL_ULPS * element.precision().ulp(value) - Math.ulp(value));
    }

    /** Returns what is right for the activation of an exact number. */
    public static Expected activated(Element element, Activation activation, double x) {
        return activated(element, activation, Double.isFinite(x) ? Expected.near(x, 0) : Expected.exactly(x));
    }

    /** Returns what is right for the activation of a product. */
    public static Expected activated(Element element, Activation activation, Expected product) {
        double x = product.value();
        return switch (activation) {
            case NONE -> product;
            case RELU -> product.rectified();
            case GELU -> gated(element, product, ErrorFunctions.normal(x));
            case SILU -> gated(element, product, 1 / (1 + Math.exp(-x)));
        };
    }

    private static Expected gated(Element element, Expected product, double gate) {
        double x = product.value();
        if (!Double.isFinite(x)) {
            return x < 0 ? Expected.near(0, 0) : product;
        }
        Precision precision = element.precision();
        double own = ACTIVATION_EPSILONS * precision.epsilon() * Math.abs(x) + precision.minValue();
        return Expected.near(x * gate, SLOPE * product.error() + own);
    }

    /** Returns Φ(x) as a program without a library would. The JDK has no erf, so this is formula 7.1.26 of Abramowitz and Stegun, which is good to 1.5e-7. */
    public static double roughNormal(double x) {
        double z = Math.abs(x) / Math.sqrt(2);
        double t = 1 / (1 + 0.3275911 * z);
        double series =
                t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
        double tail = series * Math.exp(-z * z) / 2;
        return x < 0 ? tail : 1 - tail;
    }
}
