// Builds: f32, f64
/* The minimum and maximum of dev.himada.ops.reduce.Reduction. */
#include "extreme.h"

/* Chooses between the zeros when the extreme is one: a maximum is -0 if every sign is set, a minimum if any is. */
INLINE real signed_zero(bool greatest, words signs) {
    vec ones = (vec)((signs & (words)v_set((real)-0.0)) | (words)v_set(1));
    unsigned negative = mask_bits(v_below(ones, v_set(0)));
    return (greatest ? negative == (1u << WIDTH) - 1 : negative != 0) ? (real)-0.0 : 0;
}

INLINE real extreme(bool greatest, const cell *a, int64_t n) {
    if (n == 0) {
        return greatest ? -INFINITE : INFINITE;
    }
    struct extreme found = scan_extreme(greatest, a, n);
    if (found.has_nan) {
        return (real)__builtin_nan("");
    }
    return found.value[0] == 0 ? signed_zero(greatest, found.signs) : found.value[0];
}

EXPORT double KERNEL(min)(const cell *a, int64_t offset, int64_t n) { return extreme(false, a + offset, n); }

EXPORT double KERNEL(max)(const cell *a, int64_t offset, int64_t n) { return extreme(true, a + offset, n); }
