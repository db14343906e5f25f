/* The scan that min, max, argmax and softmax share. */
#pragma once

#include "../simd/simd.h"

struct extreme {
    /* The extreme in every lane, unless there is a NaN. The zeros tie. */
    vec value;
    /* Whether there is a NaN. The compiler drops the tests for it in callers that ignore it. */
    bool has_nan;
    /* The sign bits that choose between the zeros: those that all elements have for a maximum, and that any has for a minimum. */
    words signs;
};

INLINE words join_signs(bool greatest, words signs, vec x) { return greatest ? signs & (words)x : signs | (words)x; }

/* Scans n >= 1 elements. Seeing one twice does no harm, so the ends overlap the aligned middle and need no mask. */
INLINE struct extreme scan_extreme(bool greatest, const cell *a, int64_t n) {
    if (n < WIDTH) {
        vec x = v_load_padded(a, n, v_set(greatest ? -INFINITE : INFINITE));
        return (struct extreme){v_fold_extreme(greatest, x), mask_bits(v_unordered(x, x)) != 0, (words)x};
    }
    vec first = v_load(a);
    vec last = v_load(a + n - WIDTH);
    mask nans = v_unordered(first, last);
    words signs = join_signs(greatest, (words)first, last);
    int64_t i = WIDTH;
    if (n >= 9 * WIDTH) {
        vec best[4] = {first, first, first, first};
        for (i = before_boundary(a + 1) + 1; i + 8 * WIDTH <= n; i += 8 * WIDTH) {
            mask found[4];
            UNROLL for (int j = 0; j < 4; j++) {
                vec x = v_load_once(a + i + 2 * j * WIDTH);
                vec y = v_load_once(a + i + (2 * j + 1) * WIDTH);
                found[j] = v_unordered(x, y);
                signs = join_signs(greatest, signs, (vec)join_signs(greatest, (words)x, y));
                best[j] = v_extreme(greatest, best[j], v_extreme(greatest, x, y));
            }
            nans = mask_or(nans, mask_or(mask_or(found[0], found[1]), mask_or(found[2], found[3])));
        }
        first = v_extreme(greatest, v_extreme(greatest, best[0], best[1]), v_extreme(greatest, best[2], best[3]));
    }
    for (; i + WIDTH < n; i += WIDTH) {
        vec x = v_load(a + i);
        nans = mask_or(nans, v_unordered(x, x));
        signs = join_signs(greatest, signs, x);
        first = v_extreme(greatest, first, x);
    }
    return (struct extreme){v_fold_extreme(greatest, v_extreme(greatest, first, last)), mask_bits(nans) != 0, signs};
}
