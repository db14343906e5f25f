/*
 * The primitives of formulas.h, which is generated from FormulasF32. A vector there is one element here. Vendors' own
 * functions are not used, since they may be less accurate than 4 ulp.
 */

/* Math.max and Math.min: NaN wins, and -0 is below +0. */
FUNCTION real greater(real a, real b) { return a > b ? a : b > a ? b : a == b ? to_real(to_word(a) & to_word(b)) : a + b; }

FUNCTION real lesser(real a, real b) { return a < b ? a : b < a ? b : a == b ? to_real(to_word(a) | to_word(b)) : a + b; }

typedef real vec;
typedef word words;
#define INLINE FUNCTION
#define v_set(x) ((real)(x))
#define v_bits to_word
#define v_from_bits to_real
#define v_abs fabs
#define v_sqrt sqrt
#define v_max greater
#define v_min lesser
#define v_multiply_add fma

FUNCTION real v_at_most(real x, real limit) { return x > limit ? limit : x; }
FUNCTION real v_at_least(real x, real limit) { return x < limit ? limit : x; }
FUNCTION real v_if_below(real x, real limit, real below, real otherwise) { return x < limit ? below : otherwise; }
FUNCTION real v_if_negative(real test, real negative, real otherwise) { return test < 0 ? negative : otherwise; }

/* These take the place of the formulas of the same names. */
#define TUNED_RELU
FUNCTION real f_relu(real x) { return v_at_least(x, 0) + 0; }

#define TUNED_PRODUCT_LESS
FUNCTION real f_product_less(real a, real b, real c) { return fma(a, b, -c); }

#if defined __CUDACC__ && BITS == 32
#define TUNED_MODEST_QUOTIENT
FUNCTION real f_modest_quotient(real x, real y) {
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(y));
    return fma(fma(-y, x * inverse, x), inverse, x * inverse);
}
#endif
