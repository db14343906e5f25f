package dev.himada.spi.leaf;

/**
 * What {@link MathF32} needs that differs by type. A coefficient's number is its power, and polynomials are evaluated
 * by Horner's rule. Changing any of this changes the bits of deterministic mode.
 *
 * <p>{@code EXP} interpolates (exp(r) − 1 − r) / r² at Chebyshev nodes on |r| ≤ (ln 2)/2.
 *
 * <p>{@code GELU} is the minimax fit to ln Φ(−a) on [0, 5] with the weight Φ(−a), found by Remez exchange in 50-digit
 * arithmetic and then rounded. Its exponential is within 2.6ε of Φ(−a) for every a ≥ 0, because the degree is one at
 * which the polynomial keeps falling beyond the interval.
 */
public final class TermsF32 {
    /** The exponential rounds to 0 at minus this, and overflows well before it. */
    public static final float EXP_LIMIT = 104f;

    public static final float LOG2_E = 0x1.715476p0f;

    /** The leading bits of ln 2: few enough that the product with any n is exact (Cody and Waite). */
    public static final float LN2_HIGH = 0x1.62e4p-1f;

    public static final float LN2_LOW = 0x1.7f7d1cp-20f;

    /** Adding this rounds to an integer, and leaves that integer in the low bits. */
    public static final float ROUNDER = 0x1.8p23f;

    public static final float EXP_0 = 0x1.000000p-1f;
    public static final float EXP_1 = 0x1.5554dcp-3f;
    public static final float EXP_2 = 0x1.55551ap-5f;
    public static final float EXP_3 = 0x1.120b90p-7f;
    public static final float EXP_4 = 0x1.6d112cp-10f;

    public static final float GELU_0 = -0x1.62e444p-1f;
    public static final float GELU_1 = -0x1.98826cp-1f;
    public static final float GELU_2 = -0x1.45fc96p-2f;
    public static final float GELU_3 = -0x1.2a5314p-5f;
    public static final float GELU_4 = 0x1.4f9240p-8f;
    public static final float GELU_5 = -0x1.791d40p-12f;

    private TermsF32() {}

    static float expPolynomial(float r) {
        float sum = EXP_4;
        sum = sum * r + EXP_3;
        sum = sum * r + EXP_2;
        sum = sum * r + EXP_1;
        return sum * r + EXP_0;
    }

    static float geluPolynomial(float a) {
        float sum = GELU_5;
        sum = sum * a + GELU_4;
        sum = sum * a + GELU_3;
        sum = sum * a + GELU_2;
        sum = sum * a + GELU_1;
        return sum * a + GELU_0;
    }

    /** Returns the power of two whose biased exponent is in the low bits of {@code biased}. */
    static float power(float biased) {
        return Float.intBitsToFloat(Float.floatToRawIntBits(biased) << (Float.PRECISION - 1));
    }

    /** Multiplies by two powers of two, whose biased exponents add up to the low bits of {@code biased}. */
    static float scaleTwice(float x, float biased) {
        int both = Float.floatToRawIntBits(biased);
        int half = both >>> 1;
        return x
                * Float.intBitsToFloat(half << (Float.PRECISION - 1))
                * Float.intBitsToFloat((both - half) << (Float.PRECISION - 1));
    }
}
