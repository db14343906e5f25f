/*
 * The constants of the exponential and its kin, as in dev.himada.spi.leaf.TermsF32 and TermsF64. The GPU kernels use
 * this file too, so it holds nothing but macros. Coefficients have the highest power first.
 *
 * EXP_COEFFICIENTS interpolate (exp(r) - 1 - r) / r^2 at Chebyshev nodes. GELU_COEFFICIENTS fit the logarithm of the
 * normal distribution's tail. LN2_HIGH ends in enough zero bits that its product with any n is exact without a fused
 * multiply-add. The exponential rounds to 0 at -EXP_LIMIT.
 */
#ifndef HIMADA_TERMS_H
#define HIMADA_TERMS_H

#define TANH_LIMIT 20
#define GELU_LIMIT 40

#if BITS == 32
#define FRACTION_BITS 23
#define EXPONENT_BIAS 127
#define LOG2_E 0x1.715476p0f
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 0x1.7f7d1cp-20f
#define EXP_LIMIT 104.0f
#define EXP_COEFFICIENTS 0x1.6d112cp-10f, 0x1.120b90p-7f, 0x1.55551ap-5f, 0x1.5554dcp-3f, 0x1.000000p-1f
#define GELU_COEFFICIENTS \
    -0x1.791d40p-12f, 0x1.4f9240p-8f, -0x1.2a5314p-5f, -0x1.45fc96p-2f, -0x1.98826cp-1f, -0x1.62e444p-1f
#else
#define FRACTION_BITS 52
#define EXPONENT_BIAS 1023
#define LOG2_E 0x1.71547652b82fep0
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define EXP_LIMIT 746.0
#define EXP_COEFFICIENTS \
    0x1.af38c67fbb53fp-26, 0x1.28919ccaf9211p-22, 0x1.71de0da24602dp-19, 0x1.a019b8f9792eep-16, \
    0x1.a01a01a7c73c0p-13, 0x1.6c16c17890eb4p-10, 0x1.11111111109afp-7, 0x1.5555555553d56p-5, \
    0x1.5555555555556p-3, 0x1.0000000000001p-1
#define GELU_COEFFICIENTS \
    -0x1.160b19c6d6742p-50, 0x1.cc80891fa163fp-45, -0x1.607c91dfe4882p-40, 0x1.4a6794e837603p-36, \
    -0x1.a68de5d97f2a6p-33, 0x1.82d1bbc82074fp-30, -0x1.ff7f93f6415d5p-28, 0x1.d1f06eb1a58ecp-26, \
    -0x1.c55115839beb0p-25, -0x1.35cfa065d63b1p-24, 0x1.f6ddcff8117ccp-21, -0x1.80fd1e6066f5fp-19, \
    -0x1.ac7d808d1eefcp-20, 0x1.b56af2da9c975p-15, -0x1.bca218384109dp-13, 0x1.363181171b311p-15, \
    0x1.396688428d07fp-8, -0x1.29a94805214d8p-5, -0x1.45f306dc83a9ap-2, -0x1.9884533d43ba2p-1, -0x1.62e42fefa39e9p-1
#endif

#endif
