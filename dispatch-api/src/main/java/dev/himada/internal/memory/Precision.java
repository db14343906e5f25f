package dev.himada.internal.memory;

/**
 * The limits of a floating-point type.
 *
 * @param epsilon the gap between 1 and the next value
 * @param minValue the least positive subnormal
 * @param maxValue the greatest finite value
 */
public record Precision(double epsilon, double minValue, double maxValue) {

    /** Returns the least positive value that has a whole mantissa. */
    public double minNormal() {
        return minValue / epsilon;
    }

    /** Returns the gap between the values around {@code x}, which is finite. */
    public double ulp(double x) {
        return Math.max(minValue, Math.ulp(x) * (epsilon / Math.ulp(1d)));
    }
}
