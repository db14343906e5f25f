package dev.himada.kernels.vector;

import dev.himada.spi.leaf.TermsF32;

/** The coefficients of {@link TermsF32} from the highest power down, so that one loop serves both types. */
final class PolynomialsF32 {
    static final float[] EXP = {TermsF32.EXP_4, TermsF32.EXP_3, TermsF32.EXP_2, TermsF32.EXP_1, TermsF32.EXP_0};
    static final float[] GELU = {
        TermsF32.GELU_5, TermsF32.GELU_4, TermsF32.GELU_3, TermsF32.GELU_2, TermsF32.GELU_1, TermsF32.GELU_0
    };

    private PolynomialsF32() {}
}
