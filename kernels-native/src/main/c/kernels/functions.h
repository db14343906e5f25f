/*
 * The functions of one element. formulas.h is generated from dev.himada.ops.math.FormulasF32, which explains them. This
 * file defines the primitives that it uses, and replaces the formulas that have a faster form here. Without fused
 * multiply-adds, every one gives the bits of its Java formula.
 */
#pragma once

#include "../simd/simd.h"
#include "constants.h"
#include "operations.h"

INLINE words v_bits(vec x) { return (words)x; }
INLINE vec v_from_bits(words bits) { return (vec)bits; }

/* The instructions give their second operand if either is NaN, so a NaN in x passes through. */
INLINE vec v_at_most(vec x, vec limit) { return v_lesser(limit, x); }
INLINE vec v_at_least(vec x, vec limit) { return v_greater(limit, x); }

INLINE vec v_if_negative(vec test, vec negative, vec otherwise) { return v_select(v_below(test, v_set(0)), negative, otherwise); }

/* Selecting between a value and a constant zero takes one step instead of a blend. */
INLINE vec v_if_below(vec x, vec limit, vec below, vec otherwise) {
    mask m = v_below(x, limit);
    if (__builtin_constant_p(below[0]) && below[0] == 0) {
        return v_zero_where(m, otherwise);
    }
    return __builtin_constant_p(otherwise[0]) && otherwise[0] == 0 ? v_keep_where(m, below) : v_select(m, below, otherwise);
}

/* Java's Math.max and Math.min, for which a NaN wins and -0 is less than +0. */
INLINE vec v_max(vec a, vec b) { return v_select(v_unordered(a, b), a + b, (vec)((words)v_greater(a, b) & (words)v_greater(b, a))); }
INLINE vec v_min(vec a, vec b) { return -v_max(-a, -b); }

#define ALL_FUNCTIONS
#define TUNED_CLAMP
#define TUNED_RELU
#define TUNED_EXP_NON_POSITIVE_INEXACT
#if HAS_FMA && !EXACT
#define TUNED_EXP_NON_POSITIVE
#define TUNED_PRODUCT_LESS
#endif
#if HAS_SCALE
#define TUNED_EXP
#define TUNED_LOG_OF_SPECIAL
#endif
#include "formulas.h"

/*
 * The instructions treat -0 and +0 as equal, so this leaves a -0 where the lower bound is +0, and a +0 where the upper
 * bound is -0. For those two bounds, map.h calls clamp_at_zero instead.
 */
INLINE vec f_clamp(vec x, vec p, vec q) { return v_at_most(v_at_least(x, p), q); }

/* The maximum lets NaN and -0 through, and adding +0 turns the second into +0. */
INLINE vec f_relu(vec x) { return v_at_least(x, v_set(0)) + v_set(0); }

/* This folds FLUSH_SCALE into the coefficients. */
INLINE vec f_exp_non_positive_inexact(vec x) {
    vec held = v_at_least(x, v_set(FLUSH_LIMIT));
    vec rounder = v_set(ROUNDER + FLUSH_BIAS);
    vec biased = f_biased_power(held, rounder);
    vec r = f_remainder(held, biased - rounder);
    vec scale = v_set(FLUSH_SCALE);
    return v_multiply_add(v_multiply_add(exp_series(r, FLUSH_SCALE), r, scale), r, scale) * f_power_of_two(biased);
}

/* A set without fused multiply-adds has one build, which also serves deterministic mode. */
#if HAS_FMA && !EXACT
INLINE vec f_exp_non_positive(vec x) { return f_exp_non_positive_inexact(x); }

INLINE vec f_product_less(vec a, vec b, vec c) { return v_fused(a, b, -c); }
#endif

#if HAS_SCALE
/* From its low end, the table has NaN for both NaNs, -inf for zero, no change for 1, NaN for -inf, +inf, and NaN for a negative number. */
INLINE vec f_log_of_special(vec x, vec normal __attribute__((unused)), vec usual) { return v_fix_up(usual, x, 0x03530422); }

/* One instruction applies the whole power of two, and another rounds a subnormal result to its bits. */
INLINE vec f_exp(vec x) {
    vec held = v_at_most(v_at_least(x, v_set(-EXP_LIMIT)), v_set(EXP_LIMIT));
    vec rounder = v_set(ROUNDER + 2 * EXPONENT_BIAS);
    vec n = f_biased_power(held, rounder) - rounder;
    mask subnormal = v_below(x, v_set(EXP_LEAST_NORMAL));
    vec power = v_select(subnormal, n + v_set(EXPONENT_BIAS + FRACTION_BITS - 1), n);
    return v_to_integer_where(subnormal, v_scale(f_exp_near_zero(f_remainder(held, n)), power));
}
#endif
