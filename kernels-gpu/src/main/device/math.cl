/* Functions of one element. They follow MathF32 and MathF64, since vendors' own may be less accurate than 4 ulp. */

/* Math.max and Math.min: NaN wins, and -0 is below +0. */
FUNCTION real greater(real a, real b) { return a > b ? a : b > a ? b : a == b ? to_real(to_word(a) & to_word(b)) : a + b; }

FUNCTION real lesser(real a, real b) { return a < b ? a : b < a ? b : a == b ? to_real(to_word(a) | to_word(b)) : a + b; }

#define POLYNOMIAL(name, ...)                                                                                         \
    FUNCTION real name(real x) {                                                                                      \
        const real terms[] = {__VA_ARGS__};                                                                           \
        real sum = terms[0];                                                                                          \
        UNROLL for (int i = 1; i < (int)(sizeof terms / sizeof(real)); i++) { sum = fma(sum, x, terms[i]); }          \
        return sum;                                                                                                   \
    }

POLYNOMIAL(exp_polynomial, EXP_COEFFICIENTS)
POLYNOMIAL(gelu_polynomial, GELU_COEFFICIENTS)

/* Returns r for x = n * ln 2 + r, and leaves n + bias in the low bits of biased. */
FUNCTION real exp_reduce(real x, int bias, word *biased) {
    real rounder = (real)((word)3 << (FRACTION_BITS - 1)) + (real)bias;
    real sum = fma(x, LOG2_E, rounder);
    real n = sum - rounder;
    *biased = to_word(sum);
    return fma(n, -LN2_LOW, fma(n, -LN2_HIGH, x));
}

FUNCTION real power_of_two(word biased) { return to_real(biased << FRACTION_BITS); }

FUNCTION real exp_near_zero(real r) { return fma(fma(exp_polynomial(r), r, (real)1), r, (real)1); }

FUNCTION real exp_any(real x) {
    word biased;
    real r = exp_reduce(x < -EXP_LIMIT ? -EXP_LIMIT : x > EXP_LIMIT ? EXP_LIMIT : x, 2 * EXPONENT_BIAS, &biased);
    return exp_near_zero(r) * power_of_two(biased >> 1) * power_of_two(biased - (biased >> 1));
}

FUNCTION real exp_nonpositive(real x) {
    word biased;
    real r = exp_reduce(x < -EXP_LIMIT ? -EXP_LIMIT : x, EXPONENT_BIAS + 65, &biased);
    return exp_near_zero(r) * (real)0x1p-65f * power_of_two(biased);
}

FUNCTION real sigmoid(real x) {
    real e = exp_nonpositive(-fabs(x));
    return (x < 0 ? e : 1) / (1 + e);
}

FUNCTION real hyperbolic_tangent(real x) {
    word biased;
    real r = exp_reduce(2 * lesser(fabs(x), TANH_LIMIT), EXPONENT_BIAS, &biased);
    real power = power_of_two(biased);
    real t = fma(fma(exp_polynomial(r) * r, r, r), power, power - 1);
    return copysign(t / (t + 2), x);
}

FUNCTION real gelu(real x) {
    real a = lesser(fabs(x), GELU_LIMIT);
    return fma(-a, exp_nonpositive(gelu_polynomial(a)), greater(x, 0));
}

FUNCTION real silu(real x) { return greater(x, -EXP_LIMIT) * sigmoid(x); }

/* Kahan's sum, whose error does not grow with the count. An infinite total has no remainder, which would be NaN. */
typedef struct {
    real total;
    real excess;
} running_sum;

FUNCTION void accumulate(running_sum *sum, real term) {
    real corrected = term - sum->excess;
    real total = sum->total + corrected;
    sum->excess = fabs(total) < INFINITE ? (total - sum->total) - corrected : 0;
    sum->total = total;
}
