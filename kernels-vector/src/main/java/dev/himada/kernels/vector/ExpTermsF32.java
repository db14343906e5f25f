package dev.himada.kernels.vector;

/** The constants of the f32 exponential. */
final class ExpTermsF32 {
    /** Results are 0 or infinite well before this. */
    static final float LIMIT = 110;

    static final float LOG2_E = 0x1.715476p0f;

    /** Adding this rounds to an integer k, and leaves in the low bits the sum of two biased exponents that make k. */
    static final float ROUNDER = 0x1.8p23f + 2 * Float.MAX_EXPONENT;

    /** The leading bits of ln 2: few enough that the product with k is exact (Cody and Waite). */
    static final float LN2_HIGH = 0x1.62e4p-1f;

    static final float LN2_LOW = 0x1.7f7d1cp-20f;

    /** The coefficients, from the highest power down. */
    static final float[] TAYLOR = {1f / 5040, 1f / 720, 1f / 120, 1f / 24, 1f / 6, 1f / 2, 1, 1};

    private ExpTermsF32() {}
}
