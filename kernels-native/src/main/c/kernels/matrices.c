// Builds: f32, f64
/* Transposes, sums down columns, and scaling. Nothing is fused or reordered, so one build serves deterministic mode too. */
#include "block.h"
#include "constants.h"
#include "transpose.h"

INLINE void transpose_square(bool whole, const cell *a, int64_t a_row, cell *out, int64_t out_row, int64_t rows, int64_t cols) {
    vec square[WIDTH];
    UNROLL for (int i = 0; i < WIDTH; i++) { square[i] = whole || i < rows ? v_load_some(whole, a + i * a_row, cols) : v_set(0); }
    transpose(square);
    UNROLL for (int j = 0; j < WIDTH; j++) {
        if (whole || j < cols) {
            v_store_some(whole, out + j * out_row, rows, square[j]);
        }
    }
}

/* A square would be nearly empty, and its partial stores would cost more than moving each element. */
INLINE void transpose_thin(int64_t few, int64_t many, const cell *a, int64_t a_few, int64_t a_many, cell *out, int64_t out_few,
                           int64_t out_many) {
    for (int64_t i = 0; i < few; i++) {
        _Pragma("GCC unroll 4") for (int64_t j = 0; j < many; j++) {
            out[i * out_few + j * out_many] = *(const volatile cell *)(a + i * a_few + j * a_many);
        }
    }
}

BLOCK_KERNEL(transpose) {
    if (k.rows <= WIDTH / 3) {
        transpose_thin(k.rows, k.cols, k.a, k.a_row, 1, k.out, 1, k.out_row);
        return 0;
    } else if (k.cols < WIDTH / 3) {
        transpose_thin(k.cols, k.rows, k.a, 1, k.a_row, k.out, k.out_row, 1);
        return 0;
    }
    for (int64_t j = 0; j < k.cols; j += WIDTH) {
        int64_t i = 0;
        for (; i + WIDTH <= k.rows && j + WIDTH <= k.cols; i += WIDTH) {
            /* The next call most likely takes the rows below these. */
            UNROLL for (int r = 0; r < WIDTH; r++) {
                __builtin_prefetch((const void *)((uintptr_t)k.a + (uintptr_t)((k.rows + i + r) * k.a_row + j) * sizeof(real)), 0, 2);
            }
            transpose_square(true, k.a + i * k.a_row + j, k.a_row, k.out + j * k.out_row + i, k.out_row, WIDTH, WIDTH);
        }
        for (; i < k.rows; i += WIDTH) {
            transpose_square(false, k.a + i * k.a_row + j, k.a_row, k.out + j * k.out_row + i, k.out_row, least(k.rows - i, WIDTH),
                             least(k.cols - j, WIDTH));
        }
    }
    return 0;
}

/* This many rows are read side by side, each as one stream. */
#define ROWS_AT_ONCE 8

INLINE void add_down(bool centred, bool whole, struct block k, int64_t first, int64_t rows, int64_t j) {
    int64_t n = k.cols - j;
    cell *sums = k.out + j, *squares = sums + k.out_row;
    vec sum = first == 0 ? v_set(0) : v_load_some(whole, sums, n);
    vec square = first == 0 || !centred ? v_set(0) : v_load_some(whole, squares, n);
    vec centre = centred ? v_load_some(whole, k.b + j, n) : v_set(0);
    for (int64_t i = 0; i < rows; i++) {
        vec x = v_load_some(whole, k.a + (first + i) * k.a_row + j, n);
        x = centred ? x - centre : x;
        sum += x;
        square += x * x;
    }
    v_store_some(whole, sums, n, sum);
    if (centred) {
        v_store_some(whole, squares, n, square);
    }
}

INLINE int64_t sum_columns(bool centred, struct block k) {
    if (k.cols < WIDTH) {
        add_down(centred, false, k, 0, k.rows, 0);
        return 0;
    }
    for (int64_t first = 0; first < k.rows; first += ROWS_AT_ONCE) {
        int64_t rows = least(k.rows - first, ROWS_AT_ONCE), j = 0;
        for (; rows == ROWS_AT_ONCE && j + WIDTH <= k.cols; j += WIDTH) {
            add_down(centred, true, k, first, ROWS_AT_ONCE, j);
        }
        for (; j + WIDTH <= k.cols; j += WIDTH) {
            add_down(centred, true, k, first, rows, j);
        }
        if (j < k.cols) {
            add_down(centred, false, k, first, rows, j);
        }
    }
    return 0;
}

BLOCK_KERNEL(column_sums) { return sum_columns(false, k); }
BLOCK_KERNEL(column_deviations) { return sum_columns(true, k); }

/* A product that is subnormal is slow on Intel processors. Its bits are the fraction of a sum with the least normal one. */
BLOCK_KERNEL(scale_down) {
    vec normal = v_set(LEAST_NORMAL * k.pivot), factor = v_set(1 / k.pivot);
    for (int64_t i = 0; i < k.rows; i++) {
        for (int64_t j = 0; j < k.cols; j += WIDTH) {
            bool whole = j + WIDTH <= k.cols;
            vec x = v_load_some(whole, k.a + i * k.a_row + j, k.cols - j), size = v_abs(x);
            mask small = v_below(size, normal);
            vec large = v_zero_where(small, x);
            /* The compiler must not multiply before it selects. */
            __asm__("" : "+" VECTOR_REGISTER(large));
            vec subnormal = (vec)(((words)(size + normal) - (words)normal) | ((words)x ^ (words)size));
            v_store_some(whole, k.out + i * k.out_row + j, k.cols - j, v_select(small, subnormal, large * factor));
        }
    }
    return 0;
}
