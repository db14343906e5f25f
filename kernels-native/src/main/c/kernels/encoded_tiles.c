// Builds: f32
/* Products with narrow weights in vector registers. Each lane is a column, so no sum is ever folded. */
#include "encoded_product.h"

#if HAS_ENCODED
enum encoding { F16, BF16, INT8, INT4 };

/* A single row takes this many vectors, which hides the latency of its sums and reads several streams. */
#define THIN_VECTORS (WIDTH == 16 ? 4 : 8)

INLINE void round_to_floats(enum encoding encoding, bool pairs, const struct product *shared) {
    struct product p = *shared;
    for (int64_t row = 0; row < p.m; row++) {
        for (int64_t j = 0; j < round_up(p.k, DEPTH_STEP); j += WIDTH) {
            vec x = load_activations(&p, row, j);
            if (pairs) {
                store_bf16(p.a + row * p.pitch + 2 * j, x);
            } else {
                v_store((cell *)(p.a + row * p.pitch) + j, encoding == BF16 ? (vec)round_to_bf16(x) : x);
            }
        }
    }
}

struct tile {
    const int8_t *a;
    int64_t pitch;
    const int8_t *weights;
    int64_t panel_bytes;
    int64_t block;
    int64_t depth;
    /* The tiles of a group share the prefetching of the next group, so that memory is never idle. */
    uintptr_t following;
    int64_t following_step;
    real *sums;
};

#define EACH_ROW UNROLL for (int i = 0; i < rows; i++)
#define EACH_VECTOR UNROLL for (int j = 0; j < vectors; j++)

/* Returns where a vector of a tile lies, in a line of the panels that has `size` bytes for each column. */
INLINE const int8_t *place(const struct tile *t, int j, int64_t size) {
    return t->weights + j * WIDTH / PANEL * t->panel_bytes + j * WIDTH % PANEL * size;
}

/* Moves on by one cache line in each panel. */
INLINE void next_line(int rows, int vectors, struct tile *t) {
    if (rows == 1) {
        UNROLL for (int j = 0; j < vectors; j += PANEL / WIDTH) {
            __builtin_prefetch((const void *)((uintptr_t)place(t, j, 0) + THIN_AHEAD));
        }
    } else {
        __builtin_prefetch((const void *)t->following, 0, 2);
        t->following += (uintptr_t)t->following_step;
    }
    t->weights += 64;
}

INLINE void float_tile(enum encoding encoding, bool extended __attribute__((unused)), int rows, int vectors, struct tile *t) {
    vec sums[TILE_ROWS][THIN_VECTORS];
    EACH_ROW EACH_VECTOR { sums[i][j] = v_set(0); }
    for (int64_t p = 0; p < t->depth; p += 2, next_line(rows, vectors, t)) {
#if HAS_BF16_DOT
        if (extended) {
            EACH_ROW EACH_VECTOR {
                sums[i][j] = v_bf16_dot(sums[i][j], i_set(*(const loose_int *)(t->a + i * t->pitch + 2 * p)), i_load(place(t, j, 4)));
            }
            continue;
        }
#endif
        UNROLL for (int half = 0; half < 2; half++) {
            vec w[THIN_VECTORS];
            EACH_VECTOR {
                words pair = (words)i_load(place(t, j, 4));
                w[j] = encoding == F16 ? v_load_f16(place(t, j, 2) + half * 2 * PANEL) : (vec)(half ? pair & 0xFFFF0000 : pair << 16);
            }
            EACH_ROW EACH_VECTOR { sums[i][j] = v_multiply_add(v_set(((const cell *)(t->a + i * t->pitch))[p + half]), w[j], sums[i][j]); }
        }
    }
    EACH_ROW EACH_VECTOR { v_store(t->sums + i * GROUP_COLUMNS + j * WIDTH, sums[i][j]); }
}

INLINE void byte_tile(enum encoding encoding, bool extended, int rows, int vectors, struct tile *t) {
    EACH_ROW EACH_VECTOR { v_store(t->sums + i * GROUP_COLUMNS + j * WIDTH, v_set(0)); }
    const int8_t *header = t->a + headers_start(t->depth);
    int halves = encoding == INT4 ? 2 : 1;
    for (int64_t first = 0; first < t->depth; first += t->block, header += HEADER_BYTES) {
        struct tile scales = *t;
        next_line(rows, vectors, t);
        ints sums[TILE_ROWS][THIN_VECTORS];
        EACH_ROW EACH_VECTOR { sums[i][j] = i_set(0); }
        const int8_t *a = t->a + first, *end = a + least(t->depth - first, t->block);
        do {
            UNROLL for (int half = 0; half < halves; half++, a += 4) {
                EACH_ROW EACH_VECTOR {
                    ints w = i_load(place(t, j, 4)), x = i_set(*(const loose_int *)(a + i * t->pitch));
                    sums[i][j] = encoding == INT8 ? i_paired_dot(extended, sums[i][j], w, x)
                                                  : i_nibble_dot(extended, sums[i][j], half ? i_high_nibbles(w) : i_low_nibbles(w), x);
                }
            }
            next_line(rows, vectors, t);
        } while (a < end);
        EACH_ROW EACH_VECTOR {
            const int8_t *row = header + i * t->pitch;
            ints excess = i_set((encoding == INT4 ? 8 : PAIRED_BIAS) * ((const loose_int *)row)[1]);
            vec sum = v_from_ints((encoding == INT4 ? i_nibble_sums(extended, sums[i][j]) : sums[i][j]) - excess);
            real *total = t->sums + i * GROUP_COLUMNS + j * WIDTH;
            v_store(total, v_multiply_add(sum * v_load((const cell *)place(&scales, j, 4)), v_set(*(const cell *)row), v_load(total)));
        }
    }
}

INLINE int tallest(enum encoding encoding) { return encoding >= INT8 ? BYTE_ROWS : TILE_ROWS; }

INLINE void tile(enum encoding encoding, bool extended, int rows, struct tile *shared) {
    struct tile t = *shared;
    if (rows <= tallest(encoding)) {
        int vectors = rows == 1 ? THIN_VECTORS : TILE_VECTORS;
        encoding >= INT8 ? byte_tile(encoding, extended, rows, vectors, &t) : float_tile(encoding, extended, rows, vectors, &t);
    }
    shared->following = t.following;
}

INLINE void multiply(enum encoding encoding, void (*const tiles[])(struct tile *), const struct product *p) {
    real sums[TILE_ROWS * GROUP_COLUMNS] __attribute__((aligned(64)));
    int64_t most = tallest(encoding), strips = (p->m + most - 1) / most;
    struct tile t = {.pitch = p->pitch, .panel_bytes = p->panel_bytes, .block = p->block, .depth = round_up(p->k, DEPTH_STEP)};
    t.following_step = least(64, (64 * TILE_VECTORS * WIDTH / PANEL + strips - 1) / strips);
    bool outliers = encoding >= INT8 && has_outliers(p);
    for (int64_t column = 0; column < p->n; column += GROUP_COLUMNS) {
        const int8_t *group = p->weights + column / PANEL * p->panel_bytes;
        t.following = (uintptr_t)group + (uintptr_t)(GROUP_COLUMNS / PANEL * p->panel_bytes);
        for (int64_t row = 0, rows; row < p->m; row += rows) {
            rows = least(p->m - row, most);
            t.a = p->a + row * p->pitch;
            for (int64_t j = 0; j < least(p->n - column, GROUP_COLUMNS); j += (rows == 1 ? THIN_VECTORS : TILE_VECTORS) * WIDTH) {
                t.weights = group + j / PANEL * p->panel_bytes;
                t.sums = sums + j;
                tiles[rows - 1](&t);
            }
            if (outliers) {
                add_outliers(encoding == INT4, p, sums, row, rows, column);
            }
            store_sums(p, sums, GROUP_COLUMNS, row, rows, column);
        }
    }
}

/* Every tile height is a function of its own, so that each gets the registers to itself. */
#define TILE(name, encoding, extended, rows) \
    NOINLINE void name##_##rows(struct tile *t) { tile(encoding, extended, rows, t); }
#define MATMUL(name, encoding, extended) NAMED_MATMUL(name, encoding, extended)
#define NAMED_MATMUL(name, ...) \
    TILE(name, __VA_ARGS__, 1) \
    TILE(name, __VA_ARGS__, 2) \
    TILE(name, __VA_ARGS__, 3) \
    TILE(name, __VA_ARGS__, 4) \
    TILE(name, __VA_ARGS__, 5) \
    TILE(name, __VA_ARGS__, 6) \
    PRODUCT_KERNEL(name) { \
        static void (*const tiles[])(struct tile *) = {name##_1, name##_2, name##_3, name##_4, name##_5, name##_6}; \
        multiply(FIRST(__VA_ARGS__), tiles, p); \
    }
#define FIRST(encoding, extended) encoding

PRODUCT_KERNEL(round_f16) { round_to_floats(F16, false, p); }
PRODUCT_KERNEL(round_bf16) { round_to_floats(BF16, false, p); }
MATMUL(matmul_f16, F16, false)
MATMUL(matmul_bf16, BF16, false)
MATMUL(matmul_int8, INT8, false)
MATMUL(matmul_int4, INT4, false)
#ifdef EXTENDED
MATMUL(EXTENDED(matmul_int8), INT8, true)
MATMUL(EXTENDED(matmul_int4), INT4, true)
#endif
#if HAS_BF16_DOT
PRODUCT_KERNEL(round_bf16_bf16dot) { round_to_floats(BF16, true, p); }
MATMUL(matmul_bf16_bf16dot, BF16, true)
#endif
#endif
