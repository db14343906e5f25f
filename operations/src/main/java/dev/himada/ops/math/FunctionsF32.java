// Twins: f64
package dev.himada.ops.math;

import static dev.himada.ops.math.FormulasF32.biasedExponent;
import static dev.himada.ops.math.FormulasF32.biasedPower;
import static dev.himada.ops.math.FormulasF32.expNearZero;
import static dev.himada.ops.math.FormulasF32.expm1NearZero;
import static dev.himada.ops.math.FormulasF32.log;
import static dev.himada.ops.math.FormulasF32.modestQuotient;
import static dev.himada.ops.math.FormulasF32.powerOfTwo;
import static dev.himada.ops.math.FormulasF32.remainder;
import static dev.himada.ops.math.FormulasF32.significand;
import static dev.himada.ops.math.FormulasF32.withSign;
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
 * The functions that only users' formulas call, under the rules of {@link FormulasF32}. Each has the special cases of {@link Math}, and
 * is within 4 ulp unless it says otherwise.
 */
public final class FunctionsF32 {
    private FunctionsF32() {}

    public static float minimum(float x, float y) {
        return Math.min(x, y);
    }

    public static float maximum(float x, float y) {
        return Math.max(x, y);
    }

    /** A magnitude of {@link F32#FRACTION_SCALE} or more is whole, and adding that to a lesser one rounds it. */
    public static float floor(float x) {
        float a = Math.abs(x);
        float nearest = withSign((a + F32.FRACTION_SCALE) - F32.FRACTION_SCALE, x);
        return ifBelow(a, F32.FRACTION_SCALE, nearest - ifBelow(x, nearest, 1, 0), x);
    }

    public static float ceil(float x) {
        return -floor(-x);
    }

    /** Returns 2<sup>n</sup>·(exp(r) − 1) + (2<sup>n</sup> − 1), which is halved until the end so that 2<sup>n</sup> cannot overflow. */
    public static float expm1(float x) {
        // From −40 down, the result rounds to −1.
        float held = atMost(atLeast(x, -40), F32.OVERFLOWING_EXPONENT);
        float rounder = F32.ROUNDER + F32.EXPONENT_BIAS - 1;
        float biased = biasedPower(held, rounder);
        float power = powerOfTwo(biased);
        float half = multiplyAdd(expm1NearZero(remainder(held, biased - rounder)), power, power - F32.HALF);
        return ifBelow(Math.abs(x), F32.NEGLIGIBLE_SQUARE, x, half + half);
    }

    /** Returns the logarithm of the rounded sum, corrected by what the rounding lost. From 2²⁰ on, that no longer counts. */
    public static float log1p(float x) {
        float sum = 1 + x;
        float held = atMost(x, 1048576);
        return withSign(log(sum) + (held - ((1 + held) - 1)) / atLeast(sum, F32.LEAST_NORMAL), x);
    }

    /**
     * Returns the tangent up to {@link F32#ANGLE_LIMIT}, from that of the angle r that is left after the nearest number of quarter
     * turns. The tangent magnifies an error of r, so what each subtraction loses is added back.
     */
    public static float tan(float x) {
        float biased = multiplyAdd(x, 2 * F32.INVERSE_PI, F32.ROUNDER);
        float n = (biased - F32.ROUNDER) * -F32.HALF;
        float second = multiplyAdd(n, F32.PI_2, multiplyAdd(n, F32.PI_1, x));
        float third = multiplyAdd(n, F32.PI_3, second);
        float fourth = multiplyAdd(n, F32.PI_4, third);
        float fifth = multiplyAdd(n, F32.PI_5, fourth);
        float lost = multiplyAdd(n, F32.PI_3, second - third)
                + multiplyAdd(n, F32.PI_4, third - fourth)
                + multiplyAdd(n, F32.PI_5, fourth - fifth);
        float r = fifth + multiplyAdd(n, F32.PI_6, lost);
        float square = multiplyAdd(r, r, F32.NEGLIGIBLE_SQUARE);
        float tangent = multiplyAdd(polynomial(F32.TAN_SERIES, square) * square, r, r);
        float odd = fromBits((bits(biased) << F32.SIGN_SHIFT) | bits(1));
        return ifBelow(Math.abs(x), F32.NEGLIGIBLE_SQUARE, x, ifNegative(odd, -1 / tangent, tangent));
    }

    public static float asin(float x) {
        float a = Math.abs(x);
        float angle = reducedArcsine(a);
        return withSign(ifBelow(a, F32.HALF, angle, multiplyAdd(angle, -2, F32.HALF_PI) + F32.HALF_PI_LOW), x);
    }

    public static float acos(float x) {
        float a = Math.abs(x);
        float angle = reducedArcsine(a);
        float twice = angle + angle;
        return ifBelow(a, F32.HALF, F32.HALF_PI - withSign(angle, x), ifNegative(x, 2 * F32.HALF_PI - twice, twice));
    }

    /** Returns the arcsine of a magnitude below ½, and half the arccosine of any other, which is the arcsine of √((1 − a)/2). */
    private static float reducedArcsine(float a) {
        float square = ifBelow(a, F32.HALF, multiplyAdd(a, a, F32.NEGLIGIBLE_SQUARE), (1 - a) * F32.HALF);
        float sine = ifBelow(a, F32.HALF, a, (float) Math.sqrt(square));
        return multiplyAdd(polynomial(F32.ARCSINE_SERIES, square) * square, sine, sine);
    }

    public static float atan(float x) {
        float a = Math.abs(x);
        float angle = arctangentToOne(ifBelow(a, 1, a, 1 / a));
        return withSign(ifBelow(a, 1, angle, F32.HALF_PI - angle), x);
    }

    /** Returns the angle of the point whose ordinate is x and whose abscissa is y, which is the order of {@link Math#atan2}. */
    public static float atan2(float x, float y) {
        float rise = Math.abs(x);
        float run = Math.abs(y);
        float lesser = ifBelow(run, rise, run, rise);
        float greater = ifBelow(run, rise, rise, run);
        // Two zeros have the slope 0, and two infinities the slope 1.
        float slope = lesser / atLeast(greater, F32.LEAST_POSITIVE);
        float angle = arctangentToOne(ifBelow(-lesser, -F32.GREATEST_FINITE, atMost(greater, 1), slope));
        float acute = ifBelow(run, rise, F32.HALF_PI - angle, angle);
        return withSign(ifNegative(withSign(1, y), 2 * F32.HALF_PI - acute, acute), x);
    }

    private static float arctangentToOne(float slope) {
        float square = multiplyAdd(slope, slope, F32.NEGLIGIBLE_SQUARE);
        return multiplyAdd(polynomial(F32.ARCTAN_SERIES, square) * square, slope, slope);
    }

    public static float erf(float x) {
        // From 6 on, the result rounds to 1.
        float a = atMost(Math.abs(x), 6);
        float series = multiplyAdd(polynomial(F32.ERF_SERIES, multiplyAdd(a, a, F32.NEGLIGIBLE_SQUARE)), a, a);
        return withSign(ifBelow(a, 1, series, 1 - gaussianTail(a, 2 * F32.ROOT_HALF, -1, 2)), x);
    }

    /** Returns 1 − erf(x), within 16 ulp. */
    public static float erfc(float x) {
        float a = atMost(Math.abs(x), F32.ERFC_LIMIT);
        float tail = ifBelow(a, F32.NEGLIGIBLE_SQUARE, 1, gaussianTail(a, 2 * F32.ROOT_HALF, -1, 2));
        return ifNegative(x, 2 - tail, tail);
    }

    /** Returns the standard normal distribution function Φ, within 16 ulp. */
    public static float normcdf(float x) {
        float a = atMost(Math.abs(x), F32.TAIL_LIMIT);
        float tail = ifBelow(a, F32.NEGLIGIBLE_SQUARE, F32.HALF, gaussianTail(a, 1, -F32.HALF, 1));
        return ifNegative(x, tail, 1 - tail);
    }

    /**
     * Returns weight·Φ(−stretch·a), where rate is −stretch²/2. That is exp(rate·a²) times a slowly falling factor. The exponent
     * reaches the hundreds, so what its rounding loses is added back.
     */
    private static float gaussianTail(float a, float stretch, float rate, float weight) {
        float inverse = modestQuotient(1, multiplyAdd(a, stretch, F32.TAIL_MIDDLE));
        float factor = polynomial(F32.TAIL_SERIES, multiplyAdd(inverse, -2 * F32.TAIL_MIDDLE, 1)) * inverse;
        float exponent = a * rate * a;
        float rest = productLess(a * rate, a, exponent);
        float rounder = F32.ROUNDER + F32.EXPONENT_BIAS + F32.EXP_LIFT;
        float biased = biasedPower(exponent, rounder);
        float mantissa = expNearZero(remainder(exponent, biased - rounder) + rest);
        return mantissa * (factor * (weight * F32.EXP_DROP)) * powerOfTwo(biased);
    }

    /** Returns the leading half of a number's bits. The product of two such halves is exact. */
    private static float highHalf(float x) {
        return fromBits(bits(x) & F32.HIGH_HALF_MASK);
    }

    /** Returns x to the power y, and exactly so for whole numbers whose power the type can hold. */
    public static float pow(float x, float y) {
        float a = Math.abs(x);
        // A greater exponent is even, and takes any base but 1 out of range.
        float b = atMost(Math.abs(y), F32.HUGE_EXPONENT);
        float magnitude = powerOfMagnitude(a, withSign(b, y));
        // This is 0 for an even exponent, 1 for an odd one, and between them for a fraction.
        float whole = atMost(b, 2 * F32.FRACTION_SCALE);
        float fromEven =
                Math.abs(multiplyAdd(multiplyAdd(whole, F32.HALF, F32.FRACTION_SCALE) - F32.FRACTION_SCALE, -2, whole));
        // This is infinite or NaN just where the result is undefined.
        float undefined = atMost(a, 1)
                + b
                + ifBelow(Math.abs(a - 1), F32.LEAST_NORMAL, y, 0)
                + ifBelow(
                        a,
                        F32.PLUS_INFINITY,
                        ifNegative(
                                x + 0, ifBelow(fromEven * (1 - fromEven), F32.LEAST_POSITIVE, 0, F32.PLUS_INFINITY), 0),
                        0);
        float sign = ifBelow(fromEven, 1, 0, x);
        return ifBelow(b, F32.LEAST_POSITIVE, 1, withSign(multiplyAdd(undefined, 0, magnitude), sign));
    }

    /**
     * Returns 2 to the power y·log₂a. That product reaches the hundreds, so each quantity has a low part beside it. For a =
     * 2<sup>n</sup>·m and s = (m − 1)/(m + 1), log₂m is s·(3 + s² + s⁴·series) · 2/(3·ln 2).
     */
    private static float powerOfMagnitude(float a, float y) {
        float normal = a * ifBelow(a, F32.LEAST_NORMAL, F32.FRACTION_SCALE, 1);
        float n = biasedExponent(normal)
                - ifBelow(a, F32.LEAST_NORMAL, F32.EXPONENT_BIAS + F32.FRACTION_BITS, F32.EXPONENT_BIAS);
        float m = significand(normal);
        float sum = m + 1;
        float inverse = 1 / sum;
        float s = (m - 1) * inverse;
        float sLow = multiplyAdd(s, (sum - 1) - m, -productLess(s, sum, m - 1)) * inverse;
        float square = s * s;
        float squareLow = multiplyAdd(s + s, sLow, productLess(s, s, square));
        float series = 3 + square;
        float small = multiplyAdd(squareLow, square, squareLow + (square - (series - 3)));
        float seriesLow = multiplyAdd(polynomial(F32.PRECISE_LOG_SERIES, square), square * square, small);
        float scaled = s * F32.LOG2_FACTOR;
        float scaledLow = multiplyAdd(
                s, F32.LOG2_FACTOR_LOW, multiplyAdd(sLow, F32.LOG2_FACTOR, productLess(s, F32.LOG2_FACTOR, scaled)));
        float ofM = scaled * series;
        float logarithm = n + ofM;
        float lost = multiplyAdd(scaledLow, series, productLess(scaled, series, ofM) + (ofM - (logarithm - n)));
        float high = y * logarithm;
        float low = multiplyAdd(y, multiplyAdd(scaled, seriesLow, lost), productLess(y, logarithm, high));
        float beyond = withSign(F32.POWER_LIMIT + 1, y);
        return twoToThe(ifBelow(a, F32.LEAST_POSITIVE, -beyond, ifBelow(-a, -F32.GREATEST_FINITE, beyond, high)), low);
    }

    /** Returns a·b − c without rounding the product, where c is close to that. A fused multiply-add does this in one step. */
    private static float productLess(float a, float b, float c) {
        float aHigh = highHalf(a);
        float bHigh = highHalf(b);
        return (aHigh * bHigh - c) + aHigh * (b - bHigh) + (a - aHigh) * b;
    }

    /** Returns 2 to the power of a sum. Before its last rounding, the result is well within half an ulp. */
    private static float twoToThe(float high, float low) {
        float held = atMost(atLeast(high, -F32.POWER_LIMIT), F32.POWER_LIMIT);
        float rest = ifBelow(Math.abs(high), F32.POWER_LIMIT, low, 0);
        float rounder = F32.ROUNDER + 2 * F32.EXPONENT_BIAS;
        float biased = (held + rest) + rounder;
        float rough = held - (biased - rounder);
        float fraction = rough + rest;
        float r = fraction * F32.LN2;
        float rLow = multiplyAdd(
                rest - (fraction - rough),
                F32.LN2,
                multiplyAdd(fraction, F32.LN2_REST, productLess(fraction, F32.LN2, r)));
        float leading = 1 + r;
        float series = multiplyAdd(polynomial(F32.POWER_SERIES, r), r, F32.HALF);
        float mantissa = leading + multiplyAdd(series, r * r, multiplyAdd(rLow, leading, (1 - leading) + r));
        var half = bits(biased) >>> 1;
        return mantissa * fromBits(half << F32.FRACTION_BITS) * fromBits((bits(biased) - half) << F32.FRACTION_BITS);
    }
}
