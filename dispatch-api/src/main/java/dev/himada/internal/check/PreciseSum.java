package dev.himada.internal.check;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Precision;

/**
 * A sum of products in double-double arithmetic, which also knows how far a kernel's sum may be from it. It uses no
 * fused multiply-add, which is very slow on processors that lack one.
 */
public final class PreciseSum {
    /** Multiplying by this splits a double into halves whose products are exact. */
    private static final double SPLITTER = 0x1p27 + 1;

    private static final long MANTISSA = (1L << 52) - 1;

    private final Precision precision;
    private double high;
    private double low;
    private double magnitude;
    private long terms;
    /** The sum of the terms that have a factor that is not finite. */
    private double special;
    /** A power of two that divides every term, or 0 once some order of addition could round. */
    private double quantum = Double.POSITIVE_INFINITY;

    public PreciseSum(Element element) {
        this.precision = element.precision();
    }

    /** Adds the term a·b, {@code times} times. */
    public void add(double a, double b, long times) {
        terms += times;
        if (!Double.isFinite(a) || !Double.isFinite(b)) {
            special += a * b;
        } else if (a != 0 && b != 0) {
            double product = a * b;
            double term = product * times;
            double sum = high + term;
            low += sumError(high, term, sum) + productError(a, b, product) * times;
            if (times > 1) {
                low += productError(product, (double) times, term);
            }
            high = sum;
            magnitude += Math.abs(term);
            if (quantum > 0) {
                refine(Math.min(quantum, lowestBit(a) * lowestBit(b)));
            }
        }
    }

    /** Multiplies the terms so far by a factor that is finite and not 0. */
    public void scale(double factor) {
        double product = high * factor;
        low = low * factor + productError(high, factor, product);
        high = product;
        special *= factor;
        magnitude = overflows() ? Double.POSITIVE_INFINITY : magnitude * Math.abs(factor);
        refine(quantum * lowestBit(factor));
    }

    /** Returns the sum of finite terms, rounded to a double. */
    public double value() {
        return high + low;
    }

    /**
     * Allows an error of {@code epsilons}·ε·Σ|term|, and the least subnormal for each term. Allows none when every
     * partial sum fits the mantissa, since the answer is then the same in any order.
     */
    public Expected within(double epsilons) {
        if (overflows() && !Double.isNaN(special)) {
            return Expected.ANYTHING;
        }
        if (special != 0) {
            return Expected.exactly(special);
        }
        double error = quantum > 0 ? 0 : epsilons * precision.epsilon() * magnitude + terms * precision.minValue();
        double value = value();
        return new Expected(value, sumError(high, low, value), error);
    }

    private boolean overflows() {
        return magnitude > precision.maxValue() / 2;
    }

    private void refine(double divisor) {
        boolean exact = divisor >= precision.minValue() && magnitude < divisor * (2 / precision.epsilon());
        quantum = exact ? divisor : 0;
    }

    private static double lowestBit(double x) {
        double size = Math.abs(x);
        long bits = Double.doubleToRawLongBits(size);
        return (bits & MANTISSA) == 0 ? size : size - Double.longBitsToDouble(bits & (bits - 1));
    }

    /** Returns a + b − sum exactly, where sum is a + b rounded (Knuth). */
    public static double sumError(double a, double b, double sum) {
        double part = sum - a;
        return (a - (sum - part)) + (b - part);
    }

    /** Returns a·b − product exactly (Dekker), or 0 at the ends of the range, where the method fails. */
    public static double productError(double a, double b, double product) {
        if (Math.abs(product) < 0x1p-960) {
            return 0;
        }
        double aHigh = highHalf(a);
        double bHigh = highHalf(b);
        double aLow = a - aHigh;
        double bLow = b - bHigh;
        double error = ((aHigh * bHigh - product) + aHigh * bLow + aLow * bHigh) + aLow * bLow;
        return Double.isFinite(error) ? error : 0;
    }

    private static double highHalf(double x) {
        double scaled = SPLITTER * x;
        return scaled - (scaled - x);
    }
}
