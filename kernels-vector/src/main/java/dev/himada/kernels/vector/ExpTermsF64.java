package dev.himada.kernels.vector;

/** What {@link ExpTermsF32} holds, for f64. */
final class ExpTermsF64 {
    static final double LIMIT = 750;
    static final double LOG2_E = 0x1.71547652b82fep0;
    static final double ROUNDER = 0x1.8p52 + 2 * Double.MAX_EXPONENT;
    static final double LN2_HIGH = 0x1.62e42feep-1;
    static final double LN2_LOW = 0x1.a39ef35793c76p-33;
    static final double[] TAYLOR = {
        1.0 / 6_227_020_800L,
        1.0 / 479_001_600,
        1.0 / 39_916_800,
        1.0 / 3_628_800,
        1.0 / 362_880,
        1.0 / 40_320,
        1.0 / 5040,
        1.0 / 720,
        1.0 / 120,
        1.0 / 24,
        1.0 / 6,
        1.0 / 2,
        1,
        1
    };

    private ExpTermsF64() {}
}
