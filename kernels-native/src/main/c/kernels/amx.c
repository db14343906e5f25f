// Builds: f32
/* The product with bf16 weights on AMX. A tile is 16 rows of 64 bytes, and each lies in one piece in memory. */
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
#define LOAD(tile, from) __asm__ volatile("tileloadd (%0,%1,1), %%tmm" #tile : : "r"(from), "r"((int64_t)64) : "memory")
#define STORE(tile, to) __asm__ volatile("tilestored %%tmm" #tile ", (%0,%1,1)" : : "r"(to), "r"((int64_t)(GROUP * sizeof(real))) : "memory")
#define MULTIPLY(sums, a, w) __asm__ volatile("tdpbf16ps %%tmm" #w ", %%tmm" #a ", %%tmm" #sums : :)

PRODUCT_KERNEL(round_bf16_amx) {
    struct product q = *p;
    for (int64_t row = 0; row < q.m; row++) {
        int8_t *to = q.a + (row - row % SIDE) * q.pitch + row % SIDE * 64;
        for (int64_t j = 0; j < q.k; j += DEPTH_STEP, to += TILE_BYTES) {
            UNROLL for (int64_t part = 0; part < DEPTH_STEP; part += WIDTH) { store_bf16(to + 2 * part, load_activations(&q, row, j + part)); }
        }
    }
}

/* Multiplies one or two strips of rows by two panels. A row beyond the last holds anything, and its sums are not used. */
INLINE void tile(bool two_strips, const struct product *p, const int8_t *a, const int8_t *w, int64_t first_line, int64_t lines, real *sums) {
    const int8_t *lower = a + SIDE * p->pitch, *right = w + p->panel_bytes;
    uintptr_t following = (uintptr_t)w + (uintptr_t)(GROUP / PANEL * p->panel_bytes + 64 * first_line), panel_bytes = (uintptr_t)p->panel_bytes;
    ZERO(0);
    ZERO(1);
    ZERO(2);
    ZERO(3);
    for (int64_t at = 0, end = round_up(p->k, DEPTH_STEP) / DEPTH_STEP * TILE_BYTES; at < end; at += TILE_BYTES) {
        LOAD(4, a + at);
        LOAD(6, w + at);
        MULTIPLY(0, 4, 6);
        LOAD(7, right + at);
        MULTIPLY(1, 4, 7);
        if (two_strips) {
            LOAD(5, lower + at);
            MULTIPLY(2, 5, 6);
            MULTIPLY(3, 5, 7);
        }
        for (uintptr_t line = following + (uintptr_t)at, stop = line + (uintptr_t)(64 * lines); line < stop; line += 64) {
            __builtin_prefetch((const void *)line, 0, 2);
            __builtin_prefetch((const void *)(line + panel_bytes), 0, 2);
        }
    }
    STORE(0, sums);
    STORE(1, sums + SIDE);
    STORE(2, sums + SIDE * GROUP);
    STORE(3, sums + SIDE * GROUP + SIDE);
}

/* The tiles are released after each call, so that no context switch has to save them. */
PRODUCT_KERNEL(matmul_bf16_amx) {
    real sums[2 * SIDE * GROUP] __attribute__((aligned(64)));
    /* The strips share the prefetching of the next group's weights, a few lines of each tile apiece. */
    int64_t strips = (p->m + 2 * SIDE - 1) / (2 * SIDE), lines = least(4, (SIDE + strips - 1) / strips);
    CONFIGURE();
    for (int64_t column = 0; column < p->n; column += GROUP) {
        for (int64_t row = 0; row < p->m; row += 2 * SIDE) {
            for (int64_t j = 0; j < least(p->n - column, GROUP); j += 2 * PANEL) {
                const int8_t *a = p->a + row * p->pitch, *w = p->weights + (column + j) / PANEL * p->panel_bytes;
                int64_t first_line = row / (2 * SIDE) * lines;
                if (p->m - row > SIDE) {
                    tile(true, p, a, w, first_line, lines, sums + j);
                } else {
                    tile(false, p, a, w, first_line, lines, sums + j);
                }
            }
            store_sums(p, sums, row, least(p->m - row, 2 * SIDE), column);
        }
    }
    RELEASE();
}
#endif
