/* The signature of dev.himada.ops.analytics.BlockKernel, whose operations say what each kernel does. */
#pragma once

#include "../simd/simd.h"

struct block {
    cell *a;
    int64_t a_row;
    const cell *b;
    cell *out;
    int64_t out_row;
    int64_t rows;
    int64_t cols;
    real pivot;
};

/* Defines an exported kernel. The body that follows has its operands in k. */
#define BLOCK_KERNEL(name) \
    INLINE int64_t run_##name(struct block k); \
    EXPORT block_kernel KERNEL(name); \
    EXPORT int64_t KERNEL(name)(cell *a, int64_t a_offset, int64_t a_row, const cell *b, int64_t b_offset, cell *out, int64_t out_offset, \
                                int64_t out_row, int64_t rows, int64_t cols, double pivot) { \
        return run_##name((struct block){a + a_offset, a_row, b + b_offset, out + out_offset, out_row, rows, cols, (real)pivot}); \
    } \
    INLINE int64_t run_##name(struct block k)

/* These take a whole vector, or its first n lanes. */
INLINE vec v_load_some(bool whole, const cell *p, int64_t n) { return whole ? v_load(p) : v_load_part(p, n); }

INLINE void v_store_some(bool whole, cell *p, int64_t n, vec v) {
    if (whole) {
        v_store(p, v);
    } else {
        v_store_part(p, n, v);
    }
}
