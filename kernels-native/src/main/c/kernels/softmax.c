// Builds: f32, f64
/*
 * The softmax of dev.himada.ops.rows.Rowwise. It needs no test for special values: a NaN, +infinity or a row
 * of -infinity makes some x - max a NaN, which reaches every output through the sum.
 */
#include "extreme.h"
#include "map.h"
#include "sum.h"

/* Rows of up to this many vectors stay in registers. */
#define SHORT_VECTORS 4
/* A short row is one long chain of dependent steps, so several go through them side by side. */
#define ROWS_AT_ONCE 4

struct rows {
    const cell *in;
    int64_t in_stride;
    cell *out;
    int64_t out_stride;
    int64_t count;
    int64_t cols;
};

INLINE void softmax_group(struct rows r, int64_t first, int group, int vectors) {
    int64_t tail = r.cols - (vectors - 1) * WIDTH;
    vec x[ROWS_AT_ONCE][SHORT_VECTORS];
    vec statistic[ROWS_AT_ONCE];
    UNROLL for (int i = 0; i < group; i++) {
        const cell *in = r.in + (first + i) * r.in_stride;
        vec max = x[i][vectors - 1] = v_load_padded(in + (vectors - 1) * WIDTH, tail, v_set(-INFINITE));
        UNROLL for (int j = 0; j < vectors - 1; j++) {
            x[i][j] = v_load(in + j * WIDTH);
            max = v_greater(max, x[i][j]);
        }
        statistic[i] = v_fold_extreme(true, max);
    }
    UNROLL for (int i = 0; i < group; i++) {
        UNROLL for (int j = 0; j < vectors; j++) { x[i][j] = f_exp_non_positive_inexact(x[i][j] - statistic[i]); }
    }
    UNROLL for (int i = 0; i < group; i++) {
        /* This adds in the same order as sum.h, so that short and long rows agree. */
        vec sum = vectors > 2 ? x[i][0] + x[i][2] : x[i][0];
        if (vectors > 1) {
            sum += vectors > 3 ? x[i][1] + x[i][3] : x[i][1];
        }
        statistic[i] = v_set(1 / v_fold_sum(sum)[0]);
    }
    UNROLL for (int i = 0; i < group; i++) {
        cell *out = r.out + (first + i) * r.out_stride;
        UNROLL for (int j = 0; j < vectors - 1; j++) { v_store(out + j * WIDTH, x[i][j] * statistic[i]); }
        v_store_part(out + (vectors - 1) * WIDTH, tail, x[i][vectors - 1] * statistic[i]);
    }
}

INLINE void softmax_short(struct rows r, int vectors) {
    int group = vectors <= 2 ? ROWS_AT_ONCE : ROWS_AT_ONCE / 2;
    int64_t row = 0;
    for (; row + group <= r.count; row += group) {
        softmax_group(r, row, group, vectors);
    }
    for (; row < r.count; row++) {
        softmax_group(r, row, 1, vectors);
    }
}

NOINLINE void softmax_long(const cell *in, cell *out, int64_t n) {
    vec max = scan_extreme(true, in, n).value;
    real sum = sum_series((struct series){.term = EXPONENTIAL, .a = in, .out = out, .shift = max}, n);
    map(MAP_SCALE, LIGHT, false, out, out, out, n, 1 / sum, 0);
}

EXPORT softmax_kernel KERNEL(softmax);
EXPORT void KERNEL(softmax)(const cell *in, int64_t in_offset, int64_t in_stride, cell *out, int64_t out_offset, int64_t out_stride,
                            int64_t rows, int64_t cols) {
    struct rows r = {in + in_offset, in_stride, out + out_offset, out_stride, rows, cols};
    if (cols > SHORT_VECTORS * WIDTH) {
        for (int64_t row = 0; row < rows; row++) {
            softmax_long(r.in + row * in_stride, r.out + row * out_stride, cols);
        }
    } else if (cols > 3 * WIDTH) {
        softmax_short(r, 4);
    } else if (cols > 2 * WIDTH) {
        softmax_short(r, 3);
    } else if (cols > WIDTH) {
        softmax_short(r, 2);
    } else if (cols > 0) {
        softmax_short(r, 1);
    }
}
