package dev.himada.spi.family;

import dev.himada.spi.check.PreciseSum;

/** A number held as the sum of two doubles, which carry about 100 bits between them. */
record Pair(double high, double low) {
    static final Pair ONE = of(1);

    static Pair of(double value) {
        return new Pair(value, 0);
    }

    static Pair sum(double a, double b) {
        double sum = a + b;
        return new Pair(sum, PreciseSum.sumError(a, b, sum));
    }

    Pair plus(double other) {
        Pair sum = sum(high, other);
        return sum(sum.high, sum.low + low);
    }

    Pair over(Pair other) {
        double quotient = high / other.high;
        double product = quotient * other.high;
        double rest = (high - product) - PreciseSum.productError(quotient, other.high, product);
        return sum(quotient, (rest + low - quotient * other.low) / other.high);
    }

    /** Multiplies by ± a power of two. */
    Pair scaled(double factor) {
        return new Pair(high * factor, low * factor);
    }
}
