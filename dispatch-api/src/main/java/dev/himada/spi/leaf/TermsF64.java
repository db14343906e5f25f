package dev.himada.spi.leaf;

/** The f64 form of {@link TermsF32}, derived in the same way. {@code GELU} is fitted on [0, 8], and is within 1.6ε. */
public final class TermsF64 {
    public static final double EXP_LIMIT = 746;
    public static final double LOG2_E = 0x1.71547652b82fep0;
    public static final double LN2_HIGH = 0x1.62e42feep-1;
    public static final double LN2_LOW = 0x1.a39ef35793c76p-33;
    public static final double ROUNDER = 0x1.8p52;

    public static final double EXP_0 = 0x1.0000000000001p-1;
    public static final double EXP_1 = 0x1.5555555555556p-3;
    public static final double EXP_2 = 0x1.5555555553d56p-5;
    public static final double EXP_3 = 0x1.11111111109afp-7;
    public static final double EXP_4 = 0x1.6c16c17890eb4p-10;
    public static final double EXP_5 = 0x1.a01a01a7c73c0p-13;
    public static final double EXP_6 = 0x1.a019b8f9792eep-16;
    public static final double EXP_7 = 0x1.71de0da24602dp-19;
    public static final double EXP_8 = 0x1.28919ccaf9211p-22;
    public static final double EXP_9 = 0x1.af38c67fbb53fp-26;

    public static final double GELU_0 = -0x1.62e42fefa39e9p-1;
    public static final double GELU_1 = -0x1.9884533d43ba2p-1;
    public static final double GELU_2 = -0x1.45f306dc83a9ap-2;
    public static final double GELU_3 = -0x1.29a94805214d8p-5;
    public static final double GELU_4 = 0x1.396688428d07fp-8;
    public static final double GELU_5 = 0x1.363181171b311p-15;
    public static final double GELU_6 = -0x1.bca218384109dp-13;
    public static final double GELU_7 = 0x1.b56af2da9c975p-15;
    public static final double GELU_8 = -0x1.ac7d808d1eefcp-20;
    public static final double GELU_9 = -0x1.80fd1e6066f5fp-19;
    public static final double GELU_10 = 0x1.f6ddcff8117ccp-21;
    public static final double GELU_11 = -0x1.35cfa065d63b1p-24;
    public static final double GELU_12 = -0x1.c55115839beb0p-25;
    public static final double GELU_13 = 0x1.d1f06eb1a58ecp-26;
    public static final double GELU_14 = -0x1.ff7f93f6415d5p-28;
    public static final double GELU_15 = 0x1.82d1bbc82074fp-30;
    public static final double GELU_16 = -0x1.a68de5d97f2a6p-33;
    public static final double GELU_17 = 0x1.4a6794e837603p-36;
    public static final double GELU_18 = -0x1.607c91dfe4882p-40;
    public static final double GELU_19 = 0x1.cc80891fa163fp-45;
    public static final double GELU_20 = -0x1.160b19c6d6742p-50;

    private TermsF64() {}

    static double expPolynomial(double r) {
        double sum = EXP_9;
        sum = sum * r + EXP_8;
        sum = sum * r + EXP_7;
        sum = sum * r + EXP_6;
        sum = sum * r + EXP_5;
        sum = sum * r + EXP_4;
        sum = sum * r + EXP_3;
        sum = sum * r + EXP_2;
        sum = sum * r + EXP_1;
        return sum * r + EXP_0;
    }

    static double geluPolynomial(double a) {
        double sum = GELU_20;
        sum = sum * a + GELU_19;
        sum = sum * a + GELU_18;
        sum = sum * a + GELU_17;
        sum = sum * a + GELU_16;
        sum = sum * a + GELU_15;
        sum = sum * a + GELU_14;
        sum = sum * a + GELU_13;
        sum = sum * a + GELU_12;
        sum = sum * a + GELU_11;
        sum = sum * a + GELU_10;
        sum = sum * a + GELU_9;
        sum = sum * a + GELU_8;
        sum = sum * a + GELU_7;
        sum = sum * a + GELU_6;
        sum = sum * a + GELU_5;
        sum = sum * a + GELU_4;
        sum = sum * a + GELU_3;
        sum = sum * a + GELU_2;
        sum = sum * a + GELU_1;
        return sum * a + GELU_0;
    }

    static double power(double biased) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(biased) << (Double.PRECISION - 1));
    }

    static double scaleTwice(double x, double biased) {
        long both = Double.doubleToRawLongBits(biased);
        long half = both >>> 1;
        return x
                * Double.longBitsToDouble(half << (Double.PRECISION - 1))
                * Double.longBitsToDouble((both - half) << (Double.PRECISION - 1));
    }
}
