/*
 * The screens of dev.himada.ops.topk.Screen. A group of queries is coded once. Each block of rows is coded in the same way, turned
 * into panels in which a row has a lane, and multiplied by every query over the whole depth. So the time grows evenly with the queries.
 *
 * The error of a product grows with the norms of its operands, so what the vectors have in common is taken out first. Distances are
 * measured from a centre. For the other metrics a narrow screen keeps each vector's part along the centre's direction as a real.
 * The rows of a prefilter have been split along directions of their own, and then so are the queries.
 *
 * A narrow screen rounds each rest to codes times a scale, and measures the norm e of what is lost. By Cauchy-Schwarz, the product of
 * the codes then differs from that of the rests q and r by at most e_q |r| + (|q| + e_q) e_r.
 *
 * A product of reals errs by at most cols * eps/2 * |q| |r|, and a score by 512 eps of the same size, so (cols + 600) * eps covers
 * both and the norms too. Twice that also covers a narrow screen's splitting.
 *
 * A file that includes this defines NARROW as 0 or 1.
 */
#pragma once

#include "../simd/simd.h"

#define EPSILON BY_TYPE(0x1p-23f, 0x1p-52)
/* Between these norms, nothing that is computed from a pair overflows, or loses more than the bound to underflow. */
#define LEAST_NORM BY_TYPE(0x1p-40f, 0x1p-400)
#define GREATEST_NORM BY_TYPE(0x1p50f, 0x1p450)
#define NOT_A_NUMBER v_set((real)__builtin_nan(""))

#include "screen_coding.h"
#include "screen_bounds.h"
#include "transpose.h"

/* Whether the codes of rows are kept as unsigned bytes, which the multiply-adds of x86 need of one operand. */
#if NARROW
#define BIASED(f) (f.code == INT8 && !f.matrix_unit && PAIRED_BIAS != 0)
#else
#define BIASED(f) false
#endif

/* Codes `count` of the group's queries, from query `first` on. The first ones also decide the centring. */
INLINE void pack_queries(struct form f, struct screen *s, const void *matrix, int64_t offset, int64_t stride, int64_t first, int64_t count,
                         int32_t *ids) {
    bool streams = s->flags & SCREEN_FEW_ROWS && !(s->flags & SCREEN_PREFILTER);
    enum source source = source_of(s->flags & ~SCREEN_BYTES);
    int64_t size = element_bytes(source);
    struct vectors v = {source, (const char *)matrix + offset * size, stride * size, s->cols * size, 0, count, streams, false};
    if (first == 0 && !(s->flags & SCREEN_KEPT)) {
        s->stream->end = 0;
        s->stream->limit = 1;
        if (!(s->flags & SCREEN_PREFILTER)) {
            s->directions = ids[SCREEN_DIRECTIONS] = choose_centring(s, &v);
        }
    }
    struct prefetcher ahead = follow(s, &v, count * steps_in_coding(s));
    for (int64_t i = 0; i < count; i += WIDTH) {
        cell *terms = s->query_terms + first + i;
        code_strip(f.code, !f.extended, s, (struct strip){&v, i, s->queries + (first + i) * s->pitch, terms, SCREEN_QUERIES}, &ahead);
        finish_terms(s, true, terms, SCREEN_QUERIES);
    }
    s->stream->next = ahead.place;
#if NARROW
    for (int64_t i = first; f.code == INT8 && i < first + count; i += 4) {
        ints sums[4] = {0};
        for (int64_t p = 0; BIASED(f) && p < s->depth; p += WIDTH) {
            UNROLL for (int q = 0; q < 4; q++) {
                sums[q] = i_paired_dot(f.extended, sums[q], i_set(0), (ints)v_load(s->queries + (i + q) * s->pitch + p));
            }
        }
        four_ints biases = i_fold_four(sums);
        __builtin_memcpy(s->query_terms + SCREEN_BIAS * SCREEN_QUERIES + i, &biases, sizeof biases);
    }
#endif
}

/* Turns WIDTH coded rows into a panel. */
INLINE void fill_panel(bool biased, const char *const rows[WIDTH], int64_t depth, cell *panel, struct prefetcher *shared) {
    struct prefetcher ahead = *shared;
    for (int64_t p = 0; p < depth; p += WIDTH) {
        vec square[WIDTH];
        UNROLL for (int i = 0; i < WIDTH; i++) { square[i] = (vec)((words)v_load((const cell *)rows[i] + p) ^ (biased ? 0x80808080 : 0)); }
        UNROLL for (int i = 0; i < WIDTH; i += 4) { prefetch_next(&ahead, 4 * sizeof(vec)); }
        transpose(square);
        UNROLL for (int i = 0; i < WIDTH; i++) { v_store(panel + (p + i) * WIDTH, square[i]); }
    }
    *shared = ahead;
}

/* The words in which a product may find anything but zeros. Halves lie in pairs of vectors. */
INLINE int64_t used_depth(struct form f, const struct screen *s) {
    return f.code == BF16 ? least(round_up(s->depth, WIDTH), s->cols - (s->cols - 1) / (2 * WIDTH) * WIDTH) : s->depth;
}

/* Fills the panels and the terms of the rows that `count` ids name. The terms of a prefilter's rows are in place already. */
INLINE void pack_rows(struct form f, const struct screen *s, const void *matrix, int64_t offset, int64_t stride, int64_t count,
                      const int32_t *ids, const double *norms) {
    bool coded = f.code == INT8 && s->flags & SCREEN_PREFILTER;
    bool streams = coded || !(s->flags & SCREEN_FEW_ROWS);
    enum source source = coded ? BYTES : source_of(s->flags);
    int64_t size = element_bytes(source), depth = used_depth(f, s);
    struct vectors v = {source, (const char *)matrix + offset * size, stride * size, s->cols * size, ids, count, streams, false};
    int64_t steps = (count + WIDTH - 1) / WIDTH * round_up(depth, WIDTH) / least(WIDTH, 4) + (coded ? 0 : count * steps_in_coding(s));
    struct prefetcher ahead = follow(s, &v, steps);
    for (int64_t first = 0; first < count; first += WIDTH) {
        const char *rows[WIDTH];
        for (int64_t i = 0; i < WIDTH; i++) {
            rows[i] = coded ? vector_at(&v, first + i) : (const char *)(s->strip + i * s->pitch);
            prefetch_scattered(&v, coded ? first + WIDTH + i : count);
        }
        if (!coded) {
            code_strip(f.code, false, s, (struct strip){&v, first, s->strip, s->row_terms + first, SCREEN_ROWS}, &ahead);
        }
        fill_panel(BIASED(f), rows, depth, s->panels + first * s->pitch, &ahead);
        for (int64_t i = first; s->flags & SCREEN_STORED_NORMS && i < first + WIDTH; i++) {
            s->row_terms[SCREEN_DIVISOR * SCREEN_ROWS + i] = (real)norms[least(i, count - 1)];
        }
        finish_terms(s, false, s->row_terms + first, SCREEN_ROWS);
    }
    for (int64_t first = round_up(count, WIDTH); first < SCREEN_ROWS; first += WIDTH) {
        v_store(s->row_terms + SCREEN_SCALE * SCREEN_ROWS + first, NOT_A_NUMBER);
    }
    s->stream->next = ahead.place;
}

#define EACH_QUERY UNROLL for (int i = 0; i < height; i++)
#define EACH_VECTOR UNROLL for (int j = 0; j < vectors; j++)

INLINE int tallest(struct form f __attribute__((unused))) {
#if NARROW
    return f.code == INT8 ? BYTE_ROWS : TILE_ROWS;
#else
    return TILE_ROWS;
#endif
}

/* The sums of a register tile have the type that its instruction works on, or the compiler would keep them in both. */
#define REGISTER_TILE(name, type, step) \
    INLINE void name(struct form f __attribute__((unused)), int height, int vectors, const struct screen *s, const cell *queries, \
                     const cell *panel, cell *products, int64_t from, int64_t to) { \
        type sums[TILE_ROWS][TILE_VECTORS]; \
        EACH_QUERY EACH_VECTOR { sums[i][j] = (type)(from == 0 ? v_set(0) : v_load(products + i * SCREEN_ROWS + j * WIDTH)); } \
        int64_t pitch = s->pitch; \
        struct prefetcher ahead = resume(s, TILE_PACE * height * vectors); \
        const cell *end = queries + to; \
        for (queries += from, panel += from * WIDTH; queries < end; queries++, panel += WIDTH) { \
            prefetch_next(&ahead, TILE_PACE * height * vectors); \
            vec rows[TILE_VECTORS]; \
            EACH_VECTOR { rows[j] = v_load_once(panel + j * WIDTH * pitch); } \
            EACH_QUERY EACH_VECTOR { \
                type sum = sums[i][j]; \
                vec row = rows[j]; \
                const cell *query = queries + i * pitch; \
                sums[i][j] = step; \
            } \
        } \
        s->stream->next = ahead.place; \
        EACH_QUERY EACH_VECTOR { v_store(products + i * SCREEN_ROWS + j * WIDTH, (vec)sums[i][j]); } \
    }

typedef void tile(const struct screen *s, const cell *queries, const cell *panel, cell *products, int64_t from, int64_t to);

/* Each height has a tile of the full width. The last panels of a short block are taken by tall ones, whose spare sums are not used. */
struct tiles {
    tile *by_height[6];
    tile *by_width[3];
};

#define TILE(name, body, form, h, v) \
    NOINLINE void name##_##h##_##v(const struct screen *s, const cell *queries, const cell *panel, cell *products, int64_t from, \
                                   int64_t to) { \
        if (h <= tallest(form) && v < TILE_VECTORS) { \
            body(form, h ? h : tallest(form), v ? v : TILE_VECTORS, s, queries, panel, products, from, to); \
        } \
    }

/* Defines a function that multiplies some queries by the block, in registers. */
#define REGISTER_PRODUCT(name, body, form) \
    TILE(name, body, form, 1, 0) \
    TILE(name, body, form, 2, 0) \
    TILE(name, body, form, 3, 0) \
    TILE(name, body, form, 4, 0) \
    TILE(name, body, form, 5, 0) \
    TILE(name, body, form, 6, 0) \
    TILE(name, body, form, 0, 1) \
    TILE(name, body, form, 0, 2) \
    TILE(name, body, form, 0, 3) \
    NOINLINE void name(const struct screen *s, const cell *queries, int64_t count, int64_t rows) { \
        static const struct tiles tiles = {{name##_1_0, name##_2_0, name##_3_0, name##_4_0, name##_5_0, name##_6_0}, \
                                           {name##_0_1, name##_0_2, name##_0_3}}; \
        multiply_in_tiles(&tiles, tallest(form), used_depth(form, s), s, queries, count, rows); \
    }

/* A slab of the panels with this many words at most stays in cache for all of the queries. */
#define SLAB_WORDS 384

INLINE void multiply_in_tiles(const struct tiles *tiles, int64_t most, int64_t depth, const struct screen *s, const cell *queries,
                              int64_t count, int64_t rows) {
    int64_t slabs = count > most ? (depth + SLAB_WORDS - 1) / SLAB_WORDS : 1, slab = (depth + slabs - 1) / slabs;
    for (int64_t row = 0; row < rows; row += TILE_VECTORS * WIDTH) {
        int64_t vectors = (rows - row + WIDTH - 1) / WIDTH;
        for (int64_t from = 0; from < depth; from += slab) {
            for (int64_t first = 0, height; first < count; first += height) {
                /* A low tile waits for its sums and its loads, so the last two share what is left. */
                int64_t left = count - first;
                height = vectors < TILE_VECTORS || left >= 2 * most ? most : left <= most ? left : (left + 1) / 2;
                tile *multiply = vectors < TILE_VECTORS ? tiles->by_width[vectors - 1] : tiles->by_height[height - 1];
                multiply(s, queries + first * s->pitch, s->panels + row * s->pitch, s->products + first * SCREEN_ROWS + row, from,
                         least(from + slab, depth));
            }
        }
    }
}

/* Defines a screen's kernel, given the function that fills its products. */
#define SCREEN_KERNEL(name, form, product) NAMED_SCREEN(name, form, product)
#define NAMED_SCREEN(name, form, product) \
    EXPORT screen_kernel KERNEL(name); \
    EXPORT int32_t KERNEL(name)(cell *scratch, const void *matrix, int64_t offset, int64_t stride, int64_t cols, int64_t count, \
                                int32_t *ids, double *values, int32_t first, int32_t queries, int32_t flags) { \
        struct screen s = open_screen(form.code, scratch, cols, ids, flags); \
        if (count == 0) { \
            pack_queries(form, &s, matrix, offset, stride, first, queries, ids); \
            return 0; \
        } else if (first == 0 && !(flags & SCREEN_KEPT)) { \
            pack_rows(form, &s, matrix, offset, stride, count, ids, values + SCREEN_NORMS); \
        } \
        product(&s, s.queries + first * s.pitch, queries, count); \
        struct output out = {ids + SCREEN_PAIRS, values + SCREEN_BOUNDS}; \
        return (int32_t)((report(form.code, &s, first, queries, count, ids, values, out).pair - out.pair) / 2); \
    }
