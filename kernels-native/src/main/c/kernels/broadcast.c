// Builds: f32, f64
/* Combines each of many short rows with one vector. */
#include "block.h"
#include "map.h"
#include "row_prefetch.h"

/* Rows without gaps are one vector, under which the second operand repeats. */
INLINE int64_t broadcast(int operation, struct block k) {
    if (k.a_row != k.cols || k.out_row != k.cols) {
        for (int64_t row = 0; row < k.rows; row++) {
            prefetch_later_row(k.a + row * k.a_row, k.a_row, k.rows, k.cols);
            prefetch_later_row(k.out + row * k.out_row, k.out_row, k.rows, k.cols);
            map(operation, HEAVY, true, k.a + row * k.a_row, k.b, k.out + row * k.out_row, k.cols, 0, 0);
        }
        return 0;
    }
    real repeated[SHORT_ROW + 2 * WIDTH];
    for (int64_t start = 0; start < k.cols + WIDTH; start += k.cols) {
        for (int64_t j = 0; j < k.cols && start + j < k.cols + WIDTH; j += WIDTH) {
            v_store(repeated + start + j, v_load_part(k.b + j, least(k.cols - j, WIDTH)));
        }
    }
    int64_t n = k.rows * k.cols, i = 0, phase = 0, step = (uint32_t)WIDTH % (uint32_t)k.cols;
    for (; i + WIDTH <= n; i += WIDTH) {
        prefetch_ahead(k.a + i);
        prefetch_ahead(k.out + i);
        v_store(k.out + i, apply(operation, v_load(k.a + i), v_load(repeated + phase), 0, 0));
        phase += phase + step < k.cols ? step : step - k.cols;
    }
    if (i < n) {
        v_store_part(k.out + i, n - i, apply(operation, v_load_part(k.a + i, n - i), v_load(repeated + phase), 0, 0));
    }
    return 0;
}

BLOCK_KERNEL(broadcast_add) { return broadcast(MAP_ADD, k); }
BLOCK_KERNEL(broadcast_subtract) { return broadcast(MAP_SUBTRACT, k); }
BLOCK_KERNEL(broadcast_multiply) { return broadcast(MAP_MULTIPLY, k); }
BLOCK_KERNEL(broadcast_divide) { return broadcast(MAP_DIVIDE, k); }
