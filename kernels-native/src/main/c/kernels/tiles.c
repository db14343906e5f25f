// Builds: f32, f64, exact-if-fused
/* The register tiles of a matrix product, as dev.himada.ops.gemm.Tiles describes them. */
#include "functions.h"

#define COLUMNS (TILE_VECTORS * WIDTH)
/* The stack panel for a transposed a: 16 KB holds four rows at the greatest depth. */
#define PANEL_ELEMENTS (16384 / (int64_t)sizeof(real))

EXPORT const int32_t KERNEL(tile_rows) = TILE_ROWS;
EXPORT const int32_t KERNEL(tile_columns) = COLUMNS;

/* What the tiles along one strip of rows have in common. */
struct strip {
    int64_t k;
    const cell *a;
    int64_t a_row;
    int64_t a_col;
    int64_t b_row;
    /* Whether the last vector of a row of b may be read whole. */
    bool padded;
    cell *c;
    int64_t c_row;
    real alpha;
    real beta;
    const cell *bias;
    int activation;
    /* What the next tile prefetches of the weights that follow, and by how many bytes that moves in each step, or 0. */
    uintptr_t following;
    int64_t following_step;
    /* Room for the sums of one tile. */
    vec *handover;
};

/* Only the last vector of a tile's row can be partial. */
INLINE vec load_column(const cell *row, int j, int vectors, int64_t tail) {
    return j == vectors - 1 ? v_load_part(row + j * WIDTH, tail) : v_load(row + j * WIDTH);
}

/* GELU and SiLU are too long to inline in every tile size, so all tiles pass their sums to this one routine. */
NOINLINE void store_activated(const struct strip *s, cell *c, int rows, int vectors, int64_t tail) {
    const vec *sums = s->handover;
    bool gelu = s->activation == ACTIVATION_GELU;
    for (int i = 0; i < rows; i++, c += s->c_row) {
        for (int j = 0; j < vectors; j++, sums++) {
            v_store_part(c + j * WIDTH, j == vectors - 1 ? tail : WIDTH, gelu ? f_gelu(*sums) : f_silu(*sums));
        }
    }
}

#define EACH_SUM UNROLL for (int i = 0; i < rows; i++) UNROLL for (int j = 0; j < vectors; j++)

INLINE void store_tile(int rows, int vectors, vec sums[TILE_ROWS][TILE_VECTORS], const struct strip *s, int64_t column, int64_t tail) {
    cell *c = s->c + column;
    int64_t c_row = s->c_row;
    if (s->alpha != 1) {
        EACH_SUM { sums[i][j] *= v_set(s->alpha); }
    }
    if (s->beta != 0) {
        EACH_SUM { sums[i][j] = v_multiply_add(v_set(s->beta), load_column(c + i * c_row, j, vectors, tail), sums[i][j]); }
    }
    if (s->bias) {
        EACH_SUM { sums[i][j] += load_column(s->bias + column, j, vectors, tail); }
    }
    if (s->activation == ACTIVATION_RELU) {
        EACH_SUM { sums[i][j] = f_relu(sums[i][j]); }
    } else if (s->activation != ACTIVATION_NONE) {
        vec *handover = s->handover;
        EACH_SUM { handover[i * vectors + j] = sums[i][j]; }
        store_activated(s, c, rows, vectors, tail);
        return;
    }
    EACH_SUM {
        if (j == vectors - 1) {
            v_store_part(c + i * c_row + j * WIDTH, tail, sums[i][j]);
        } else {
            v_store(c + i * c_row + j * WIDTH, sums[i][j]);
        }
    }
}

INLINE void accumulate(int rows, int vectors, vec sums[TILE_ROWS][TILE_VECTORS], const struct strip *s, const cell *b, int64_t column,
                       bool whole, bool streams, int64_t tail) {
    /* Each of the first tiles of a strip prefetches two rows of a for the next strip. */
    int64_t coming = (TILE_ROWS + 2 * least(column / COLUMNS, TILE_ROWS / 2 - 1)) * s->a_row * (int64_t)sizeof(real);
    const cell *a = s->a;
    int64_t left = s->k;
    uintptr_t following = s->following;
    do {
        vec row[TILE_VECTORS];
        UNROLL for (int j = 0; j < vectors; j++) { row[j] = whole ? v_load(b + j * WIDTH) : load_column(b, j, vectors, tail); }
        if (streams) {
            __builtin_prefetch((const void *)following, 0, 2);
            following += (uintptr_t)s->following_step;
        }
        if (rows <= 2 && sizeof(vec) == 64) {
            /* A tile of so few rows uses b faster than memory delivers it, so b is prefetched. */
            UNROLL for (int j = 0; j < vectors * WIDTH; j += 64 / sizeof(real)) { __builtin_prefetch((const char *)(b + j) + THIN_AHEAD); }
        } else if (rows > 3 && vectors == TILE_VECTORS && sizeof(vec) == 32) {
            /* In packed weights, such a tile reads one line in four, which the processor does not foresee. */
            __builtin_prefetch(b + PANEL_ROWS_AHEAD * s->b_row);
        } else if (rows == TILE_ROWS && vectors == TILE_VECTORS && sizeof(vec) == 64 && !streams) {
            __builtin_prefetch((const char *)a + coming, 0, 2);
            __builtin_prefetch((const char *)(a + s->a_row) + coming, 0, 2);
        }
        EACH_SUM { sums[i][j] = v_multiply_add(v_set(a[i * s->a_row]), row[j], sums[i][j]); }
        a += s->a_col;
        b += s->b_row;
    } while (--left > 0);
}

INLINE void tile(int rows, int vectors, const struct strip *s, const cell *b, int64_t column, int64_t tail) {
    vec sums[TILE_ROWS][TILE_VECTORS];
    EACH_SUM { sums[i][j] = v_set(0); }
    if (s->k >= PREFETCH_DEPTH) {
        const cell *c = s->c + column;
        for (int i = 0; i < rows; i++, c += s->c_row) {
            UNROLL for (int j = 0; j < vectors * WIDTH; j += 64 / sizeof(real)) { __builtin_prefetch(c + j, 1); }
            __builtin_prefetch(c + (vectors - 1) * WIDTH + tail - 1, 1);
        }
    }
    if (vectors == TILE_VECTORS && s->following_step != 0) {
        accumulate(rows, vectors, sums, s, b, column, true, true, tail);
    } else if (EXACT || s->padded || tail == WIDTH) {
        accumulate(rows, vectors, sums, s, b, column, true, false, tail);
    } else {
        accumulate(rows, vectors, sums, s, b, column, false, false, tail);
    }
    store_tile(rows, vectors, sums, s, column, tail);
}

/* Every tile size is a function of its own, so that each gets the registers to itself. */
#define TILE_PARAMETERS const struct strip *s, const cell *b, int64_t column, int64_t tail
#define TILE(r, v) \
    NOINLINE void tile_##r##x##v(TILE_PARAMETERS) { tile(r, v, s, b, column, tail); }
#define ENTRY(r, v) [r - 1][v - 1] = tile_##r##x##v,

#if TILE_VECTORS == 4
#define WIDTHS(each, r) each(r, 1) each(r, 2) each(r, 3) each(r, 4)
#elif TILE_VECTORS == 2
#define WIDTHS(each, r) each(r, 1) each(r, 2)
#endif
#if TILE_ROWS == 6
#define SIZES(each) WIDTHS(each, 1) WIDTHS(each, 2) WIDTHS(each, 3) WIDTHS(each, 4) WIDTHS(each, 5) WIDTHS(each, 6)
#elif TILE_ROWS == 4
#define SIZES(each) WIDTHS(each, 1) WIDTHS(each, 2) WIDTHS(each, 3) WIDTHS(each, 4)
#endif

SIZES(TILE)
static void (*const TILES[TILE_ROWS][TILE_VECTORS])(TILE_PARAMETERS) = {SIZES(ENTRY)};

struct panels {
    const cell *first;
    int64_t stride;
    int64_t columns;
};

INLINE void sweep(struct strip *s, int64_t rows, const struct panels *b) {
    const cell *panel = b->first;
    int64_t within = 0;
    for (int64_t j = 0; j < b->columns; j += COLUMNS) {
        uint64_t last = (uint64_t)least(b->columns - j, COLUMNS) - 1;
        TILES[rows - 1][last / WIDTH](s, panel + within, j, (int64_t)(last % WIDTH) + 1);
        s->following += (uintptr_t)(s->following_step * s->k);
        within += COLUMNS;
        if (within == s->b_row) {
            within = 0;
            panel += b->stride;
        }
    }
}

/* A transposed a is copied first, because each step along it is on another cache line, often in the same set. */
NOINLINE void sweep_copy(struct strip s, int64_t rows, const struct panels *b) {
    cell panel[PANEL_ELEMENTS + WIDTH];
    for (int64_t p = 0; p < s.k; p++) {
        for (int64_t i = 0; i < rows; i += WIDTH) {
            v_store(panel + p * rows + i, v_load_part(s.a + p * s.a_col + i, least(rows - i, WIDTH)));
        }
    }
    s.a = panel;
    s.a_row = 1;
    s.a_col = rows;
    sweep(&s, rows, b);
}

INLINE void multiply(bool padded, int64_t m, int64_t k, int64_t n, const cell *a, int64_t a_row, int64_t a_col, const cell *panels,
                     int64_t width, int64_t panel_stride, cell *c, int64_t c_row, double alpha, double beta, const cell *bias,
                     int32_t activation) {
    vec handover[TILE_ROWS * TILE_VECTORS];
    struct strip s = {.k = k,
                      .a = a,
                      .a_row = a_row,
                      .a_col = a_col,
                      .b_row = width,
                      .padded = padded,
                      .c = c,
                      .c_row = c_row,
                      .alpha = (real)alpha,
                      .beta = (real)beta,
                      .bias = bias,
                      .activation = activation,
                      .handover = handover};
    struct panels b = {panels, panel_stride, n};
    bool copies = a_col != 1 && n > COLUMNS;
    int64_t tallest = copies ? least(TILE_ROWS, PANEL_ELEMENTS / k) : TILE_ROWS;
    if (padded && panel_stride == 0) {
        /* All the tiles of this call share the prefetching of as many bytes as it reads, so that memory is never idle. */
        uint32_t tiles = ((uint32_t)m + TILE_ROWS - 1) / TILE_ROWS * (((uint32_t)n + COLUMNS - 1) / COLUMNS);
        s.following = (uintptr_t)panels + STREAM_AHEAD;
        s.following_step = ((uint32_t)width * (uint32_t)sizeof(real) - 1) / tiles + 1;
    }
    while (m > 0) {
        /* Tiles of one or two rows are bound by latency, so the last two strips share their rows evenly. */
        int64_t rows = m <= tallest ? m : m <= tallest + 2 ? (m + 1) / 2 : tallest;
        if (copies) {
            sweep_copy(s, rows, &b);
        } else {
            sweep(&s, rows, &b);
        }
        s.a += rows * a_row;
        s.c += rows * c_row;
        m -= rows;
    }
}

EXPORT tiles_kernel KERNEL(matmul);
EXPORT void KERNEL(matmul)(int64_t m, int64_t k, int64_t n, const cell *a, int64_t a_offset, int64_t a_row, int64_t a_col,
                           const cell *panels, int64_t panel_offset, int64_t width, int64_t panel_stride, cell *c, int64_t c_offset,
                           int64_t c_row, double alpha, double beta, const cell *bias, int64_t bias_offset, bool has_bias,
                           int32_t activation) {
    multiply(true, m, k, n, a + a_offset, a_row, a_col, panels + panel_offset, width, panel_stride, c + c_offset, c_row, alpha, beta,
             has_bias ? bias + bias_offset : 0, activation);
}

#if !EXACT
/* Adds a few whole rows of b to c, in one loop, so that the loads of memory never pause for the next tile. */
NOINLINE void add_rows(int64_t n, const cell *a, int64_t a_col, const cell *b, int64_t b_row, cell *c, real alpha) {
    vec factors[THIN_KC];
    UNROLL for (int p = 0; p < THIN_KC; p++) { factors[p] = v_set(a[p * a_col]); }
    for (int64_t j = 0; j < n; j += WIDTH) {
        vec sum = factors[0] * v_load(b + j);
        UNROLL for (int p = 1; p < THIN_KC; p++) { sum = v_multiply_add(factors[p], v_load(b + p * b_row + j), sum); }
        if (sizeof(vec) == 64) {
            UNROLL for (int p = 0; p < THIN_KC; p++) { __builtin_prefetch((const char *)(b + p * b_row + j) + THIN_AHEAD); }
        }
        v_store(c + j, v_multiply_add(v_set(alpha), sum, v_load(c + j)));
    }
}

/* An unpacked b is one panel, as wide as its row stride. */
EXPORT direct_kernel KERNEL(matmul_direct);
EXPORT void KERNEL(matmul_direct)(int64_t m, int64_t k, int64_t n, const cell *a, int64_t a_offset, int64_t a_row, int64_t a_col,
                                  const cell *b, int64_t b_offset, int64_t b_row, cell *c, int64_t c_offset, int64_t c_row, double alpha,
                                  double beta, const cell *bias, int64_t bias_offset, bool has_bias, int32_t activation) {
    if (m == 1 && k == THIN_KC && n >= WIDTH && beta == 1 && !has_bias && activation == ACTIVATION_NONE) {
        int64_t whole = n & -WIDTH;
        add_rows(whole, a + a_offset, a_col, b + b_offset, b_row, c + c_offset, (real)alpha);
        n -= whole, b_offset += whole, c_offset += whole;
    }
    multiply(false, m, k, n, a + a_offset, a_row, a_col, b + b_offset, b_row, b_row, c + c_offset, c_row, alpha, beta,
             has_bias ? bias + bias_offset : 0, activation);
}
#endif
