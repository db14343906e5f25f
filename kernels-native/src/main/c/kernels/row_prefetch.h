/* Prefetches for kernels that take a row at a time. Rows may have long gaps between them, so it is later rows that they ask for. */
#pragma once

#include "../simd/simd.h"

/* Returns the bytes from a row to the one that is due in about one latency of memory. */
INLINE uintptr_t lead(int64_t stride, int64_t cols) {
    return (4096 / (uint32_t)(cols * sizeof(real)) + 1) * (uintptr_t)stride * sizeof(real);
}

/* Asks for a whole later row. Very short rows and long ones are left to the processor, and a few rows are taken to be in the cache. */
INLINE void prefetch_later_row(const cell *row, int64_t stride, int64_t rows, int64_t cols) {
    for (int64_t j = 0; rows > 16 && cols > 4 * WIDTH && cols <= SHORT_ROW && j < cols; j += 64 / sizeof(real)) {
        prefetch_at(row + j, lead(stride, cols));
    }
}
