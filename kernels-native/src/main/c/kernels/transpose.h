/* Transposes a square of vectors in registers. */
#pragma once

#include "../simd/simd.h"

/* Each round of zips moves one bit of the row number into the lane number. */
INLINE void transpose(vec square[WIDTH]) {
    UNROLL for (int round = 0; round < __builtin_ctz(WIDTH); round++) {
        vec zipped[WIDTH];
        UNROLL for (int i = 0; i < WIDTH / 2; i++) { v_zip(square[i], square[i + WIDTH / 2], &zipped[2 * i], &zipped[2 * i + 1]); }
        UNROLL for (int i = 0; i < WIDTH; i++) { square[i] = zipped[i]; }
    }
}
