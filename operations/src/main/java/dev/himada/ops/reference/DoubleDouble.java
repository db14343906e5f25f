package dev.himada.ops.reference;

import dev.himada.internal.check.PreciseSum;

/** A number held as the sum of two doubles, which carry about 100 bits between them. */
public record DoubleDouble(double high, double low) {
    static final DoubleDouble ONE = of(1);

    static DoubleDouble of(double value) {
        return new DoubleDouble(value, 0);
    }

    static DoubleDouble sum(double a, double b) {
        double sum = a + b;
        return new DoubleDouble(sum, PreciseSum.sumError(a, b, sum));
    }

    DoubleDouble plus(double other) {
        DoubleDouble sum = sum(high, other);
        return sum(sum.high, sum.low + low);
    }

    DoubleDouble plus(DoubleDouble other) {
        return plus(other.high).plus(other.low);
    }

    DoubleDouble times(DoubleDouble other) {
        double product = high * other.high;
        return sum(product, PreciseSum.productError(high, other.high, product) + (high * other.low + low * other.high));
    }

    DoubleDouble over(DoubleDouble other) {
        double quotient = high / other.high;
        double product = quotient * other.high;
        double rest = (high - product) - PreciseSum.productError(quotient, other.high, product);
        return sum(quotient, (rest + low - quotient * other.low) / other.high);
    }

    /** Multiplies by ± a power of two. */
    DoubleDouble scaled(double factor) {
        return new DoubleDouble(high * factor, low * factor);
    }
}
