/* Functions of the exponential. They follow dev.himada.spi.leaf.MathF32 and MathF64, which explain them. */
#pragma once

#include "exp.h"

static const real GELU_TERMS[] = {GELU_COEFFICIENTS};

INLINE vec v_sigmoid(vec x) {
    vec e = exp_nonpositive(-v_abs(x));
    return v_select(v_below(x, v_set(0)), e, v_set(1)) / (v_set(1) + e);
}

INLINE vec v_tanh(vec x) {
    vec held = v_lesser(v_set(TANH_LIMIT), v_abs(x));
    struct reduced e = exp_reduce(held + held, EXPONENT_BIAS);
    vec power = power_of_two(e.biased);
    vec small = v_multiply_add(POLYNOMIAL(EXP_TERMS, e.r, 1) * e.r, e.r, e.r);
    vec t = v_multiply_add(small, power, power - v_set(1));
    return (vec)((words)(t / (t + v_set(2))) | ((words)x & (words)v_set((real)-0.0)));
}

INLINE vec v_gelu(vec x) {
    vec a = v_lesser(v_set(GELU_LIMIT), v_abs(x));
    return v_multiply_add(-a, exp_nonpositive(POLYNOMIAL(GELU_TERMS, a, 1)), v_relu(x));
}

INLINE vec v_silu(vec x) { return v_greater(v_set(-EXP_LIMIT), x) * v_sigmoid(x); }
