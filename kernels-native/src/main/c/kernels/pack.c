// Builds: f32, f64
/* Copies a block of b into panels, as dev.himada.ops.gemm.Tiles lays them out. */
#include "transpose.h"

#define COLUMNS (TILE_VECTORS * WIDTH)
/* A few rows at a time keep both the reads along b and the writes along each panel sequential. */
#define ROWS_AT_ONCE 8

INLINE void pack_rows(int64_t k, int64_t n, const cell *b, int64_t b_row, cell *panels) {
    for (int64_t first = 0; first < k; first += ROWS_AT_ONCE) {
        int64_t end = least(k, first + ROWS_AT_ONCE);
        int64_t j = 0;
        for (; j + COLUMNS <= n; j += COLUMNS) {
            for (int64_t p = first; p < end; p++) {
                UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
                    v_store(panels + j * k + p * COLUMNS + v * WIDTH, v_load(b + p * b_row + j + v * WIDTH));
                }
            }
        }
        for (int64_t p = first; j < n && p < end; p++) {
            UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
                int64_t left = n - j - v * WIDTH;
                vec x = left > 0 ? v_load_part(b + p * b_row + j + v * WIDTH, least(left, WIDTH)) : v_set(0);
                v_store(panels + j * k + p * COLUMNS + v * WIDTH, x);
            }
        }
    }
}

INLINE void pack_square(int64_t depth, int64_t columns, const cell *b, int64_t b_col, cell *to) {
    vec square[WIDTH];
    UNROLL for (int j = 0; j < WIDTH; j++) { square[j] = j < columns ? v_load_part(b + j * b_col, depth) : v_set(0); }
    transpose(square);
    UNROLL for (int p = 0; p < WIDTH; p++) {
        if (p < depth) {
            v_store(to + p * COLUMNS, square[p]);
        }
    }
}

INLINE void pack_columns(int64_t k, int64_t n, const cell *b, int64_t b_col, cell *panels) {
    for (int64_t j = 0; j < n || j % COLUMNS != 0; j += WIDTH) {
        cell *to = panels + (j - j % COLUMNS) * k + j % COLUMNS;
        int64_t p = 0;
        for (; j + WIDTH <= n && p + WIDTH <= k; p += WIDTH) {
            pack_square(WIDTH, WIDTH, b + j * b_col + p, b_col, to + p * COLUMNS);
        }
        for (; p < k; p += WIDTH) {
            pack_square(least(k - p, WIDTH), n - j, b + j * b_col + p, b_col, to + p * COLUMNS);
        }
    }
}

EXPORT pack_kernel KERNEL(pack);
EXPORT void KERNEL(pack)(int64_t k, int64_t n, const cell *b, int64_t b_offset, int64_t b_row, int64_t b_col, cell *panels) {
    if (b_col == 1) {
        pack_rows(k, n, b + b_offset, b_row, panels);
    } else {
        pack_columns(k, n, b + b_offset, b_col, panels);
    }
}
