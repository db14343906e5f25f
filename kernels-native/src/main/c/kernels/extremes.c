// Builds: f32, f64
/* The minimum, maximum and peak of dev.himada.ops.reduce.Reduction. */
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

EXPORT fold_kernel KERNEL(min);
EXPORT double KERNEL(min)(const cell *a, int64_t offset, int64_t n) { return extreme(false, a + offset, n); }

EXPORT fold_kernel KERNEL(max);
EXPORT double KERNEL(max)(const cell *a, int64_t offset, int64_t n) { return extreme(true, a + offset, n); }

/* A NaN loses every comparison. */
EXPORT fold_kernel KERNEL(peak);
EXPORT double KERNEL(peak)(const cell *a, int64_t offset, int64_t n) {
    vec peaks[4] = {0};
    int64_t i = 0;
    for (; i + 4 * WIDTH <= n; i += 4 * WIDTH) {
        UNROLL for (int j = 0; j < 4; j++) { peaks[j] = v_greater(v_abs(v_load(a + offset + i + j * WIDTH)), peaks[j]); }
    }
    for (; i < n; i += WIDTH) {
        peaks[0] = v_greater(v_abs(v_load_part(a + offset + i, least(n - i, WIDTH))), peaks[0]);
    }
    return v_fold_extreme(true, v_greater(v_greater(peaks[0], peaks[1]), v_greater(peaks[2], peaks[3])))[0];
}
