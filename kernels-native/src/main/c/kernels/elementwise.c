/* The operations of dev.himada.spi.kernel.Elementwise. Each of them takes one vector. */
#include "map.h"

#define OPERANDS const cell *a, int64_t a_offset, cell *out, int64_t out_offset, int64_t n, double p, double q

EXPORT void KERNEL(clamp)(OPERANDS) {
    if ((p == 0 && !is_negative((real)p)) || (q == 0 && is_negative((real)q))) {
        map(CLAMP_AT_ZERO, a + a_offset, out + out_offset, n, (real)p, (real)q);
    } else {
        map(CLAMP, a + a_offset, out + out_offset, n, (real)p, (real)q);
    }
}

EXPORT void KERNEL(scale)(OPERANDS) { map(SCALE, a + a_offset, out + out_offset, n, (real)p, (real)q); }

EXPORT void KERNEL(exp_shifted)(OPERANDS) { map(EXP_SHIFTED, a + a_offset, out + out_offset, n, (real)p, (real)q); }
