/*
 * Sines and cosines of f32 angles beyond ANGLE_LIMIT, which the formulas pass through. Doubles can reduce them up to
 * WIDE_ANGLE_LIMIT, many times faster than dev.himada.ops.map.LargeAngles. Deterministic mode leaves them to that.
 */
#pragma once

#include "functions.h"

#define REDUCES_WIDE_ANGLES (BITS == 32 && HAS_FMA && !EXACT)

#if REDUCES_WIDE_ANGLES
#define WIDE_ANGLE_LIMIT 0x1p50f

typedef double doubles __attribute__((vector_size(2 * sizeof(vec))));
typedef uint64_t long_words __attribute__((vector_size(2 * sizeof(vec))));

/* Returns the angle within a quarter turn of zero whose sine is that of x + half_turns * pi. */
INLINE vec reduce_angle(vec x, double half_turns) {
    doubles wide = __builtin_convertvector(x, doubles);
    /* 1 / pi is the sum of three parts, and the products of the first two with a float are exact. */
    doubles high = wide * 0x1.45f306dp-2, low = wide * 0x1.9391054p-31;
    doubles biased = (high + low + half_turns) + 0x1.8p52;
    doubles rest = (high - (biased - 0x1.8p52 - half_turns) + low) + wide * 0x1.4fe13abe8fa9ap-60;
    doubles angle = (doubles)((long_words)(rest * 0x1.921fb54442d18p1) ^ (long_words)biased << 63);
    return __builtin_convertvector(angle, vec);
}

/* A NaN loses every comparison, and so hides no other angle. */
INLINE bool any_wide_angle(const vec x[4]) {
    vec peak = v_set(0);
    UNROLL for (int j = 0; j < 4; j++) { peak = v_greater(v_abs(x[j]), peak); }
    return mask_bits(v_below(v_set(ANGLE_LIMIT), peak)) != 0;
}

INLINE vec sine_or_cosine(bool cosine, vec x) {
    mask large = v_below(v_set(ANGLE_LIMIT), v_abs(x));
    if (__builtin_expect(mask_bits(large) == 0, true)) {
        return cosine ? f_cos(x) : f_sin(x);
    }
    vec sine = f_sine_after(reduce_angle(x, cosine ? 0.5 : 0), v_set(0));
    sine = v_select(v_below(v_abs(x), v_set(WIDE_ANGLE_LIMIT)), sine, x);
    return mask_bits(large) == (1u << WIDTH) - 1 ? sine : v_select(large, sine, cosine ? f_cos(x) : f_sin(x));
}
#endif
