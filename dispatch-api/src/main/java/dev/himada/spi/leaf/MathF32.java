package dev.himada.spi.leaf;

import dev.himada.api.Activation;

/**
 * The transcendental functions, which define the bits of deterministic mode: exact kernels follow them operation by
 * operation. They need no table and no branch but a select, and keep their bounds if multiply-adds are fused.
 *
 * <p>All rest on exp(x) = 2<sup>n</sup>·exp(r), where x = n·ln 2 + r and |r| ≤ (ln 2)/2. Adding a rounder to x·log₂e
 * finds n and biases it in one step. A tie goes to an even sum, so a rounder's parity is part of the definition.
 */
public final class MathF32 {
    /** Biases n for two factors, which reach the subnormals and infinity where one would run out of exponents. */
    public static final float EXP_ROUNDER = TermsF32.ROUNDER + 2 * Float.MAX_EXPONENT;

    /** Biases n + 65, whose power of two is normal down to the underflow. It is even, as {@link #EXP_ROUNDER} is. */
    public static final float LIFTED_ROUNDER = TermsF32.ROUNDER + Float.MAX_EXPONENT + 65;

    /** Undoes the lift. Scaling by it is exact, so a kernel may fold it into the coefficients. */
    public static final float DROP = 0x1p-65f;

    public static final float TANH_ROUNDER = TermsF32.ROUNDER + Float.MAX_EXPONENT;

    /** From here on tanh rounds to 1. */
    public static final float TANH_LIMIT = 20;

    /** From here on the tail of the normal distribution comes out as 0. */
    public static final float GELU_LIMIT = 40;

    private MathF32() {}

    /** Returns e to the power x, within 4 ulp. */
    public static float exp(float x) {
        float held = Math.min(Math.max(x, -TermsF32.EXP_LIMIT), TermsF32.EXP_LIMIT);
        float biased = held * TermsF32.LOG2_E + EXP_ROUNDER;
        return TermsF32.scaleTwice(expNearZero(remainder(held, biased - EXP_ROUNDER)), biased);
    }

    /** Returns the same bits as {@link #exp} in fewer operations, for x ≤ 0 or NaN. */
    public static float expNonPositive(float x) {
        float held = Math.max(x, -TermsF32.EXP_LIMIT);
        float biased = held * TermsF32.LOG2_E + LIFTED_ROUNDER;
        return expNearZero(remainder(held, biased - LIFTED_ROUNDER)) * DROP * TermsF32.power(biased);
    }

    /** Returns 1 / (1 + exp(−x)), within 4 ulp. */
    public static float sigmoid(float x) {
        float e = expNonPositive(-Math.abs(x));
        return (x < 0 ? e : 1) / (1 + e);
    }

    /** Returns the hyperbolic tangent, within 4 ulp. It is t / (t + 2) for t = exp(2|x|) − 1, with the sign of x. */
    public static float tanh(float x) {
        float twice = 2 * Math.min(Math.abs(x), TANH_LIMIT);
        float biased = twice * TermsF32.LOG2_E + TANH_ROUNDER;
        float r = remainder(twice, biased - TANH_ROUNDER);
        float power = TermsF32.power(biased);
        // exp(r) − 1 is never formed from exp(r), which would lose the digits of a small x.
        float t = (TermsF32.expPolynomial(r) * r * r + r) * power + (power - 1);
        return Math.copySign(t / (t + 2), x);
    }

    /** Returns x·Φ(x), within 6ε·|x|. It is max(x, 0) − |x|·Φ(−|x|), with a polynomial for the logarithm of Φ. */
    public static float gelu(float x) {
        float a = Math.min(Math.abs(x), GELU_LIMIT);
        return Math.max(x, 0) - a * expNonPositive(TermsF32.geluPolynomial(a));
    }

    /** Returns x·sigmoid(x), within 6ε·|x|. */
    public static float silu(float x) {
        // The limit keeps −∞ from meeting a sigmoid of 0.
        return Math.max(x, -TermsF32.EXP_LIMIT) * sigmoid(x);
    }

    public static float activate(Activation activation, float x) {
        // Unlike a switch, these tests fold away when the activation is a constant.
        if (activation == Activation.NONE) {
            return x;
        } else if (activation == Activation.RELU) {
            return Math.max(x, 0);
        }
        return activation == Activation.GELU ? gelu(x) : silu(x);
    }

    private static float remainder(float x, float n) {
        return (x - n * TermsF32.LN2_HIGH) - n * TermsF32.LN2_LOW;
    }

    private static float expNearZero(float r) {
        return (TermsF32.expPolynomial(r) * r + 1) * r + 1;
    }
}
