package dev.himada.kernels.vector;

import dev.himada.spi.leaf.TermsF64;

/** The coefficients of {@link TermsF64} from the highest power down, so that one loop serves both types. */
final class PolynomialsF64 {
    static final double[] EXP = {
        TermsF64.EXP_9,
        TermsF64.EXP_8,
        TermsF64.EXP_7,
        TermsF64.EXP_6,
        TermsF64.EXP_5,
        TermsF64.EXP_4,
        TermsF64.EXP_3,
        TermsF64.EXP_2,
        TermsF64.EXP_1,
        TermsF64.EXP_0
    };
    static final double[] GELU = {
        TermsF64.GELU_20,
        TermsF64.GELU_19,
        TermsF64.GELU_18,
        TermsF64.GELU_17,
        TermsF64.GELU_16,
        TermsF64.GELU_15,
        TermsF64.GELU_14,
        TermsF64.GELU_13,
        TermsF64.GELU_12,
        TermsF64.GELU_11,
        TermsF64.GELU_10,
        TermsF64.GELU_9,
        TermsF64.GELU_8,
        TermsF64.GELU_7,
        TermsF64.GELU_6,
        TermsF64.GELU_5,
        TermsF64.GELU_4,
        TermsF64.GELU_3,
        TermsF64.GELU_2,
        TermsF64.GELU_1,
        TermsF64.GELU_0
    };

    private PolynomialsF64() {}
}
