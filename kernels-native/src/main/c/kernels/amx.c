// Builds: f32
/* The products with bf16 and int8 weights on AMX. A tile is 16 rows of 64 bytes. */
#include "encoded_product.h"

#if HAS_ENCODED && HAS_AMX
#define SIDE 16
#define TILE_BYTES 1024

/* Palette 1, with eight whole tiles: four of sums, two of activations and two of weights. */
static const struct {
    uint8_t palette[16];
    uint16_t row_bytes[16];
    uint8_t rows[16];
} LAYOUT __attribute__((aligned(64))) = {{1}, {64, 64, 64, 64, 64, 64, 64, 64}, {16, 16, 16, 16, 16, 16, 16, 16}};

#define CONFIGURE() __asm__ volatile("ldtilecfg %0" : : "m"(LAYOUT))
#define RELEASE() __asm__ volatile("tilerelease")
#define ZERO(tile) __asm__ volatile("tilezero %%tmm" #tile : :)
#define LOAD(tile, from, pitch) __asm__ volatile("tileloadd (%0,%1,1), %%tmm" #tile : : "r"(from), "r"((int64_t)(pitch)) : "memory")
#define STORE(tile, to, pitch) __asm__ volatile("tilestored %%tmm" #tile ", (%0,%1,1)" : : "r"(to), "r"((int64_t)(pitch)) : "memory")
#define MULTIPLY(bytes, sums, a, w) \
    if (bytes) { \
        __asm__ volatile("tdpbssd %%tmm" #w ", %%tmm" #a ", %%tmm" #sums : :); \
    } else { \
        __asm__ volatile("tdpbf16ps %%tmm" #w ", %%tmm" #a ", %%tmm" #sums : :); \
    }

PRODUCT_KERNEL(round_bf16_amx) {
    struct product q = *p;
    for (int64_t row = 0; row < q.m; row++) {
        int8_t *to = q.a + (row - row % SIDE) * q.pitch + row % SIDE * 64;
        for (int64_t j = 0; j < q.k; j += DEPTH_STEP, to += TILE_BYTES) {
            UNROLL for (int64_t part = 0; part < DEPTH_STEP; part += WIDTH) { store_bf16(to + 2 * part, load_activations(&q, row, j + part)); }
        }
    }
}

/* One or two strips of rows by two panels. A row beyond the last holds anything, and its sums are not used. */
struct strips {
    int64_t rows;
    const int8_t *a;
    const int8_t *weights;
    /* These lines of each tile of the next group's weights are prefetched. */
    int64_t first_line;
    int64_t lines;
};

INLINE void clear_sums(void) {
    ZERO(0);
    ZERO(1);
    ZERO(2);
    ZERO(3);
}

/* Adds the products of one tile's depth. */
INLINE void step(bool bytes, const struct product *p, const struct strips *s, const int8_t *a, int64_t pitch, const int8_t *w) {
    LOAD(4, a, pitch);
    LOAD(6, w, 64);
    MULTIPLY(bytes, 0, 4, 6)
    LOAD(7, w + p->panel_bytes, 64);
    MULTIPLY(bytes, 1, 4, 7)
    if (s->rows > SIDE) {
        LOAD(5, a + SIDE * p->pitch, pitch);
        MULTIPLY(bytes, 2, 5, 6)
        MULTIPLY(bytes, 3, 5, 7)
    }
    uintptr_t line = (uintptr_t)w + (uintptr_t)(GROUP / PANEL * p->panel_bytes + 64 * s->first_line);
    for (uintptr_t stop = line + (uintptr_t)(64 * s->lines); line < stop; line += 64) {
        __builtin_prefetch((const void *)line, 0, 2);
        __builtin_prefetch((const void *)(line + (uintptr_t)p->panel_bytes), 0, 2);
    }
}

INLINE void store_tiles(const struct strips *s, int8_t *to, int64_t pitch) {
    STORE(0, to, pitch);
    STORE(1, to + 64, pitch);
    if (s->rows > SIDE) {
        STORE(2, to + SIDE * pitch, pitch);
        STORE(3, to + SIDE * pitch + 64, pitch);
    }
}

INLINE void sum_halves(const struct product *p, const struct strips *s, real *sums) {
    clear_sums();
    for (int64_t at = 0, end = round_up(p->k, DEPTH_STEP) / DEPTH_STEP * TILE_BYTES; at < end; at += TILE_BYTES) {
        step(false, p, s, s->a + at, 64, s->weights + at);
    }
    store_tiles(s, (int8_t *)sums, GROUP * sizeof(real));
}

/* Each block has scales of its own, so its sums leave the tiles. They are scaled this many blocks at a time, in registers. */
#define BLOCKS 2
#define BLOCK_DEPTH 128
#define BLOCK_BYTES (64 + BLOCK_DEPTH * PANEL)

INLINE void scale_blocks(int blocks, const struct product *p, const struct strips *s, int64_t first, ints counts[][2 * SIDE][2], real *sums) {
    vec scales[BLOCKS][2];
    UNROLL for (int b = 0; b < blocks; b++) {
        UNROLL for (int j = 0; j < 2; j++) { scales[b][j] = v_load((const cell *)(s->weights + j * p->panel_bytes + (first + b) * BLOCK_BYTES)); }
    }
    const int8_t *headers = s->a + headers_start(p->k) + first * HEADER_BYTES;
    for (int64_t i = 0; i < s->rows; i++, headers += p->pitch, sums += GROUP) {
        UNROLL for (int j = 0; j < 2; j++) {
            vec total = first > 0 ? v_load(sums + j * SIDE) : v_set(0);
            UNROLL for (int b = 0; b < blocks; b++) {
                total = v_multiply_add(v_from_ints(counts[b][i][j]) * scales[b][j], v_set(*(const cell *)(headers + b * HEADER_BYTES)), total);
            }
            v_store(sums + j * SIDE, total);
        }
    }
}

/* The last tile may reach half its size beyond the weights, where it meets activations of zero. */
INLINE void sum_bytes(const struct product *p, const struct strips *s, real *sums) {
    ints counts[BLOCKS][2 * SIDE][2];
    for (int64_t first = 0, all = (p->k + BLOCK_DEPTH - 1) / BLOCK_DEPTH; first < all; first += BLOCKS) {
        int64_t blocks = least(all - first, BLOCKS);
        for (int64_t b = first; b < first + blocks; b++) {
            clear_sums();
            for (int64_t j = 0; j < least(p->k - b * BLOCK_DEPTH, BLOCK_DEPTH); j += 64) {
                step(true, p, s, s->a + b * BLOCK_DEPTH + j, p->pitch, s->weights + b * BLOCK_BYTES + 64 + j * PANEL);
            }
            store_tiles(s, (int8_t *)counts[b - first], sizeof counts[0][0]);
        }
        if (blocks == BLOCKS) {
            scale_blocks(BLOCKS, p, s, first, counts, sums);
        } else {
            for (int64_t b = 0; b < blocks; b++) {
                scale_blocks(1, p, s, first + b, counts + b, sums);
            }
        }
    }
}

/* The tiles are released after each call, so that no context switch has to save them. */
INLINE void multiply(bool bytes, const struct product *shared) {
    const struct product copy = *shared, *p = &copy;
    real sums[2 * SIDE * GROUP] __attribute__((aligned(64)));
    /* The strips share the prefetching of the next group's weights, a few lines of each tile apiece. */
    int64_t pairs = (p->m + 2 * SIDE - 1) / (2 * SIDE), lines = least(bytes ? SIDE : 4, (SIDE + pairs - 1) / pairs);
    CONFIGURE();
    for (int64_t column = 0; column < p->n; column += GROUP) {
        for (int64_t row = 0; row < p->m; row += 2 * SIDE) {
            struct strips s = {least(p->m - row, 2 * SIDE), p->a + row * p->pitch, 0, row / (2 * SIDE) * lines, lines};
            for (int64_t j = 0; j < least(p->n - column, GROUP); j += 2 * PANEL) {
                s.weights = p->weights + (column + j) / PANEL * p->panel_bytes;
                bytes ? sum_bytes(p, &s, sums + j) : sum_halves(p, &s, sums + j);
            }
            store_sums(shared, sums, row, s.rows, column);
        }
    }
    RELEASE();
}

PRODUCT_KERNEL(matmul_bf16_amx) { multiply(false, p); }

PRODUCT_SIGNATURE(matmul_int8_vnni);

/* GGUF's blocks are shallower than a tile. */
PRODUCT_KERNEL(matmul_int8_amx) {
    if (p->block == BLOCK_DEPTH) {
        multiply(true, p);
    } else {
        KERNEL(matmul_int8_vnni)(p->a, 0, p->pitch, p->weights, 0, p->panel_bytes, p->block, p->m, p->k, p->n, p->c, 0, p->c_row,
                                 p->alpha, p->beta, p->bias, p->bias ? 0 : -1, p->activation);
    }
}
#endif
