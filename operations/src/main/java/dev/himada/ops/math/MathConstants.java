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

        private F64() {}

        public static long bits(double x) {
            return Double.doubleToRawLongBits(x);
        }

        public static double fromBits(long bits) {
            return Double.longBitsToDouble(bits);
        }
    }
}
