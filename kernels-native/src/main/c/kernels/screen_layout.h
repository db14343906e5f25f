/* The scratch memory of a screen, whose size PackedSearch.reserve gives. screen.h describes the method. */
#pragma once

#include "../simd/simd.h"
#include "operations.h"

#define LINE (64 / (int64_t)sizeof(real))

/* What the product multiplies. A word holds one real, two bf16 numbers or four bytes. */
enum code { WIDE, BF16, INT8 };

/* What is constant in one compiled screen. */
struct form {
    enum code code;
    /* Whether the set's extension for the code is used, and whether that is the matrix unit. */
    bool extended;
    bool matrix_unit;
};

/* What one call leaves for the next. */
struct stream {
    /* The place up to which the vectors that stream from memory have been prefetched, and where that stops. */
    uintptr_t next;
    uintptr_t end;
    /* The magnitude that was last rounded to the greatest code. */
    real limit;
    real centre_norm;
};

struct screen {
    int32_t metric;
    int32_t flags;
    int64_t directions;
    int64_t cols;
    /* The columns, padded with zeros to whole cache lines of bytes. */
    int64_t padded;
    /* The words in a coded vector. */
    int64_t depth;
    /* The distance between coded vectors. It is an odd number of cache lines, which keeps them in different sets. */
    int64_t pitch;
    struct stream *stream;
    /* Each term has a run of SCREEN_ROWS, or of SCREEN_QUERIES. */
    cell *row_terms;
    cell *query_terms;
    cell *direction;
    /* SCREEN_ROWS for each query of a call. */
    cell *products;
    /* A vector that had to be converted or split before it is coded. */
    cell *copies;
    /* WIDTH coded rows, on their way into a panel. */
    cell *strip;
    /* For each WIDTH rows of the block, a vector for each word. Each row has a lane. */
    cell *panels;
    cell *queries;
};

INLINE struct screen open_screen(enum code code, cell *scratch, int64_t cols, const int32_t *ids, int32_t flags) {
    struct screen s = {ids[SCREEN_METRIC], flags, ids[SCREEN_DIRECTIONS], cols, .padded = round_up(cols, SCREEN_PADDING)};
    s.depth = (cols + (1 << code) - 1) >> code;
    s.pitch = s.padded >> code | LINE;
    s.stream = (struct stream *)scratch;
    s.row_terms = scratch + SCREEN_ROW_TERMS;
    s.query_terms = s.row_terms + SCREEN_TERMS * SCREEN_ROWS;
    s.direction = scratch + SCREEN_DIRECTION;
    s.products = s.direction + (SCREEN_TERMS - SCREEN_ALONG) * s.padded;
    s.copies = s.products + (SCREEN_CALL_QUERIES + SCREEN_SPARE) * SCREEN_ROWS;
    s.strip = s.copies + s.padded;
    s.panels = s.strip + SCREEN_SPARE * s.pitch;
    s.queries = s.panels + SCREEN_ROWS * s.pitch;
    if (ids[SCREEN_SHELF] != 0) {
        s.row_terms = scratch + ids[SCREEN_SHELF];
        s.panels = s.row_terms + SCREEN_TERMS * SCREEN_ROWS;
    }
    return s;
}
