// Twins: f64
package dev.himada.ops.math;

import static dev.himada.ops.math.MathConstants.F32.bits;
import static dev.himada.ops.math.MathConstants.F32.fromBits;
import static dev.himada.ops.math.PrimitivesF32.atLeast;
import static dev.himada.ops.math.PrimitivesF32.atMost;
import static dev.himada.ops.math.PrimitivesF32.ifBelow;
import static dev.himada.ops.math.PrimitivesF32.ifNegative;
import static dev.himada.ops.math.PrimitivesF32.multiplyAdd;
import static dev.himada.ops.math.PrimitivesF32.polynomial;

import dev.himada.ops.math.MathConstants.F32;

/**
 * The formula of each elementwise operation, for one element. The scalar kernels call these methods, and {@code
 * build/formulas} translates them for the Vector API, C and the GPU. They define the bits of deterministic mode, and keep
 * their error bounds if multiply-adds are fused.
 *
 * <p>An operation's formula has its name in camel case. Its parameters are named x and y for the operands' elements, and
 * p and q for the call's scalars. A formula declares local variables and returns, with no branch or loop. It may use:
 *
 * <ul>
 *   <li>whole numbers, the fields of {@link F32}, arithmetic and other formulas;
 *   <li>{@code abs}, {@code max}, {@code min} and {@code sqrt} of {@link Math}, and the {@link PrimitivesF32};
 *   <li>{@code bits} and {@code fromBits}, with {@code + - & | << >>>} between them. Bits are kept in a {@code var}, and
 *       are the left operand.
 * </ul>
 *
 * <p>The Vector API, which never serves deterministic mode, uses an operation's formula whose name ends in {@code Inexact} if there is one.
 */
public final class FormulasF32 {
    private FormulasF32() {}

    public static float clamp(float x, float p, float q) {
        return Math.min(Math.max(x, p), q);
    }

    public static float add(float x, float y) {
        return x + y;
    }

    public static float subtract(float x, float y) {
        return x - y;
    }

    public static float multiply(float x, float y) {
        return x * y;
    }

    public static float divide(float x, float y) {
        return x / y;
    }

    public static float axpy(float x, float y, float p) {
        return p * x + y;
    }

    public static float scale(float x, float p) {
        return x * p;
    }

    public static float shift(float x, float p) {
        return x + p;
    }

    public static float relu(float x) {
        return Math.max(x, 0);
    }

    public static float abs(float x) {
        return Math.abs(x);
    }

    public static float negate(float x) {
        return -x;
    }

    public static float sqrt(float x) {
        return (float) Math.sqrt(x);
    }

    /**
     * Returns e to the power x, within 4 ulp. It is 2<sup>n</sup>·exp(r), where x = n·ln 2 + r and |r| ≤ (ln 2)/2. The power
     * is applied as two factors, which reach infinity where one would run out of exponents.
     */
    public static float exp(float x) {
        float held = atMost(atLeast(x, -F32.EXP_LIMIT), F32.EXP_LIMIT);
        float rounder = F32.ROUNDER + 2 * F32.EXPONENT_BIAS;
        float biased = biasedPower(held, rounder);
        var power = bits(biased + ifBelow(x, F32.EXP_LEAST_NORMAL, F32.EXP_LIFT, 0));
        var half = power >>> 1;
        float first = expNearZero(remainder(held, biased - rounder)) * fromBits(half << F32.FRACTION_BITS);
        float offset = subnormalOffset(x);
        return fromBits(bits(multiplyAdd(first, fromBits((power - half) << F32.FRACTION_BITS), offset)) - bits(offset));
    }

    /**
     * Returns 0 unless exp(x) is subnormal. Intel processors take a hundred times as long to multiply into that range, so
     * such a result is computed {@link F32#EXP_LIFT} binades too high. Adding this number then rounds it as a subnormal is
     * rounded, and subtracting this number's bits leaves the bits of the result.
     */
    private static float subnormalOffset(float x) {
        return ifBelow(x, F32.EXP_LEAST_NORMAL, F32.LIFTED_LEAST_NORMAL, 0);
    }

    /** Returns exp(x − p), where x ≤ p unless one is NaN. */
    public static float expShifted(float x, float p) {
        return expNonPositive(x - p);
    }

    public static float expShiftedInexact(float x, float p) {
        return expNonPositiveInexact(x - p);
    }

    /** Returns 1 / (1 + exp(−x)), within 4 ulp. */
    public static float sigmoid(float x) {
        // From 40 on, the result rounds to 1.
        float held = -Math.abs(atMost(atLeast(x, -F32.EXP_LIMIT), 40));
        float rounder = F32.ROUNDER + F32.EXPONENT_BIAS + F32.EXP_LIFT;
        float biased = biasedPower(held, rounder);
        float power = powerOfTwo(biased - ifBelow(x, F32.EXP_LEAST_NORMAL, 0, F32.EXP_LIFT));
        float offset = subnormalOffset(x);
        float e = multiplyAdd(expNearZero(remainder(held, biased - rounder)), power, offset);
        // An exponential with an offset is too small to change the denominator, and so passes through the division.
        return fromBits(bits(sigmoidFrom(x, e)) - bits(offset));
    }

    /** Returns the sigmoid of x, given exp(−|x|). */
    private static float sigmoidFrom(float x, float e) {
        return modestQuotient(ifNegative(x, e, 1), 1 + e);
    }

    /** Returns x / y, where y is from 1 to 2<sup>60</sup> and x is no greater in magnitude. A GPU then needs no test of their range. */
    static float modestQuotient(float x, float y) {
        return x / y;
    }

    /** Returns the hyperbolic tangent, within 4 ulp. It is t / (t + 2) for t = exp(2|x|) − 1, with the sign of x. */
    public static float tanh(float x) {
        // From 20 on, the result rounds to 1.
        float held = atMost(Math.abs(x), 20);
        float twice = held + held;
        float rounder = F32.ROUNDER + F32.EXPONENT_BIAS;
        float biased = biasedPower(twice, rounder);
        float r = remainder(twice, biased - rounder);
        float power = powerOfTwo(biased);
        float t = multiplyAdd(expm1NearZero(r), power, power - 1);
        return withSign(modestQuotient(t, t + 2), x);
    }

    /** Makes a magnitude negative if x has its sign bit set. */
    static float withSign(float magnitude, float x) {
        return fromBits(bits(magnitude) | (bits(x) & bits(F32.NEGATIVE_ZERO)));
    }

    /** Returns x·Φ(x), within 6ε·|x|. It is max(x, 0) − |x|·Φ(−|x|), with a polynomial for the logarithm of Φ. */
    public static float gelu(float x) {
        // From 40 on, the tail of the normal distribution comes out as 0.
        float a = atMost(Math.abs(x), 40);
        return multiplyAdd(-a, expNonPositive(polynomial(F32.GELU_SERIES, a)), relu(x));
    }

    public static float geluInexact(float x) {
        float a = atMost(Math.abs(x), 40);
        return multiplyAdd(-a, expNonPositiveInexact(polynomial(F32.GELU_SERIES, a)), relu(x));
    }

    public static float siluInexact(float x) {
        return atLeast(x, -F32.EXP_LIMIT) * sigmoidFrom(x, expNonPositiveInexact(-Math.abs(x)));
    }

    /** Returns x·sigmoid(x), within 6ε·|x|. */
    public static float silu(float x) {
        // The limit keeps −∞ from meeting a sigmoid of 0.
        return atLeast(x, -F32.EXP_LIMIT) * sigmoidFrom(x, expNonPositive(-Math.abs(x)));
    }

    /**
     * Returns the natural logarithm, within 4 ulp. It is n·ln 2 + ln m, where x = 2<sup>n</sup>·m and √½ ≤ m &lt; √2. With f = m − 1
     * and s = f / (m + 1), ln m is 2·atanh(s), which is f less a small correction.
     */
    public static float log(float x) {
        float subnormal = x - F32.LEAST_NORMAL;
        float normal = x * ifNegative(subnormal, F32.FRACTION_SCALE, 1);
        float m = significand(normal);
        float n = biasedExponent(normal)
                - ifNegative(subnormal, F32.EXPONENT_BIAS + F32.FRACTION_BITS, F32.EXPONENT_BIAS);
        float f = m - 1;
        float s = modestQuotient(f, m + 1);
        float square = s * s;
        float ofM = multiplyAdd(s, multiplyAdd(polynomial(F32.LOG_SERIES, square), square, -f), f);
        return logOfSpecial(x, normal, multiplyAdd(n, F32.LN2_HIGH, multiplyAdd(n, F32.LN2_LOW, ofM)));
    }

    /** Returns the m of a normal number. The sum carries into the exponent just when its own significand is at least √2. */
    static float significand(float normal) {
        var shifted = bits(normal) + (bits(1) - bits(F32.ROOT_HALF));
        return fromBits((shifted & F32.FRACTION_MASK) + bits(F32.ROOT_HALF));
    }

    /** Returns the n that goes with that m, plus the bias. */
    static float biasedExponent(float normal) {
        var shifted = bits(normal) + (bits(1) - bits(F32.ROOT_HALF));
        return fromBits((shifted >>> F32.FRACTION_BITS) | bits(F32.FRACTION_SCALE)) - F32.FRACTION_SCALE;
    }

    /** Returns the sine, within 4 ulp. Beyond {@link F32#ANGLE_LIMIT} it returns x, which the driver then replaces. */
    public static float sin(float x) {
        float a = Math.abs(x);
        float biased = multiplyAdd(a, F32.INVERSE_PI, F32.ROUNDER);
        var sign = (bits(biased) << F32.SIGN_SHIFT) + (bits(x) & bits(F32.NEGATIVE_ZERO));
        return ifBelow(F32.ANGLE_LIMIT, a, x, fromBits(bits(sineAfter(a, biased - F32.ROUNDER)) + sign));
    }

    /** Returns the cosine in the same way. It is ±sin(x − n·π), where n is a half less than a whole number. */
    public static float cos(float x) {
        float a = Math.abs(x);
        float biased = multiplyAdd(a, F32.INVERSE_PI, F32.HALF) + F32.ROUNDER;
        float sine = sineAfter(a, (biased - F32.ROUNDER) - F32.HALF);
        return ifBelow(F32.ANGLE_LIMIT, a, x, fromBits(bits(sine) + (bits(biased) << F32.SIGN_SHIFT)));
    }

    /** Returns sin(x − n·π), where that angle is within π/2 of zero. */
    private static float sineAfter(float x, float n) {
        float rough = multiplyAdd(n, -F32.PI_3, multiplyAdd(n, -F32.PI_2, multiplyAdd(n, -F32.PI_1, x)));
        float r = multiplyAdd(n, -F32.PI_6, multiplyAdd(n, -F32.PI_5, multiplyAdd(n, -F32.PI_4, rough)));
        float square = multiplyAdd(r, r, F32.NEGLIGIBLE_SQUARE);
        return atLeast(atMost(multiplyAdd(polynomial(F32.SINE_SERIES, square) * square, r, r), 1), -1);
    }

    /** Returns −∞ for a zero, NaN for a negative number or a NaN, +∞ for +∞, and otherwise the usual result. */
    @SuppressWarnings("IdentityBinaryExpression")
    private static float logOfSpecial(float x, float normal, float usual) {
        float unlessZero = ifNegative(Math.abs(normal) - F32.LEAST_NORMAL, -F32.PLUS_INFINITY, usual);
        // Adding 0 turns −0 into +0, and x − x is NaN for a NaN.
        float unlessNegative = ifNegative(x + 0, fromBits(bits(F32.PLUS_INFINITY) | F32.FRACTION_MASK), unlessZero);
        return ifNegative(F32.GREATEST_FINITE - x, x, unlessNegative + (x - x));
    }

    /** Returns the same bits as {@link #exp} in fewer operations, for x ≤ 0 or NaN. */
    static float expNonPositive(float x) {
        float held = atLeast(x, -F32.EXP_LIMIT);
        float rounder = F32.ROUNDER + F32.EXPONENT_BIAS + F32.EXP_LIFT;
        float biased = biasedPower(held, rounder);
        return expNearZero(remainder(held, biased - rounder)) * F32.EXP_DROP * powerOfTwo(biased);
    }

    /**
     * Returns 0 from about {@link F32#FLUSH_LIMIT} down, so that neither the result nor what is made of it is subnormal. The
     * power of two has an exponent field of 0 there.
     */
    static float expNonPositiveInexact(float x) {
        float held = atLeast(x, F32.FLUSH_LIMIT);
        float rounder = F32.ROUNDER + F32.FLUSH_BIAS;
        float biased = biasedPower(held, rounder);
        return expNearZero(remainder(held, biased - rounder)) * F32.FLUSH_SCALE * powerOfTwo(biased);
    }

    /**
     * Returns the rounder plus the integer n that is nearest to x / ln 2. Its low bits hold n plus the rounder's bias. A tie
     * goes to an even sum, so two exponentials agree only if their biases are both even or both odd.
     */
    static float biasedPower(float x, float rounder) {
        return multiplyAdd(x, F32.LOG2_E, rounder);
    }

    /** Returns the power of two whose biased exponent is in the low bits of the argument. */
    static float powerOfTwo(float biased) {
        return fromBits(bits(biased) << F32.FRACTION_BITS);
    }

    /** Returns x − n·ln 2. */
    static float remainder(float x, float n) {
        return multiplyAdd(n, -F32.LN2_LOW, multiplyAdd(n, -F32.LN2_HIGH, x));
    }

    /** Returns exp(r) − 1. Forming that from exp(r) would lose the digits of a small r. */
    static float expm1NearZero(float r) {
        return multiplyAdd(polynomial(F32.EXP_SERIES, r) * r, r, r);
    }

    static float expNearZero(float r) {
        return multiplyAdd(multiplyAdd(polynomial(F32.EXP_SERIES, r), r, 1), r, 1);
    }
}
