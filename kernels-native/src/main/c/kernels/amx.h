/* What the products on AMX share. A tile is 16 rows of 64 bytes, and a step multiplies two tiles of activations by two of weights. */
#pragma once

#include "encoded_product.h"

#if HAS_ENCODED && HAS_AMX
#define SIDE 16
#define TILE_BYTES 1024

/* Palette 1, with eight whole tiles: four of sums, two of activations and two of weights. */
__attribute__((unused)) static const struct {
    uint8_t palette[16];
    uint16_t row_bytes[16];
    uint8_t rows[16];
} LAYOUT __attribute__((aligned(64))) = {{1}, {64, 64, 64, 64, 64, 64, 64, 64}, {16, 16, 16, 16, 16, 16, 16, 16}};

#define CONFIGURE() __asm__ volatile("ldtilecfg %0" : : "m"(LAYOUT))
/* The tiles are released after each call, so that no context switch has to save them. */
#define RELEASE() __asm__ volatile("tilerelease")
#define ZERO(tile) __asm__ volatile("tilezero %%tmm" #tile : :)
#define LOAD(tile, from, pitch) __asm__ volatile("tileloadd (%0,%1,1), %%tmm" #tile : : "r"(from), "r"((int64_t)(pitch)) : "memory")
/* Loads without pushing other lines out of the first-level cache. */
#define STREAM(tile, from, pitch) __asm__ volatile("tileloaddt1 (%0,%1,1), %%tmm" #tile : : "r"(from), "r"((int64_t)(pitch)) : "memory")
#define STORE(tile, to, pitch) __asm__ volatile("tilestored %%tmm" #tile ", (%0,%1,1)" : : "r"(to), "r"((int64_t)(pitch)) : "memory")
#define MULTIPLY(bytes, sums, a, w) \
    if (bytes) { \
        __asm__ volatile("tdpbssd %%tmm" #w ", %%tmm" #a ", %%tmm" #sums : :); \
    } else { \
        __asm__ volatile("tdpbf16ps %%tmm" #w ", %%tmm" #a ", %%tmm" #sums : :); \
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

/* The strips share the prefetching of the next group's weights, at most `most` lines of each tile apiece. */
INLINE struct strips strips_at(const struct product *p, int64_t row, int64_t column, int64_t most) {
    int64_t pairs = (p->m + 2 * SIDE - 1) / (2 * SIDE), lines = least(most, (SIDE + pairs - 1) / pairs), first = row / (2 * SIDE) * lines;
    return (struct strips){least(p->m - row, 2 * SIDE), p->a + row * p->pitch, p->weights + column / PANEL * p->panel_bytes, first,
                           first < SIDE ? lines : 0};
}

INLINE void clear_sums(void) {
    ZERO(0);
    ZERO(1);
    ZERO(2);
    ZERO(3);
}

/* With bytes the activations are used again first, and with bf16 the weights. */
#define LOAD_ACTIVATIONS(bytes, tile, from, pitch) \
    if (bytes) { \
        LOAD(tile, from, pitch); \
    } else { \
        STREAM(tile, from, pitch); \
    }

/* Adds the products of one tile's depth. The second tile of each operand lies a gap after the first. */
INLINE void multiply_tiles(bool bytes, int64_t rows, const int8_t *a, int64_t pitch, int64_t a_gap, const int8_t *w, int64_t w_gap) {
    LOAD_ACTIVATIONS(bytes, 4, a, pitch)
    LOAD(6, w, 64);
    MULTIPLY(bytes, 0, 4, 6)
    LOAD(7, w + w_gap, 64);
    MULTIPLY(bytes, 1, 4, 7)
    if (rows > SIDE) {
        LOAD_ACTIVATIONS(bytes, 5, a + a_gap, pitch)
        MULTIPLY(bytes, 2, 5, 6)
        MULTIPLY(bytes, 3, 5, 7)
    }
}

INLINE void step(bool bytes, const struct product *p, const struct strips *s, const int8_t *a, int64_t pitch, const int8_t *w) {
    multiply_tiles(bytes, s->rows, a, pitch, SIDE * p->pitch, w, p->panel_bytes);
    uintptr_t line = (uintptr_t)w + (uintptr_t)(GROUP_COLUMNS / PANEL * p->panel_bytes + 64 * s->first_line);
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
#endif
