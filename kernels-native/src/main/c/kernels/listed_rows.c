// Builds: f32, f64
/* The operations of dev.himada.ops.analytics.ListedRows. */
#include "../simd/simd.h"

/* A masked store cannot be forwarded to a load of the same row or the next, so the end of a row goes in plain parts. */
#define MOVE_PART(bytes) \
    if (bytes < sizeof(vec) && bytes > sizeof(real) && (n & bytes / sizeof(real))) { \
        typedef real part __attribute__((vector_size(bytes), aligned(1), may_alias)); \
        part x = *(const part *)from; \
        if (add) { \
            x += *(part *)to; \
        } \
        *(part *)to = x; \
        to += bytes / sizeof(real), from += bytes / sizeof(real); \
    }

INLINE void move_row(bool add, const cell *from, cell *to, int64_t n) {
    if (!add && n >= 4 * WIDTH) {
        /* The two ends overlap a middle whose stores are aligned. */
        v_store(to, v_load(from));
        for (int64_t i = before_boundary(to + 1) + 1; i + WIDTH < n; i += WIDTH) {
            v_store(to + i, v_load(from + i));
        }
        v_store(to + n - WIDTH, v_load(from + n - WIDTH));
        return;
    }
    for (const cell *end = from + (n & -WIDTH); from < end; from += WIDTH, to += WIDTH) {
        v_store(to, add ? v_load(to) + v_load(from) : v_load(from));
    }
    MOVE_PART(32)
    MOVE_PART(16)
    MOVE_PART(8)
    if (n & 1) {
        *to = add ? *to + *from : *from;
    }
}

struct listed {
    cell *rows;
    int64_t stride;
    const int32_t *ids;
    int64_t start, stop;
    cell *table;
    int64_t table_stride;
    int8_t *counts;
    int64_t first, end;
};

INLINE int64_t move_rows(bool add, struct listed k, int64_t cols) {
    for (int64_t row = k.start; row < k.stop; row++) {
        int64_t id = k.ids[row];
        if (id >= k.first && id < k.end) {
            cell *own = k.rows + row * k.stride, *listed = k.table + id * k.table_stride;
            move_row(add, add ? own : listed, add ? listed : own, cols);
            if (add && k.counts && (k.counts[id - k.first] = (int8_t)(k.counts[id - k.first] + 1)) < 0) {
                return row;
            }
        }
    }
    return k.stop;
}

/* The shortest rows have loops without a test of the length. */
#define LISTED_KERNEL(name, add) \
    EXPORT listed_kernel KERNEL(name); \
    EXPORT int64_t KERNEL(name)(cell *rows, int64_t offset, int64_t stride, int64_t cols, const int32_t *ids, int64_t start, int64_t stop, \
                                cell *table, int64_t table_offset, int64_t table_stride, int8_t *counts, bool counted, int64_t first, \
                                int64_t end) { \
        struct listed k = {rows + offset, stride, ids, start, stop, table + table_offset, table_stride, counted ? counts : 0, first, end}; \
        switch (cols) { \
        case 1: return move_rows(add, k, 1); \
        case 2: return move_rows(add, k, 2); \
        case 3: return move_rows(add, k, 3); \
        case 4: return move_rows(add, k, 4); \
        default: return move_rows(add, k, cols); \
        } \
    }

LISTED_KERNEL(scatter_add, true)
LISTED_KERNEL(gather, false)
