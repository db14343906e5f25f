/* The vectors that a screen reads, and how it keeps the memory busy while it works on them. */
#pragma once

#include "screen_layout.h"

/* The prefetches stay at least this far ahead of the loads. */
#define LEAD_BYTES 8192
/* The bytes that a register tile prefetches at each step, for each of its multiply-adds. */
#define TILE_PACE 5

enum source { REALS, BYTES, DOUBLES };

/* Vectors of a matrix: those that some ids name, or else its first. */
struct vectors {
    enum source source;
    const char *matrix;
    int64_t stride;
    int64_t bytes;
    const int32_t *ids;
    int64_t count;
    /* Whether they come from memory, and then whether each is to be prefetched by itself. */
    bool streams;
    bool scattered;
};

/* The last one stands in for any beyond it. */
INLINE const char *vector_at(const struct vectors *v, int64_t i) {
    i = least(i, v->count - 1);
    return v->matrix + (v->ids ? v->ids[i] : i) * v->stride;
}

INLINE enum source source_of(int32_t flags) { return flags & SCREEN_BYTES ? BYTES : NARROW && flags & SCREEN_DOUBLES ? DOUBLES : REALS; }

INLINE int64_t element_bytes(enum source source) { return source == BYTES ? 1 : source == DOUBLES ? 8 : (int64_t)sizeof(real); }

NOINLINE void convert(enum source source, const char *from, int64_t cols, cell *to) {
    typedef double loose_double __attribute__((aligned(1), may_alias));
    for (int64_t j = 0; source == DOUBLES && j < cols; j++) {
        to[j] = (real)((const loose_double *)from)[j];
    }
    for (int64_t j = 0; source == BYTES && j < cols; j += WIDTH) {
        v_store(to + j, j + WIDTH <= cols ? v_widen((const int8_t *)from + j) : v_widen_part((const int8_t *)from + j, cols - j));
    }
}

/* Returns a vector where it lies, or else a copy of it in reals. */
INLINE const cell *as_reals(const struct vectors *v, int64_t i, int64_t cols, cell *copy) {
    if (v->source == REALS) {
        return (const cell *)vector_at(v, i);
    }
    convert(v->source, vector_at(v, i), cols, copy);
    return copy;
}

/*
 * Reading the vectors takes as long as all the work on them, so every loop prefetches its share of those that follow. The shares must
 * be even in time, because a processor may drop prefetches that come faster than the memory serves them.
 */
struct prefetcher {
    uintptr_t place;
    uintptr_t pace;
};

/* Takes a step, which is expected to cover at most so many bytes. */
INLINE void prefetch_next(struct prefetcher *p, int bytes) {
    UNROLL for (int at = 0; at < bytes; at += 64) { __builtin_prefetch((const void *)(p->place + (uintptr_t)at)); }
    p->place += p->pace;
}

/* Returns the prefetcher of a product, which goes on to the vectors that the next call most likely takes. */
INLINE struct prefetcher resume(const struct screen *s, int pace) {
    uintptr_t needed = NARROW && s->flags & SCREEN_FEW_PRODUCTS ? (uintptr_t)pace : (uintptr_t)pace / 3;
    return (struct prefetcher){s->stream->next, s->stream->next < s->stream->end ? needed : 0};
}

/* Returns a prefetcher that makes up for what the products have left, and so ends a lead ahead of some vectors after so many steps. */
INLINE struct prefetcher follow(const struct screen *s, struct vectors *v, int64_t steps) {
    if (!v->streams) {
        return resume(s, 64);
    }
    uintptr_t first = (uintptr_t)vector_at(v, 0), end = (uintptr_t)vector_at(v, v->count - 1) + (uintptr_t)v->bytes, span = end - first;
    v->scattered = end <= first || span > (uintptr_t)(3 * v->count * v->bytes / 2);
    uintptr_t reach = (s->flags & SCREEN_FEW_ROWS ? SCREEN_QUERIES / SCREEN_CALL_QUERIES : 1) * span + LEAD_BYTES;
    uintptr_t next = !v->scattered && s->stream->next - first <= 2 * reach ? s->stream->next : first;
    s->stream->end = v->scattered ? 0 : end + reach;
    return (struct prefetcher){next, !v->scattered && next < end + LEAD_BYTES ? (end + LEAD_BYTES - next) / (uintptr_t)steps : 0};
}

INLINE void prefetch_scattered(const struct vectors *v, int64_t i) {
    for (int64_t at = 0; v->scattered && i < v->count && at < v->bytes; at += 64) {
        __builtin_prefetch(vector_at(v, i) + at, 0, 2);
    }
}
