/* The exponential, as exp(x) = 2^n * exp(r) with x = n * ln 2 + r and |r| <= (ln 2) / 2. */
#pragma once

#include "../simd/simd.h"

/*
 * EXP_TERMS interpolates (exp(r) - 1 - r) / r^2 at Chebyshev nodes, highest power first. LN2_HIGH ends in enough zero
 * bits that its product with any n is exact without a fused multiply-add. Below EXP_UNDERFLOW the result rounds to 0.
 */
#if BITS == 32
static const real EXP_TERMS[] = {0x1.6d112cp-10f, 0x1.120b90p-7f, 0x1.55551ap-5f, 0x1.5554dcp-3f, 0x1.000000p-1f};
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 0x1.7f7d1cp-20f
#define EXP_UNDERFLOW (-104.0f)
#else
static const real EXP_TERMS[] = {
    0x1.af38c67fbb53fp-26, 0x1.28919ccaf9211p-22, 0x1.71de0da24602dp-19, 0x1.a019b8f9792eep-16,
    0x1.a01a01a7c73c0p-13, 0x1.6c16c17890eb4p-10, 0x1.11111111109afp-7, 0x1.5555555553d56p-5,
    0x1.5555555555556p-3, 0x1.0000000000001p-1};
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define EXP_UNDERFLOW (-746.0)
#endif

#define LOG2_E ((real)0x1.71547652b82fep0)
#define FRACTION_BITS BY_TYPE(23, 52)
#define EXPONENT_BIAS BY_TYPE(127, 1023)

/* Returns r, and sets power to 2^(n + lift), which must be a normal number. */
INLINE vec exp_reduce(vec x, int lift, vec *power) {
    /* Adding 1.5 * 2^FRACTION_BITS rounds to an integer, and leaves it in the low bits. */
    vec rounder = v_set((real)(3ull << (FRACTION_BITS - 1)) + (real)(EXPONENT_BIAS + lift));
    vec biased = v_multiply_add(x, v_set(LOG2_E), rounder);
    vec n = biased - rounder;
    *power = (vec)((words)biased << FRACTION_BITS);
    return v_multiply_add(n, v_set(-LN2_LOW), v_multiply_add(n, v_set(-LN2_HIGH), x));
}

/* Returns scale * (exp(r) - 1) / r. A constant power of two folds into the coefficients, and so costs nothing. */
INLINE vec exp_slope(vec r, real scale) {
    vec sum = v_set(EXP_TERMS[0] * scale);
    UNROLL for (unsigned i = 1; i < sizeof EXP_TERMS / sizeof(real); i++) {
        sum = v_multiply_add(sum, r, v_set(EXP_TERMS[i] * scale));
    }
    return v_multiply_add(sum, r, v_set(scale));
}

/* Returns exp(x) for x <= 0 or NaN. Lifting the power by 2^64 lets one product round into the subnormal range. */
INLINE vec exp_nonpositive(vec x) {
    const real drop = (real)0x1p-64;
    vec power;
    vec r = exp_reduce(x, 64, &power);
    vec result = v_multiply_add(exp_slope(r, drop), r, v_set(drop)) * power;
    return v_zero_where(v_below(x, v_set(EXP_UNDERFLOW)), result);
}
