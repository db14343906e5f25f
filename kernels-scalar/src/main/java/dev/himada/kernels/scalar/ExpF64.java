package dev.himada.kernels.scalar;

/** The method of {@link ExpF32}, with the constants and the degree that f64 needs. */
final class ExpF64 {
    private static final double LIMIT = 750;
    private static final double LOG2_E = 0x1.71547652b82fep0;
    private static final double ROUNDER = 0x1.8p52;
    private static final double LN2_HIGH = 0x1.62e42feep-1;
    private static final double LN2_LOW = 0x1.a39ef35793c76p-33;

    private ExpF64() {}

    static double exp(double value) {
        double x = Math.min(Math.max(value, -LIMIT), LIMIT);
        double rounded = x * LOG2_E + ROUNDER;
        double k = rounded - ROUNDER;
        double r = (x - k * LN2_HIGH) - k * LN2_LOW;
        double p = 1.0 / 6_227_020_800L;
        p = p * r + 1.0 / 479_001_600;
        p = p * r + 1.0 / 39_916_800;
        p = p * r + 1.0 / 3_628_800;
        p = p * r + 1.0 / 362_880;
        p = p * r + 1.0 / 40_320;
        p = p * r + 1.0 / 5040;
        p = p * r + 1.0 / 720;
        p = p * r + 1.0 / 120;
        p = p * r + 1.0 / 24;
        p = p * r + 1.0 / 6;
        p = p * r + 1.0 / 2;
        p = p * r + 1;
        p = p * r + 1;
        long exponent = Double.doubleToRawLongBits(rounded) - Double.doubleToRawLongBits(ROUNDER);
        long half = exponent >> 1;
        return p * powerOfTwo(half) * powerOfTwo(exponent - half);
    }

    private static double powerOfTwo(long exponent) {
        return Double.longBitsToDouble((exponent + Double.MAX_EXPONENT) << (Double.PRECISION - 1));
    }
}
