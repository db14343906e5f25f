package dev.himada.kernels.scalar;

/**
 * The exponential over the whole range, within 2 ulp. It has no branch, table or fused operation, so any instruction
 * set can give the same bits.
 *
 * <p>With x = k·ln 2 + r and |r| ≤ (ln 2)/2, the result is 2<sup>k</sup> times the Taylor polynomial at r.
 */
final class ExpF32 {
    /** Results are 0 or infinite well before this. */
    private static final float LIMIT = 110;

    private static final float LOG2_E = 0x1.715476p0f;

    /** Adding this rounds to an integer, and leaves that integer in the low bits. */
    private static final float ROUNDER = 0x1.8p23f;

    /** The leading bits of ln 2: few enough that the product with k is exact (Cody and Waite). */
    private static final float LN2_HIGH = 0x1.62e4p-1f;

    private static final float LN2_LOW = 0x1.7f7d1cp-20f;

    private ExpF32() {}

    static float exp(float value) {
        float x = Math.min(Math.max(value, -LIMIT), LIMIT);
        float rounded = x * LOG2_E + ROUNDER;
        float k = rounded - ROUNDER;
        float r = (x - k * LN2_HIGH) - k * LN2_LOW;
        float p = 1f / 5040;
        p = p * r + 1f / 720;
        p = p * r + 1f / 120;
        p = p * r + 1f / 24;
        p = p * r + 1f / 6;
        p = p * r + 1f / 2;
        p = p * r + 1;
        p = p * r + 1;
        // Two factors reach the subnormals and infinity, where one would leave the range of exponents.
        int exponent = Float.floatToRawIntBits(rounded) - Float.floatToRawIntBits(ROUNDER);
        int half = exponent >> 1;
        return p * powerOfTwo(half) * powerOfTwo(exponent - half);
    }

    private static float powerOfTwo(int exponent) {
        return Float.intBitsToFloat((exponent + Float.MAX_EXPONENT) << (Float.PRECISION - 1));
    }
}
