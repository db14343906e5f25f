package dev.himada.ops.math;

/**
 * The constants of the formulas, for each element type. Coefficients have the highest power first. Changing any value
 * changes the bits of deterministic mode. The build compiles this file alone, so it refers to no other.
 */
@SuppressWarnings("MutablePublicArray") // The JIT reads the coefficients fastest from plain arrays.
public final class MathConstants {
    private MathConstants() {}

    /** The constants for floats. */
    public static final class F32 {
        public static final int FRACTION_BITS = Float.PRECISION - 1;
        public static final int EXPONENT_BIAS = Float.MAX_EXPONENT;
        public static final float NEGATIVE_ZERO = -0f;

        /** Adding this rounds to an integer, and leaves that integer in the low bits. */
        public static final float ROUNDER = 0x1.8p23f;

        /** The exponential rounds to 0 at minus this, and overflows well before it. */
        public static final float EXP_LIMIT = 104f;

        public static final float LOG2_E = 0x1.715476p0f;

        /** The leading bits of ln 2: few enough that the product with any exponent is exact (Cody and Waite). */
        public static final float LN2_HIGH = 0x1.62e4p-1f;

        public static final float LN2_LOW = 0x1.7f7d1cp-20f;

        /** Raising a power of two by this much keeps it normal down to where the exponential underflows. */
        public static final int EXP_LIFT = 65;

        /** 2 to the power of minus {@link #EXP_LIFT}. */
        public static final float EXP_DROP = 0x1p-65f;

        /** The least number whose exponential is normal. */
        public static final float EXP_LEAST_NORMAL = -0x1.5d589ep6f;

        /** The least normal number, raised by {@link #EXP_LIFT}. */
        public static final float LIFTED_LEAST_NORMAL = 0x1p-61f;

        /** Outside deterministic mode, softmax and the activations take the exponential of this or less as 0. */
        public static final float FLUSH_LIMIT = -70.7f;

        /** Minus the integer that is nearest to {@link #FLUSH_LIMIT} / ln 2. */
        public static final int FLUSH_BIAS = 102;

        /** 2 to the power of {@link #EXPONENT_BIAS} less {@link #FLUSH_BIAS}. */
        public static final float FLUSH_SCALE = 0x1p25f;

        /** Interpolates (exp(r) − 1 − r) / r² at Chebyshev nodes on |r| ≤ (ln 2)/2. */
        public static final float[] EXP_SERIES = {
            0x1.6d112cp-10f, 0x1.120b90p-7f, 0x1.55551ap-5f, 0x1.5554dcp-3f, 0x1.000000p-1f
        };

        /**
         * The minimax fit to ln Φ(−a) on [0, 5] with the weight Φ(−a), found by Remez exchange in 50-digit arithmetic and
         * then rounded. Its exponential is within 2.6ε of Φ(−a) for every a ≥ 0, because the degree is one at which the
         * polynomial keeps falling beyond the interval.
         */
        public static final float[] GELU_SERIES = {
            -0x1.791d40p-12f, 0x1.4f9240p-8f, -0x1.2a5314p-5f, -0x1.45fc96p-2f, -0x1.98826cp-1f, -0x1.62e444p-1f
        };

        public static final float PLUS_INFINITY = Float.POSITIVE_INFINITY;
        public static final float GREATEST_FINITE = Float.MAX_VALUE;
        public static final float LEAST_NORMAL = Float.MIN_NORMAL;
        public static final int FRACTION_MASK = (1 << FRACTION_BITS) - 1;

        /** 2 to the power of {@link #FRACTION_BITS}. It makes a subnormal normal, and its own low bits count whole numbers. */
        public static final float FRACTION_SCALE = 0x1p23f;

        /** A vector whose squares overflow is multiplied by this. Up to 2³¹ of its squares then have a normal sum. */
        public static final float OVERFLOW_SCALE = 0x1p-84f;

        /** The same for a vector whose squares underflow. */
        public static final float UNDERFLOW_SCALE = 0x1p100f;

        /** A row whose variance is out of range is multiplied or divided by this until it is in range. */
        public static final float VARIANCE_STEP = 0x1p32f;

        public static final float ROOT_HALF = 0x1.6a09e6p-1f;

        /** Taylor's series of (2·atanh(s) − 2s) / s³ in s², cut where the rest is below a tenth of an ulp of the logarithm. */
        public static final float[] LOG_SERIES = {2f / 9, 2f / 7, 2f / 5, 2f / 3};

        /** Sines and cosines of greater magnitudes are left to the JDK. */
        public static final float ANGLE_LIMIT = 1e5f;

        public static final float INVERSE_PI = 0x1.45f306p-2f;

        /** π is the sum of six parts. The product of any but the last with a number of half turns is exact. */
        public static final float PI_1 = 0x1.92p1f;

        public static final float PI_2 = 0x1.fcp-11f;
        public static final float PI_3 = -0x1.58p-20f;
        public static final float PI_4 = 0x1.1p-29f;
        public static final float PI_5 = 0x1.68p-38f;
        public static final float PI_6 = 0x1.84698ap-47f;
        public static final float HALF = 0.5f;
        public static final int SIGN_SHIFT = Float.SIZE - 1;

        /** Added to the square of an angle, this changes no sine and keeps the square from being subnormal. */
        public static final float NEGLIGIBLE_SQUARE = 0x1p-80f;

        /** Taylor's series of (sin r − r) / r³ in r², for |r| ≤ π/2. The highest term is doubled, so that the sine of π/2 rounds to 1. */
        public static final float[] SINE_SERIES = {
            0x1.612462p-32f, -0x1.ae6456p-26f, 0x1.71de3ap-19f, -0x1.a01a02p-13f, 0x1.111112p-7f, -0x1.555556p-3f
        };

        public static final float LEAST_POSITIVE = Float.MIN_VALUE;
        public static final int HIGH_HALF_MASK = -1 << 12;
        public static final float HALF_PI = 0x1.921fb6p0f;
        public static final float HALF_PI_LOW = -0x1.777a5cp-25f;

        /** The least whole number whose exponential overflows. */
        public static final float OVERFLOWING_EXPONENT = 89;

        /** From here on Φ(−a) rounds to 0, and so does erfc from the next limit on. */
        public static final float TAIL_LIMIT = 14.5f;

        public static final float ERFC_LIMIT = 10.25f;
        public static final float TAIL_MIDDLE = 3;
        public static final float HUGE_EXPONENT = 0x1p70f;

        /** Two to this power overflows, and two to minus it rounds to 0. */
        public static final float POWER_LIMIT = 160;

        /** 2 / (3·ln 2) and ln 2, each with what its rounding lost. */
        public static final float LOG2_FACTOR = 0x1.ec709ep-1f;

        public static final float LOG2_FACTOR_LOW = -0x1.e2fe02p-28f;
        public static final float LN2 = 0x1.62e43p-1f;
        public static final float LN2_REST = -0x1.05c61p-29f;

        /** This and the following series are minimax fits. This one is (tan r − r) / r³ in r², for |r| ≤ 0.8. */
        public static final float[] TAN_SERIES = {
            0x1.40414cp-7f, 0x1.42f21ep-9f, 0x1.96f69p-6f, 0x1.b49b9ap-5f, 0x1.1134f4p-3f, 0x1.5554bcp-2f
        };

        /** (atan r − r) / r³ in r², for |r| ≤ 1. */
        public static final float[] ARCTAN_SERIES = {
            0x1.7ed204p-9f,
            -0x1.0c2beep-6f,
            0x1.61fdaep-5f,
            -0x1.35569cp-4f,
            0x1.b4e11ap-4f,
            -0x1.230ad8p-3f,
            0x1.9978f4p-3f,
            -0x1.5554dcp-2f
        };

        /** (asin r − r) / r³ in r², for |r| ≤ ½. */
        public static final float[] ARCSINE_SERIES = {
            0x1.596ceep-5f, 0x1.8c2886p-6f, 0x1.747e42p-5f, 0x1.3301e4p-4f, 0x1.5555c8p-3f
        };

        /** erf(r) / r − 1 in r², for |r| ≤ 1. */
        public static final float[] ERF_SERIES = {
            0x1.496a34p-14f,
            -0x1.a3f7p-11f,
            0x1.5405b2p-8f,
            -0x1.b7f90cp-6f,
            0x1.ce2cf8p-4f,
            -0x1.81273ep-2f,
            0x1.06eba8p-3f
        };

        /** (exp(r) − 1 − r − r²/2) / r³, for |r| ≤ 0.36. */
        public static final float[] POWER_SERIES = {
            0x1.a1a87ep-13f, 0x1.6d56f6p-10f, 0x1.11109p-7f, 0x1.5554e4p-5f, 0x1.555556p-3f
        };

        /** (3·atanh(s) / s − 3 − s²) / s⁴ in s², for |s| ≤ 0.1718. */
        public static final float[] PRECISE_LOG_SERIES = {0x1.67ade2p-2f, 0x1.b67c5ap-2f, 0x1.33337ep-1f};

        /** (a + K)·Φ(−a)·exp(a²/2) in (a − K) / (a + K), up to {@link #TAIL_LIMIT}, where K is {@link #TAIL_MIDDLE}. */
        public static final float[] TAIL_SERIES = {
            -0x1.13c3ecp-12f,
            -0x1.d6ae9ep-11f,
            0x1.19bc24p-10f,
            0x1.c58274p-8f,
            -0x1.576966p-7f,
            -0x1.831d84p-5f,
            0x1.d7146ap-3f,
            -0x1.04c734p-1f,
            0x1.754a74p-1f
        };

        private F32() {}

        public static int bits(float x) {
            return Float.floatToRawIntBits(x);
        }

        public static float fromBits(int bits) {
            return Float.intBitsToFloat(bits);
        }
    }

    /** The constants for doubles, which are derived in the same ways. */
    public static final class F64 {
        public static final int FRACTION_BITS = Double.PRECISION - 1;
        public static final int EXPONENT_BIAS = Double.MAX_EXPONENT;
        public static final double NEGATIVE_ZERO = -0d;
        public static final double ROUNDER = 0x1.8p52;
        public static final double EXP_LIMIT = 746;
        public static final double LOG2_E = 0x1.71547652b82fep0;
        public static final double LN2_HIGH = 0x1.62e42feep-1;
        public static final double LN2_LOW = 0x1.a39ef35793c76p-33;
        public static final int EXP_LIFT = 65;
        public static final double EXP_DROP = 0x1p-65;
        public static final double EXP_LEAST_NORMAL = -0x1.6232bdd7abcd2p9;
        public static final double LIFTED_LEAST_NORMAL = 0x1p-957;
        public static final double FLUSH_LIMIT = -624;
        public static final int FLUSH_BIAS = 900;
        public static final double FLUSH_SCALE = 0x1p123;
        public static final double[] EXP_SERIES = {
            0x1.af38c67fbb53fp-26,
            0x1.28919ccaf9211p-22,
            0x1.71de0da24602dp-19,
            0x1.a019b8f9792eep-16,
            0x1.a01a01a7c73c0p-13,
            0x1.6c16c17890eb4p-10,
            0x1.11111111109afp-7,
            0x1.5555555553d56p-5,
            0x1.5555555555556p-3,
            0x1.0000000000001p-1
        };

        /** Fitted on [0, 8], and within 1.6ε. */
        public static final double[] GELU_SERIES = {
            -0x1.160b19c6d6742p-50,
            0x1.cc80891fa163fp-45,
            -0x1.607c91dfe4882p-40,
            0x1.4a6794e837603p-36,
            -0x1.a68de5d97f2a6p-33,
            0x1.82d1bbc82074fp-30,
            -0x1.ff7f93f6415d5p-28,
            0x1.d1f06eb1a58ecp-26,
            -0x1.c55115839beb0p-25,
            -0x1.35cfa065d63b1p-24,
            0x1.f6ddcff8117ccp-21,
            -0x1.80fd1e6066f5fp-19,
            -0x1.ac7d808d1eefcp-20,
            0x1.b56af2da9c975p-15,
            -0x1.bca218384109dp-13,
            0x1.363181171b311p-15,
            0x1.396688428d07fp-8,
            -0x1.29a94805214d8p-5,
            -0x1.45f306dc83a9ap-2,
            -0x1.9884533d43ba2p-1,
            -0x1.62e42fefa39e9p-1
        };

        public static final double PLUS_INFINITY = Double.POSITIVE_INFINITY;
        public static final double GREATEST_FINITE = Double.MAX_VALUE;
        public static final double LEAST_NORMAL = Double.MIN_NORMAL;
        public static final long FRACTION_MASK = (1L << FRACTION_BITS) - 1;
        public static final double FRACTION_SCALE = 0x1p52;
        public static final double OVERFLOW_SCALE = 0x1p-600;
        public static final double UNDERFLOW_SCALE = 0x1p600;
        public static final double VARIANCE_STEP = 0x1p256;
        public static final double ROOT_HALF = 0x1.6a09e667f3bcdp-1;
        public static final double[] LOG_SERIES = {
            2d / 21, 2d / 19, 2d / 17, 2d / 15, 2d / 13, 2d / 11, 2d / 9, 2d / 7, 2d / 5, 2d / 3
        };

        public static final double ANGLE_LIMIT = 1e9;
        public static final double INVERSE_PI = 0x1.45f306dc9c883p-2;
        public static final double PI_1 = 0x1.921fb4p1;
        public static final double PI_2 = 0x1.4442dp-23;
        public static final double PI_3 = 0x1.846988p-47;
        public static final double PI_4 = 0x1.8cc518p-71;
        public static final double PI_5 = -0x1.fc8f8cp-96;
        public static final double PI_6 = -0x1.76b7ed8fbbaccp-121;
        public static final double HALF = 0.5;
        public static final int SIGN_SHIFT = Double.SIZE - 1;
        public static final double NEGLIGIBLE_SQUARE = 0x1p-80;
        public static final double[] SINE_SERIES = {
            0x1.71b8ef6dcf572p-66,
            -0x1.2f49b46814157p-57,
            0x1.952c77030ad4ap-49,
            -0x1.ae7f3e733b81fp-41,
            0x1.6124613a86d09p-33,
            -0x1.ae64567f544e4p-26,
            0x1.71de3a556c734p-19,
            -0x1.a01a01a01a01ap-13,
            0x1.1111111111111p-7,
            -0x1.5555555555555p-3
        };

        public static final double LEAST_POSITIVE = Double.MIN_VALUE;
        public static final long HIGH_HALF_MASK = -1L << 27;
        public static final double HALF_PI = 0x1.921fb54442d18p0;
        public static final double HALF_PI_LOW = 0x1.1a62633145c07p-54;
        public static final double OVERFLOWING_EXPONENT = 710;
        public static final double TAIL_LIMIT = 38.6;
        public static final double ERFC_LIMIT = 27.35;
        public static final double TAIL_MIDDLE = 5;
        public static final double HUGE_EXPONENT = 0x1p70;
        public static final double POWER_LIMIT = 1090;
        public static final double LOG2_FACTOR = 0x1.ec709dc3a03fdp-1;
        public static final double LOG2_FACTOR_LOW = 0x1.d27f05548af0cp-55;
        public static final double LN2 = 0x1.62e42fefa39efp-1;
        public static final double LN2_REST = 0x1.abc9e3b39803fp-56;
        public static final double[] TAN_SERIES = {
            0x1.7dc56a3f797c4p-16,
            -0x1.bb7814ee8b08fp-15,
            0x1.b63bc5a0756cfp-14,
            -0x1.68b74272b6c1cp-15,
            0x1.376f9560d105cp-13,
            0x1.c5f6f55fc05c7p-13,
            0x1.390e150389b77p-11,
            0x1.7d3a053c52cb7p-10,
            0x1.d6dbff5fa0de2p-9,
            0x1.226dfe24d2267p-7,
            0x1.664f4a639e464p-6,
            0x1.ba1ba1b0700ffp-5,
            0x1.111111111d9e5p-3,
            0x1.555555555549fp-2
        };
        public static final double[] ARCTAN_SERIES = {
            -0x1.53decd1359661p-16,
            0x1.d3b2cca2ac992p-13,
            -0x1.3125bea33a3bbp-10,
            0x1.f966ccca432dap-9,
            -0x1.2cf4b75e76962p-7,
            0x1.162a79454939p-6,
            -0x1.a724f0c6715p-6,
            0x1.1715385102c71p-5,
            -0x1.4f44c5b2ee67ep-5,
            0x1.7ee3ce27f6194p-5,
            -0x1.ad32ad003c3f2p-5,
            0x1.e17813dbd72fdp-5,
            -0x1.11089cb2455cdp-4,
            0x1.3b12b2ddd953dp-4,
            -0x1.745d022ff47f2p-4,
            0x1.c71c709e084c6p-4,
            -0x1.2492491fa1b84p-3,
            0x1.99999999840fp-3,
            -0x1.555555555544cp-2
        };
        public static final double[] ARCSINE_SERIES = {
            0x1.056c63386cd8bp-5,
            -0x1.09cffad1d443ep-6,
            0x1.3ff286cb73eaep-6,
            0x1.abd2ab8e7f86ap-8,
            0x1.8ec29465e50abp-7,
            0x1.c6fdd2afc7d5bp-7,
            0x1.1c6be0b809c4ep-6,
            0x1.6e89f4516ac9fp-6,
            0x1.f1c72c382ca8cp-6,
            0x1.6db6db427d34ap-5,
            0x1.333333336e7b6p-4,
            0x1.555555555539p-3
        };
        public static final double[] ERF_SERIES = {
            -0x1.abae05030c26p-31,
            0x1.d71af70c001d3p-27,
            -0x1.5c072342ac37ap-23,
            0x1.b97fd33683f17p-20,
            -0x1.f4ca4d5dacaf2p-17,
            0x1.f9a2baa7c7002p-14,
            -0x1.c02db03dc9334p-11,
            0x1.565bccf92acc2p-8,
            -0x1.b82ce311fa909p-6,
            0x1.ce2f21a040d15p-4,
            -0x1.812746b0379bdp-2,
            0x1.06eba8214db68p-3
        };
        public static final double[] POWER_SERIES = {
            0x1.1fa12916c09a9p-29,
            0x1.af6e5516c60e9p-26,
            0x1.27e4beba0ca34p-22,
            0x1.71ddf04d6630ep-19,
            0x1.a01a01b35d28ap-16,
            0x1.a01a01b29d093p-13,
            0x1.6c16c16c13f31p-10,
            0x1.111111110f162p-7,
            0x1.555555555555ap-5,
            0x1.555555555555ap-3
        };
        public static final double[] PRECISE_LOG_SERIES = {
            0x1.93f34bb2a40fdp-3,
            0x1.976ae04071ee3p-3,
            0x1.d8ac5e0cf5b0fp-3,
            0x1.1745b59799814p-2,
            0x1.5555558dd9fd9p-2,
            0x1.b6db6db6a4c03p-2,
            0x1.33333333333bfp-1
        };
        public static final double[] TAIL_SERIES = {
            0x1.a591e94b22522p-29,
            -0x1.9a34c82a2f1bbp-28,
            -0x1.c48229fe9cf97p-25,
            0x1.61d8367493b85p-25,
            0x1.beb60aae4f66p-22,
            -0x1.6bd2026c711fdp-22,
            -0x1.7201dab665a7fp-19,
            0x1.0b554b51f7ee8p-18,
            0x1.17c51e66022b8p-16,
            -0x1.a173b5918fc3ep-15,
            -0x1.f210fa77e9405p-15,
            0x1.1daf29c83556cp-11,
            -0x1.a2504171ba048p-11,
            -0x1.88590f22b8ee6p-9,
            0x1.54b4d4fcb09d4p-6,
            -0x1.1b1c254c4fccbp-4,
            0x1.51f6329ef3e94p-3,
            -0x1.410ed5f876482p-2,
            0x1.fb316538771d8p-2,
            -0x1.54ad03f27ca0bp-1,
            0x1.89d3abe1f95adp-1
        };

        private F64() {}

        public static long bits(double x) {
            return Double.doubleToRawLongBits(x);
        }

        public static double fromBits(long bits) {
            return Double.longBitsToDouble(bits);
        }
    }
}
