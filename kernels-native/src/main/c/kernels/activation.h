/* Functions of the exponential. They follow dev.himada.spi.leaf.MathF32 and MathF64, which explain them. */
#pragma once

#include "exp.h"

#define TANH_LIMIT 20
#define GELU_LIMIT 40

/* A fit to the logarithm of the normal distribution's tail, highest power first. */
#if BITS == 32
static const real GELU_TERMS[] = {
    -0x1.791d40p-12f, 0x1.4f9240p-8f, -0x1.2a5314p-5f, -0x1.45fc96p-2f, -0x1.98826cp-1f, -0x1.62e444p-1f};
#else
static const real GELU_TERMS[] = {
    -0x1.160b19c6d6742p-50, 0x1.cc80891fa163fp-45, -0x1.607c91dfe4882p-40, 0x1.4a6794e837603p-36,
    -0x1.a68de5d97f2a6p-33, 0x1.82d1bbc82074fp-30, -0x1.ff7f93f6415d5p-28, 0x1.d1f06eb1a58ecp-26,
    -0x1.c55115839beb0p-25, -0x1.35cfa065d63b1p-24, 0x1.f6ddcff8117ccp-21, -0x1.80fd1e6066f5fp-19,
    -0x1.ac7d808d1eefcp-20, 0x1.b56af2da9c975p-15, -0x1.bca218384109dp-13, 0x1.363181171b311p-15,
    0x1.396688428d07fp-8, -0x1.29a94805214d8p-5, -0x1.45f306dc83a9ap-2, -0x1.9884533d43ba2p-1, -0x1.62e42fefa39e9p-1};
#endif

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
