// Builds: f32, f64
/* The unblocked steps of the factorisations. Nothing is fused or reordered, so one build serves deterministic mode too. */
#include "block.h"

/* As dev.himada.ops.solve.Unblocked has them. */
#define LEAF 16
#define UNIT_LOWER 0
#define UPPER 2

INLINE void substitute_columns(bool whole, bool unit, const real t[LEAF][LEAF], cell *x, int64_t x_row, int64_t rows, int64_t cols) {
    vec solved[LEAF];
    UNROLL for (int i = 0; i < LEAF; i++) {
        if (i >= rows) {
            return;
        }
        vec v = v_load_some(whole, x + i * x_row, cols);
        UNROLL for (int p = 0; p < i; p++) { v -= v_set(t[i][p]) * solved[p]; }
        solved[i] = unit ? v : v / v_set(t[i][i]);
        v_store_some(whole, x + i * x_row, cols, solved[i]);
    }
}

/* The partial stores of a single column would overlap, and each load would wait for the last. */
INLINE void substitute_column(bool unit, const cell *t, int64_t t_row, int64_t t_col, cell *x, int64_t x_row, int64_t rows) {
    real solved[LEAF];
    UNROLL for (int i = 0; i < LEAF; i++) {
        if (i >= rows) {
            return;
        }
        real v = x[i * x_row];
        UNROLL for (int p = 0; p < i; p++) { v -= t[i * t_row + p * t_col] * solved[p]; }
        x[i * x_row] = solved[i] = unit ? v : v / t[i * (t_row + t_col)];
    }
}

BLOCK_KERNEL(substitute) {
    /* An upper triangle is a lower one when it is read backwards. */
    int64_t step = k.pivot == UPPER ? -1 : 1, start = step < 0 ? k.rows - 1 : 0;
    const cell *corner = k.out + start * (k.out_row + 1);
    cell *x = k.a + start * k.a_row;
    if (k.cols == 1) {
        substitute_column(k.pivot == UNIT_LOWER, corner, step * k.out_row, step, x, step * k.a_row, k.rows);
        return 0;
    }
    real t[LEAF][LEAF];
    for (int64_t i = 0; i < k.rows; i++) {
        for (int64_t p = 0; p <= i; p++) {
            t[i][p] = *(const volatile cell *)(corner + step * (i * k.out_row + p));
        }
    }
    int64_t j = 0;
    for (; k.rows == LEAF && j + WIDTH <= k.cols; j += WIDTH) {
        substitute_columns(true, k.pivot == UNIT_LOWER, t, x + j, step * k.a_row, LEAF, WIDTH);
    }
    for (; j < k.cols; j += WIDTH) {
        substitute_columns(false, k.pivot == UNIT_LOWER, t, x + j, step * k.a_row, k.rows, least(k.cols - j, WIDTH));
    }
    return 0;
}

BLOCK_KERNEL(cholesky) {
    vec u[LEAF][LEAF / WIDTH];
    for (int64_t j = 0; j < k.rows; j++) {
        cell *row = k.a + j * k.a_row;
        for (int64_t c = j / WIDTH; c * WIDTH < k.rows; c++) {
            vec v = v_load_part(row + c * WIDTH, least(k.rows - c * WIDTH, WIDTH));
            for (int64_t p = 0; p < j; p++) {
                v -= v_set(u[p][j / WIDTH][j % WIDTH]) * u[p][c];
            }
            u[j][c] = v;
        }
        real square = u[j][j / WIDTH][j % WIDTH];
        if (!(square > 0)) {
            return j;
        }
        vec root = v_sqrt(v_set(square));
        for (int64_t c = j / WIDTH; c * WIDTH < k.rows; c++) {
            u[j][c] /= root;
        }
    }
    for (int64_t j = 0; j < k.rows; j++) {
        for (int64_t i = j; i < k.rows; i++) {
            k.a[j * k.a_row + i] = k.a[i * k.a_row + j] = u[j][i / WIDTH][i % WIDTH];
        }
    }
    return k.rows;
}

/* Brings some vectors of column j up to date, and returns their greatest magnitudes. */
INLINE vec eliminate(bool whole, int vectors, struct block k, int64_t j, int64_t i, vec peak) {
    cell *column = k.a + j * k.a_row;
    vec v[4];
    UNROLL for (int r = 0; r < vectors; r++) { v[r] = v_load_some(whole, column + i + r * WIDTH, k.cols - i); }
    for (int64_t p = 0; p < j; p++) {
        vec factor = v_set(column[p]);
        UNROLL for (int r = 0; r < vectors; r++) { v[r] -= factor * v_load_some(whole, k.a + p * k.a_row + i + r * WIDTH, k.cols - i); }
    }
    UNROLL for (int r = 0; r < vectors; r++) {
        v_store_some(whole, column + i + r * WIDTH, k.cols - i, v[r]);
        peak = v_greater(v_abs(v[r]), peak);
    }
    return peak;
}

/* This is Crout's order, which stores each element once. */
BLOCK_KERNEL(lu) {
    for (int64_t j = 0; j < k.rows; j++) {
        cell *column = k.a + j * k.a_row;
        vec peak = v_set(0);
        int64_t i = j, pivot = j;
        for (; i + 4 * WIDTH <= k.cols; i += 4 * WIDTH) {
            peak = eliminate(true, 4, k, j, i, peak);
        }
        for (; i + WIDTH <= k.cols; i += WIDTH) {
            peak = eliminate(true, 1, k, j, i, peak);
        }
        peak = v_fold_extreme(true, i < k.cols ? eliminate(false, 1, k, j, i, peak) : peak);
        for (i = j; i < k.cols; i += WIDTH) {
            uint64_t found = mask_bits(v_equal(v_abs(v_load_some(i + WIDTH <= k.cols, column + i, k.cols - i)), peak));
            if (found) {
                pivot = least(i + __builtin_ctzll(found), k.cols - 1);
                break;
            }
        }
        k.out[j] = (real)(pivot - j);
        for (int64_t p = 0; p < k.rows; p++) {
            real other = k.a[p * k.a_row + pivot];
            k.a[p * k.a_row + pivot] = k.a[p * k.a_row + j];
            k.a[p * k.a_row + j] = other;
        }
        vec divisor = v_set(column[j]);
        for (i = j + 1; i < k.cols; i += WIDTH) {
            bool whole = i + WIDTH <= k.cols;
            v_store_some(whole, column + i, k.cols - i, v_load_some(whole, column + i, k.cols - i) / divisor);
        }
        for (int64_t p = 0; p < j; p++) {
            for (int64_t later = j + 1; later < k.rows; later++) {
                k.a[later * k.a_row + j] -= k.a[later * k.a_row + p] * k.a[p * k.a_row + j];
            }
        }
    }
    return 0;
}

BLOCK_KERNEL(interchange) {
    for (int64_t i = 0; i < k.rows; i++) {
        cell *row = k.a + i * k.a_row, *other = row + (int64_t)k.b[i] * k.a_row;
        int64_t j = 0;
        for (; j + WIDTH <= k.cols; j += WIDTH) {
            vec v = v_load(row + j);
            v_store(row + j, v_load(other + j));
            v_store(other + j, v);
        }
        for (; j < k.cols; j++) {
            real x = row[j];
            row[j] = other[j];
            other[j] = x;
        }
    }
    return 0;
}
