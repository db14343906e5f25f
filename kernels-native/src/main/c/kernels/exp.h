/*
 * The exponential, as exp(x) = 2^n * exp(r) with x = n * ln 2 + r and |r| <= (ln 2) / 2. Without fused multiply-adds
 * these give the bits of dev.himada.spi.leaf.MathF32 and MathF64.
 */
#pragma once

#include "../simd/simd.h"
#include "terms.h"

static const real EXP_TERMS[] = {EXP_COEFFICIENTS};

/* Evaluates an array of coefficients, highest power first. A constant scale folds into them, and so costs nothing. */
#define POLYNOMIAL(terms, x, scale) polynomial(terms, sizeof terms / sizeof(real), x, scale)

INLINE vec polynomial(const real *terms, int count, vec x, real scale) {
    vec sum = v_set(terms[0] * scale);
    UNROLL for (int i = 1; i < count; i++) {
        sum = v_multiply_add(sum, x, v_set(terms[i] * scale));
    }
    return sum;
}

struct reduced {
    vec n;
    vec r;
    /* Has n + bias in its low bits. */
    words biased;
};

/* A tie goes to an even n + bias, so the parity of the bias is part of the result. */
INLINE struct reduced exp_reduce(vec x, int bias) {
    /* Adding 1.5 * 2^FRACTION_BITS rounds to an integer, and leaves it in the low bits. */
    vec rounder = v_set((real)(3ull << (FRACTION_BITS - 1)) + (real)bias);
    vec biased = v_multiply_add(x, v_set(LOG2_E), rounder);
    vec n = biased - rounder;
    vec r = v_multiply_add(n, v_set(-LN2_LOW), v_multiply_add(n, v_set(-LN2_HIGH), x));
    return (struct reduced){n, r, (words)biased};
}

INLINE vec power_of_two(words biased) { return (vec)(biased << FRACTION_BITS); }

/* Returns scale * exp(r), for a power of two as the scale. */
INLINE vec exp_near_zero(vec r, real scale) {
    return v_multiply_add(v_multiply_add(POLYNOMIAL(EXP_TERMS, r, scale), r, v_set(scale)), r, v_set(scale));
}

/* Two factors reach the subnormals and infinity, where one would run out of exponents. The first product is exact. */
INLINE vec exp_any(vec x) {
    struct reduced e = exp_reduce(v_lesser(v_set(EXP_LIMIT), v_greater(v_set(-EXP_LIMIT), x)), 2 * EXPONENT_BIAS);
#if HAS_SCALE
    return v_scale(exp_near_zero(e.r, 1), e.n);
#else
    words half = e.biased >> 1;
    return exp_near_zero(e.r, 1) * power_of_two(half) * power_of_two(e.biased - half);
#endif
}

/* Returns exp(x) for x <= 0 or NaN. Lifting the power by 2^65 lets one product round into the subnormal range. */
INLINE vec exp_nonpositive(vec x) {
    struct reduced e = exp_reduce(x, EXPONENT_BIAS + 65);
    vec result = exp_near_zero(e.r, (real)0x1p-65) * power_of_two(e.biased);
    return v_zero_where(v_below(x, v_set(-EXP_LIMIT)), result);
}
