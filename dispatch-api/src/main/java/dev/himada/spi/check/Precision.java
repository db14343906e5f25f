package dev.himada.spi.check;

import dev.himada.spi.Element;

/**
 * The limits of a floating-point type.
 *
 * @param epsilon the gap between 1 and the next value
 * @param minValue the least positive subnormal
 * @param maxValue the greatest finite value
 */
public record Precision(double epsilon, double minValue, double maxValue) {
    private static final Precision SINGLE = new Precision(Math.ulp(1f), Float.MIN_VALUE, Float.MAX_VALUE);
    private static final Precision DOUBLE = new Precision(Math.ulp(1d), Double.MIN_VALUE, Double.MAX_VALUE);

    /** Returns the least positive value that has a whole mantissa. */
    public double minNormal() {
        return minValue / epsilon;
    }

    /** Returns the gap between the values around {@code x}, which is finite. */
    public double ulp(double x) {
        return Math.max(minValue, Math.ulp(x) * (epsilon / Math.ulp(1d)));
    }

    public static Precision of(Element element) {
        return switch (element) {
            case F32 -> SINGLE;
            case F64 -> DOUBLE;
            case I8 -> throw new IllegalArgumentException("i8 is not a floating-point type");
        };
    }
}
