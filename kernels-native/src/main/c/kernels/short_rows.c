// Builds: f32, f64, exact-if-fused
/*
 * Kernels for many short rows, where a call and a fold for each row would cost more than its arithmetic. WIDTH rows share their
 * folds, so that row i ends in lane i. The sums have the order of deterministic mode.
 */
#include "block.h"
#include "constants.h"
#include "map.h"
#include "row_prefetch.h"
#include "sum.h"

#define EXACT_VECTORS (256 / (int)sizeof(vec))

INLINE vec term(bool squares, vec x) { return squares ? x * x : x; }

INLINE void add_terms(bool squares, vec *sums, const cell *row, int64_t n, uintptr_t ahead) {
    UNROLL for (int j = 0; j < EXACT_VECTORS; j++) {
        if (n <= j * WIDTH) {
            break;
        } else if (j * sizeof(vec) % 64 == 0) {
            prefetch_at(row + j * WIDTH, ahead);
        }
        vec x = v_load_some(n >= (j + 1) * WIDTH, row + j * WIDTH, n - j * WIDTH);
        sums[j] = squares ? v_multiply_add(x, x, sums[j]) : sums[j] + x;
    }
}

/* Returns a vector whose lanes add up to the sum of a row that is longer than one. */
INLINE vec lane_sums(bool squares, const cell *row, int64_t n, uintptr_t ahead) {
    vec sums[EXACT_VECTORS], start = v_set(squares ? SQUARES_START : 0);
    UNROLL for (int j = 0; j < EXACT_VECTORS; j++) { sums[j] = start; }
    for (; n > EXACT_VECTORS * WIDTH; n -= EXACT_VECTORS * WIDTH, row += EXACT_VECTORS * WIDTH) {
        add_terms(squares, sums, row, EXACT_VECTORS * WIDTH, ahead);
    }
    add_terms(squares, sums, row, n, ahead);
    UNROLL for (int j = 0; j < EXACT_VECTORS; j++) { sums[j] -= start; }
    UNROLL for (int round = 1; round <= __builtin_ctz(EXACT_VECTORS); round++) {
        UNROLL for (int j = 0; j < EXACT_VECTORS >> round; j++) { sums[j] += sums[j + (EXACT_VECTORS >> round)]; }
    }
    return sums[0];
}

/* Returns the sums of up to WIDTH rows. A row's bits do not depend on how many there are. */
INLINE vec sums_of_rows(bool squares, const cell *a, int64_t stride, int64_t rows, int64_t cols) {
    vec v[WIDTH];
    if (cols <= WIDTH) {
        if (rows == WIDTH) {
            UNROLL for (int i = 0; i < WIDTH; i++) { v[i] = term(squares, v_load_part(a + i * stride, cols)); }
        } else {
            UNROLL for (int i = 0; i < WIDTH; i++) { v[i] = term(squares, v_load_part(a + least(i, rows - 1) * stride, cols)); }
        }
        return fold_rows(v, cols);
    } else if (rows == 1) {
        return v_fold_sum(lane_sums(squares, a, cols, 0));
    }
    for (int i = 0; i < WIDTH; i++) {
        v[i] = i < rows ? lane_sums(squares, a + i * stride, cols, lead(stride, cols)) : v_set(0);
    }
    return fold_used(v, WIDTH);
}

/* Returns a bit for each sum of squares that has overflowed, or whose terms may have underflowed by more than a rounding error. */
INLINE unsigned out_of_range(vec squares, int64_t cols) {
    return mask_bits(mask_or(v_below(squares, v_set(LEAST_NORMAL * (real)cols)), v_equal(squares, v_set(INFINITE))));
}

NOINLINE real greatest_magnitude(const cell *row, int64_t n) {
    vec greatest = v_set(0);
    for (int64_t j = 0; j < n; j += WIDTH) {
        greatest = v_greater_magnitude(v_load_part(row + j, least(n - j, WIDTH)), greatest);
    }
    return v_fold_extreme(true, greatest)[0];
}

INLINE int64_t reduce_rows(bool norms, struct block k) {
    for (int64_t first = 0; first < k.rows; first += WIDTH) {
        int64_t rows = least(k.rows - first, WIDTH);
        vec sums = sums_of_rows(norms, k.a + first * k.a_row, k.a_row, rows, k.cols);
        v_store_some(rows == WIDTH, k.out + first, rows, norms ? v_sqrt(sums) : sums);
        for (unsigned doubts = norms ? out_of_range(sums, k.cols) & ((1u << rows) - 1) : 0; doubts != 0; doubts &= doubts - 1) {
            int64_t row = first + __builtin_ctz(doubts);
            if (greatest_magnitude(k.a + row * k.a_row, k.cols) != 0) {
                return row;
            }
        }
    }
    return k.rows;
}

BLOCK_KERNEL(row_sums) { return reduce_rows(false, k); }
BLOCK_KERNEL(row_norms) { return reduce_rows(true, k); }

#if !EXACT
/* Divides by the greatest magnitude first, after which the squares are in range. */
NOINLINE void normalize_rescaled(const cell *in, cell *out, int64_t n) {
    real greatest = greatest_magnitude(in, n);
    for (int64_t j = 0; j < n; j++) {
        out[j] = greatest == 0 ? in[j] : in[j] / greatest;
    }
    if (greatest != 0 && greatest != INFINITE) {
        map(MAP_SCALE, LIGHT, false, out, out, out, n, 1 / v_sqrt(v_set(sum_of(SQUARE, out, out, n)))[0], 0);
    }
}

NOINLINE void normalize_long(const cell *in, cell *out, int64_t n) {
    vec squares = v_set(sum_series((struct series){.term = SQUARE, .a = in, .b = in, .start = SQUARES_START}, n));
    if (out_of_range(squares, n) != 0) {
        normalize_rescaled(in, out, n);
    } else {
        map(MAP_SCALE, LIGHT, false, in, in, out, n, 1 / v_sqrt(squares)[0], 0);
    }
}

/* A vector of longer rows would leave the first-level cache before it was scaled. */
#define NORMALIZED_TOGETHER 128

EXPORT softmax_kernel KERNEL(normalize);
EXPORT void KERNEL(normalize)(const cell *in, int64_t in_offset, int64_t in_stride, cell *out, int64_t out_offset, int64_t out_stride,
                              int64_t rows, int64_t cols) {
    in += in_offset, out += out_offset;
    for (int64_t first = 0; cols > 0 && cols <= NORMALIZED_TOGETHER && first < rows; first += WIDTH) {
        int64_t count = least(rows - first, WIDTH);
        vec squares = sums_of_rows(true, in + first * in_stride, in_stride, count, cols), factors = 1 / v_sqrt(squares);
        unsigned doubts = out_of_range(squares, cols);
        for (int i = 0; i < count; i++) {
            const cell *from = in + (first + i) * in_stride;
            cell *to = out + (first + i) * out_stride;
            if (__builtin_expect(doubts >> i & 1, false)) {
                normalize_rescaled(from, to, cols);
                continue;
            }
            int64_t j = 0;
            for (; j + WIDTH < cols; j += WIDTH) {
                v_store(to + j, v_load(from + j) * factors[i]);
            }
            v_store_part(to + j, cols - j, v_load_part(from + j, cols - j) * factors[i]);
        }
    }
    for (int64_t row = 0; cols > NORMALIZED_TOGETHER && row < rows; row++) {
        normalize_long(in + row * in_stride, out + row * out_stride, cols);
    }
}
#endif
