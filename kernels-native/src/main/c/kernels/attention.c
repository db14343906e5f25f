// Builds: f32, f64
/* The kernels of dev.himada.ops.attention.KeyScan, which says how the state of a query is laid out. */
#include "constants.h"
#include "functions.h"
#if BITS == 32
#include "../simd/encoded.h"
#else
#define HAS_ENCODED 0
#endif

enum format { FULL, F16, BF16 };

/* A tile of products has one for each lane, so that its sums share their folds. */
#define KEYS (WIDTH < 4 ? (int)WIDTH : 4)
#define QUERIES ((int)WIDTH / KEYS)
/* A tile of results has this many vectors of each query. */
#define VECTORS 4

struct cache {
    const int8_t *start;
    int64_t row_bytes;
    int64_t cols;
};

INLINE int64_t size_of(enum format format) { return format == FULL ? (int64_t)sizeof(real) : 2; }

INLINE vec read_cache(enum format format, const int8_t *p, int64_t n) {
#if HAS_ENCODED
    if (format != FULL) {
        int8_t padded[2 * WIDTH] = {0};
        for (int64_t i = 0; n < WIDTH && i < 2 * n; i++) {
            padded[i] = ((const volatile int8_t *)p)[i];
        }
        p = n < WIDTH ? padded : p;
        return format == F16 ? v_load_f16(p) : v_load_bf16(p);
    }
#endif
    (void)format;
    return n == WIDTH ? v_load((const cell *)p) : v_load_part((const cell *)p, n);
}

/*
 * A head's part of the next keys or values, which it asks for while it works on these. That is a run of whole rows and not its own columns,
 * and is spread over the whole call, because memory is fastest when it is read steadily and in order. It may lie outside the operand.
 */
struct ahead {
    uintptr_t next;
    int64_t pace;
};

INLINE struct ahead ahead_of(enum format format, struct cache c, int64_t count, int64_t head, int64_t tiles) {
    int64_t bytes = head < 0 ? 0 : c.cols * size_of(format);
    return (struct ahead){(uintptr_t)c.start + (uintptr_t)(count * c.row_bytes + head * (count - 1) * bytes), (bytes + tiles - 1) / tiles};
}

/* Each tile does this for each key. */
INLINE void prefetch_on(struct ahead *a, int keys) {
    for (int64_t at = 0; at < keys * a->pace; at += 64) {
        __builtin_prefetch((const void *)(a->next + (uintptr_t)at));
    }
    a->next += (uintptr_t)(keys * a->pace);
}

INLINE void add_products(enum format format, int queries, const cell **q, const int8_t **keys, int64_t j, int64_t n, vec *sums) {
    vec x[KEYS];
    UNROLL for (int key = 0; key < KEYS; key++) { x[key] = read_cache(format, keys[key] + j * size_of(format), n); }
    UNROLL for (int i = 0; i < queries; i++) {
        vec query = v_load_once(q[i] + j);
        UNROLL for (int key = 0; key < KEYS; key++) { sums[i * KEYS + key] = v_multiply_add(query, x[key], sums[i * KEYS + key]); }
    }
}

/* Turns a query's products into weights, and gives the shares of its result so far and of the new sums. */
INLINE real weigh(cell *weights, int64_t count, real scale, cell *state, real *added) {
    vec greatest = v_set(state[0]), sum = v_set(0);
    for (int64_t i = 0; i < count; i += WIDTH) {
        vec x = v_select(mask_first(least(count - i, WIDTH)), v_load(weights + i) * scale, v_set(-INFINITE));
        v_store(weights + i, x);
        greatest = v_greater(x, greatest);
    }
    greatest = v_fold_extreme(true, greatest);
    for (int64_t i = 0; i < count; i += WIDTH) {
        vec e = f_exp_non_positive_inexact(v_load(weights + i) - greatest);
        v_store(weights + i, e);
        sum += e;
    }
    real kept = state[1] * f_exp_non_positive_inexact(v_set(state[0]) - greatest)[0], total = kept + v_fold_sum(sum)[0];
    real factor = total == 0 ? 0 : 1 / total;
    *added = factor;
    state[0] = greatest[0];
    state[1] = total;
    return kept * factor;
}

struct tile {
    int64_t queries;
    int64_t count;
    struct ahead keys;
    struct ahead values;
    cell *states;
    real kept[QUERIES];
    real added[QUERIES];
    cell weights[QUERIES][SCAN_KEYS];
};

INLINE void add_values(enum format format, int queries, int vectors, struct tile *t, struct cache v, int64_t j, int64_t n) {
    vec sums[QUERIES][VECTORS] = {0};
    struct ahead ahead = t->values;
    for (int64_t key = 0; key < t->count; key++) {
        if (j == 0) {
            prefetch_on(&ahead, 1);
        }
        vec x[VECTORS];
        UNROLL for (int c = 0; c < vectors; c++) {
            x[c] = read_cache(format, v.start + key * v.row_bytes + (j + c * WIDTH) * size_of(format), n);
        }
        UNROLL for (int i = 0; i < queries; i++) {
            vec weight = v_set(t->weights[i][key]);
            UNROLL for (int c = 0; c < vectors; c++) { sums[i][c] = v_multiply_add(weight, x[c], sums[i][c]); }
        }
    }
    t->values = ahead;
    UNROLL for (int i = 0; i < queries; i++) {
        UNROLL for (int c = 0; c < vectors; c++) {
            if (i < t->queries) {
                cell *result = t->states + i * (v.cols + SCAN_TOTALS) + SCAN_TOTALS + j + c * WIDTH;
                v_store_part(result, n, v_multiply_add(v_load_part(result, n), v_set(t->kept[i]), sums[i][c] * t->added[i]));
            }
        }
    }
}

/* A tile that has too few queries or keys repeats its last. */
INLINE void scan_tile(enum format format, int queries, struct tile *t, const cell *query, int64_t stride, struct cache k, struct cache v,
                      real scale) {
    const cell *q[QUERIES];
    /* An array's rows straddle cache lines, which doubles the cost of each load. */
    vec aligned[QUERIES][SCAN_QUERY_BYTES / sizeof(vec)];
    UNROLL for (int i = 0; i < queries; i++) {
        for (int64_t j = 0; j < k.cols; j += WIDTH) {
            aligned[i][j / WIDTH] = v_load_part(query + least(i, t->queries - 1) * stride + j, least(k.cols - j, WIDTH));
        }
        q[i] = (const cell *)aligned[i];
    }
    for (int64_t first = 0; first < round_up(t->count, WIDTH); first += KEYS) {
        const int8_t *keys[KEYS];
        UNROLL for (int key = 0; key < KEYS; key++) { keys[key] = k.start + least(first + key, t->count - 1) * k.row_bytes; }
        prefetch_on(&t->keys, KEYS);
        vec sums[WIDTH] = {0};
        int64_t j = 0;
        for (; j + WIDTH <= k.cols; j += WIDTH) {
            add_products(format, queries, q, keys, j, WIDTH, sums);
        }
        if (j < k.cols) {
            add_products(format, queries, q, keys, j, k.cols - j, sums);
        }
        vec products = v_fold_sums(sums, queries * KEYS);
        UNROLL for (int i = 0; i < queries; i++) {
            __builtin_memcpy(&t->weights[i][first], (real *)&products + i * KEYS, KEYS * sizeof(real));
        }
    }
    for (int i = 0; i < t->queries; i++) {
        t->kept[i] = weigh(t->weights[i], t->count, scale, t->states + i * (v.cols + SCAN_TOTALS), t->added + i);
    }
    int64_t j = 0;
    for (; j + VECTORS * WIDTH <= v.cols; j += VECTORS * WIDTH) {
        add_values(format, queries, VECTORS, t, v, j, WIDTH);
    }
    for (; j < v.cols; j += WIDTH) {
        add_values(format, queries, 1, t, v, j, least(v.cols - j, WIDTH));
    }
}

#define KEY_SCAN(name, format) \
    EXPORT key_scan_kernel KERNEL(name); \
    EXPORT void KERNEL(name)(const cell *q, int64_t q_offset, int64_t q_stride, int64_t queries, const void *keys, int64_t key_offset, \
                             int64_t key_stride, int64_t depth, const void *values, int64_t value_offset, int64_t value_stride, \
                             int64_t cols, int64_t count, cell *states, int64_t state_offset, double scale, int64_t head) { \
        int64_t unit = format == FULL ? (int64_t)sizeof(real) : 1; \
        struct cache k = {(const int8_t *)keys + key_offset * unit, key_stride * unit, depth}; \
        struct cache v = {(const int8_t *)values + value_offset * unit, value_stride * unit, cols}; \
        struct tile t; \
        t.count = count; \
        t.keys = ahead_of(format, k, count, head, (queries + QUERIES - 1) / QUERIES); \
        t.values = ahead_of(format, v, count, head, (queries + QUERIES - 1) / QUERIES); \
        for (int64_t i = 0; i < queries; i += QUERIES) { \
            t.queries = least(queries - i, QUERIES); \
            t.states = states + state_offset + i * (cols + SCAN_TOTALS); \
            if (t.queries == 1) { \
                scan_tile(format, 1, &t, q + q_offset + i * q_stride, q_stride, k, v, (real)scale); \
            } else { \
                scan_tile(format, QUERIES, &t, q + q_offset + i * q_stride, q_stride, k, v, (real)scale); \
            } \
        } \
    }

KEY_SCAN(attend, FULL)
#if HAS_ENCODED
KEY_SCAN(attend_f16, F16)
KEY_SCAN(attend_bf16, BF16)
#endif
