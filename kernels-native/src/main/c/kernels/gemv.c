// Builds: f32, f64
/*
 * The product of dev.himada.ops.gemv.Gemv. A row has one vector of sums, which is folded by halving, so its lanes may
 * rotate to align the loads and no result depends on an address.
 */
#include "sum.h"

/* Two multiply-adds a cycle, with a latency of 4, need eight sums. They share each load of x. */
#define ROWS_AT_ONCE 8
#define ALIGN_VECTORS 8

struct product {
    int64_t cols;
    const cell *a;
    int64_t a_row;
    const cell *x;
    cell *y;
    real alpha;
    real beta;
};

#define EACH_ROW UNROLL for (int i = 0; i < rows; i++)

INLINE void store(struct product p, int64_t row, int64_t count, vec sums) {
    sums *= v_set(p.alpha);
    if (p.beta != 0) {
        sums = v_multiply_add(v_set(p.beta), v_load_part(p.y + row, count), sums);
    }
    v_store_part(p.y + row, count, sums);
}

INLINE void multiply_group(struct product p, int64_t first, int rows) {
    const cell *a = p.a + first * p.a_row;
    vec sums[ROWS_AT_ONCE];
    EACH_ROW { sums[i] = v_set(0); }
    int64_t j = 0;
#if HAS_HEAD_LOAD
    if (p.cols >= ALIGN_VECTORS * WIDTH && before_boundary(a) != 0) {
        j = before_boundary(a);
        vec x = v_load_head(p.x, j);
        EACH_ROW { sums[i] = v_multiply_add(v_load_head(a + i * p.a_row, j), x, sums[i]); }
    }
#endif
    for (; j + WIDTH <= p.cols; j += WIDTH) {
        vec x = v_load_once(p.x + j);
        EACH_ROW { sums[i] = v_multiply_add(v_load(a + i * p.a_row + j), x, sums[i]); }
    }
    if (j < p.cols) {
        vec x = v_load_part(p.x + j, p.cols - j);
        EACH_ROW { sums[i] = v_multiply_add(v_load_part(a + i * p.a_row + j, p.cols - j), x, sums[i]); }
    }
    int together = (int)least(rows, WIDTH);
    UNROLL for (int i = 0; i < rows; i += together) { store(p, first + i, together, v_fold_sums(sums + i, together)); }
}

EXPORT gemv_kernel KERNEL(gemv);
EXPORT void KERNEL(gemv)(int64_t rows, int64_t cols, const cell *a, int64_t a_offset, int64_t a_row, const cell *x, int64_t x_offset,
                         cell *y, int64_t y_offset, double alpha, double beta) {
    struct product p = {cols, a + a_offset, a_row, x + x_offset, y + y_offset, (real)alpha, (real)beta};
    int64_t row = 0;
    for (; row + ROWS_AT_ONCE <= rows; row += ROWS_AT_ONCE) {
        multiply_group(p, row, ROWS_AT_ONCE);
    }
    if (row + ROWS_AT_ONCE / 2 <= rows) {
        multiply_group(p, row, ROWS_AT_ONCE / 2);
        row += ROWS_AT_ONCE / 2;
    }
    for (; row < rows; row++) {
        store(p, row, 1, v_set(sum_of(PRODUCT, p.a + row * a_row, p.x, cols)));
    }
}
