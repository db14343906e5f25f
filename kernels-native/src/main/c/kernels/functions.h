/*
 * The functions of one element. formulas.h is generated from dev.himada.ops.math.FormulasF32, which explains them. This
 * file defines the primitives that it uses, and replaces the formulas that have a faster form here. Without fused
 * multiply-adds, every one gives the bits of its Java formula.
 */
#pragma once

#include "../simd/simd.h"
#include "operations.h"
#include "terms.h"

INLINE words v_bits(vec x) { return (words)x; }
INLINE vec v_from_bits(words bits) { return (vec)bits; }

/* The instructions give their second operand if either is NaN, so a NaN in x passes through. */
INLINE vec v_at_most(vec x, vec limit) { return v_lesser(limit, x); }
INLINE vec v_at_least(vec x, vec limit) { return v_greater(limit, x); }

INLINE vec v_if_negative(vec test, vec negative, vec otherwise) {
    return v_select(v_below(test, v_set(0)), negative, otherwise);
}

/* Java's Math.max and Math.min, for which a NaN wins and -0 is less than +0. */
INLINE vec v_max(vec a, vec b) {
    return v_select(v_unordered(a, b), a + b, (vec)((words)v_greater(a, b) & (words)v_greater(b, a)));
}
INLINE vec v_min(vec a, vec b) { return -v_max(-a, -b); }

#define TUNED_CLAMP
#define TUNED_RELU
#define TUNED_EXP_NON_POSITIVE
#if HAS_SCALE
#define TUNED_EXP
#endif
#include "formulas.h"

/*
 * The instructions treat -0 and +0 as equal, so this leaves a -0 where the lower bound is +0, and a +0 where the upper
 * bound is -0. For those two bounds, map.h calls clamp_at_zero instead.
 */
INLINE vec f_clamp(vec x, vec p, vec q) { return v_at_most(v_at_least(x, p), q); }

/* The maximum lets NaN and -0 through, and adding +0 turns the second into +0. */
INLINE vec f_relu(vec x) { return v_at_least(x, v_set(0)) + v_set(0); }

/* This folds EXP_DROP into the coefficients, and zeroes the lanes that underflow instead of limiting x first. */
INLINE vec f_exp_non_positive(vec x) {
    vec rounder = v_set(ROUNDER + EXPONENT_BIAS + EXP_LIFT);
    vec biased = f_biased_power(x, rounder);
    vec r = f_remainder(x, biased - rounder);
    vec dropped = v_multiply_add(v_multiply_add(exp_series(r, EXP_DROP), r, v_set(EXP_DROP)), r, v_set(EXP_DROP));
    return v_zero_where(v_below(x, v_set(-EXP_LIMIT)), dropped * f_power_of_two(biased));
}

#if HAS_SCALE
/* One instruction applies the whole power of two. */
INLINE vec f_exp(vec x) {
    vec held = v_at_most(v_at_least(x, v_set(-EXP_LIMIT)), v_set(EXP_LIMIT));
    vec rounder = v_set(ROUNDER + 2 * EXPONENT_BIAS);
    vec n = f_biased_power(held, rounder) - rounder;
    return v_scale(f_exp_near_zero(f_remainder(held, n)), n);
}
#endif
