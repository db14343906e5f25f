package dev.himada.kernels.vector;

/**
 * The exponential of one element of a tail. It has the bits of the vector loop, so equal inputs tie wherever they are.
 *
 * <p>With x = k·ln 2 + r and |r| ≤ (ln 2)/2, the result is 2<sup>k</sup> times the Taylor polynomial at r.
 */
final class ExpF32 {
    private ExpF32() {}

    /** Takes a value that is not positive. */
    static float exp(float value) {
        float x = value < -ExpTermsF32.LIMIT ? -ExpTermsF32.LIMIT : value;
        float k = (x * ExpTermsF32.LOG2_E + ExpTermsF32.ROUNDER) - ExpTermsF32.ROUNDER;
        float r = (x - k * ExpTermsF32.LN2_HIGH) - k * ExpTermsF32.LN2_LOW;
        float p = ExpTermsF32.TAYLOR[0];
        for (int t = 1; t < ExpTermsF32.TAYLOR.length; t++) {
            p = Fma.USABLE ? Math.fma(p, r, ExpTermsF32.TAYLOR[t]) : p * r + ExpTermsF32.TAYLOR[t];
        }
        return Math.scalb(p, (int) k);
    }
}
