// Builds: f32, f64
/*
 * The screen of dev.himada.ops.topk.Screen. The queries are packed once, a lane each. A strip of rows is then copied
 * beside them, which also gives its norms, and multiplied by all of them over the whole depth.
 *
 * A product errs by at most cols * eps/2 * |q| * |r|, and a score by 512 eps of the same size, so (cols + 600) * eps
 * covers both and the norms too. A distance is estimated as |q|^2 + |r|^2 - 2 q.r, which cancels if the vectors lie far
 * from the origin. Distances are therefore measured from the group's first query.
 */
#include "operations.h"
#include "transpose.h"

#define COLUMNS (TILE_VECTORS * WIDTH)
#define LINE (64 / (int64_t)sizeof(real))
#define EPSILON BY_TYPE(0x1p-23f, 0x1p-52)
#define NOT_A_NUMBER ((real)__builtin_nan(""))
/* Between these squared norms, nothing that is computed from a pair overflows, or loses more than the bound to underflow. */
#define LEAST_SQUARES BY_TYPE(0x1p-80f, 0x1p-800)
#define MOST_SQUARES BY_TYPE(0x1p100f, 0x1p900)

struct screen {
    int32_t metric;
    int64_t cols;
    /* The columns, padded with zeros to whole cache lines. */
    int64_t depth;
    /* The distance between the rows of the strip. The extra line keeps them in different cache sets. */
    int64_t pitch;
    /* Where the next group of queries starts, and their stride in bytes. The array may since have moved, which harms no prefetch. */
    uintptr_t *later_queries;
    /* Each query's factor in the estimate or in the bound. */
    cell *terms;
    cell *centre;
    cell *strip;
    cell *panels;
};

INLINE struct screen open_screen(cell *panels, int64_t cols, int32_t metric) {
    int64_t depth = (cols + LINE - 1) / LINE * LINE, pitch = depth + LINE;
    cell *terms = panels + LINE, *centre = terms + SCREEN_QUERIES, *strip = centre + depth;
    return (struct screen){metric, cols, depth, pitch, (uintptr_t *)panels, terms, centre, strip, strip + SCREEN_STRIP_ROWS * pitch};
}

INLINE vec copy_vector(const struct screen *s, bool centred, vec x, cell *to, int64_t j, vec squares) {
    x = centred ? x - v_load(s->centre + j) : x;
    v_store(to + j, x);
    return v_multiply_add(x, x, squares);
}

INLINE real copy_as(const struct screen *s, bool centred, bool bytes, const void *row, cell *to) {
    const int8_t *narrow = row;
    const cell *wide = row;
    vec squares[4] = {0};
    int64_t j = 0;
    for (; j + 4 * WIDTH <= s->cols; j += 4 * WIDTH) {
        UNROLL for (int i = 0; i < 4; i++) {
            int64_t at = j + i * WIDTH;
            squares[i] = copy_vector(s, centred, bytes ? v_widen(narrow + at) : v_load(wide + at), to, at, squares[i]);
        }
    }
    for (; j < s->depth; j += WIDTH) {
        int64_t n = least(s->cols - j, WIDTH);
        vec x = n <= 0 ? v_set(0) : bytes ? v_widen_part(narrow + j, n) : v_load_part(wide + j, n);
        squares[0] = copy_vector(s, centred, x, to, j, squares[0]);
    }
    return v_fold_sum(squares[0] + squares[1] + (squares[2] + squares[3]))[0];
}

/* Copies a vector, and returns its squared norm for a distance and otherwise its norm, or NaN if it cannot be bounded. */
NOINLINE real copy_row(const struct screen *shared, bool bytes, const void *row, cell *to) {
    struct screen s = *shared;
    bool distance = s.metric == METRIC_SQUARED_DISTANCE;
    real squares = distance ? bytes ? copy_as(&s, true, true, row, to) : copy_as(&s, true, false, row, to)
                   : bytes ? copy_as(&s, false, true, row, to)
                            : copy_as(&s, false, false, row, to);
    if (!(squares <= MOST_SQUARES) || (s.metric == METRIC_COSINE && squares < LEAST_SQUARES)) {
        return NOT_A_NUMBER;
    }
    return distance ? squares : v_sqrt(v_set(s.metric == METRIC_DOT ? squares + LEAST_SQUARES : squares))[0];
}

/* The last panel is only as wide as its queries need. */
INLINE int64_t panel_vectors(int64_t queries, int64_t first) { return (least(queries - first, COLUMNS) + WIDTH - 1) / WIDTH; }

EXPORT screen_kernel KERNEL(screen_pack);
EXPORT int32_t KERNEL(screen_pack)(cell *panels, const void *matrix, int64_t offset, int64_t stride, int64_t cols, int64_t count,
                                   int32_t *ids, double *values, int32_t metric, int32_t query_count, int32_t flags) {
    (void)count, (void)ids, (void)values, (void)flags;
    struct screen s = open_screen(panels, cols, metric);
    const cell *queries = (const cell *)matrix + offset;
    s.later_queries[1] = (uintptr_t)stride * sizeof(real);
    s.later_queries[0] = (uintptr_t)queries + SCREEN_QUERIES * s.later_queries[1];
    if (metric == METRIC_SQUARED_DISTANCE) {
        copy_as(&s, false, false, queries, s.centre);
    }
    for (int64_t first = 0; first < query_count; first += WIDTH) {
        for (int64_t i = 0; i < WIDTH; i++) {
            real term = copy_row(&s, false, queries + least(first + i, query_count - 1) * stride, s.strip + i * s.pitch);
            s.terms[first + i] = metric == METRIC_COSINE ? 1 / term : term;
        }
        int64_t panel = first - first % COLUMNS, width = panel_vectors(query_count, panel) * WIDTH;
        cell *to = s.panels + panel * s.depth + first % COLUMNS;
        for (int64_t p = 0; p < s.depth; p += WIDTH) {
            vec square[WIDTH];
            UNROLL for (int i = 0; i < WIDTH; i++) { square[i] = v_load(s.strip + i * s.pitch + p); }
            transpose(square);
            UNROLL for (int i = 0; i < WIDTH; i++) { v_store(to + (p + i) * width, square[i]); }
        }
    }
    return 0;
}

/* The rows of the next strip, which are prefetched a line each for each line of this one. They may lie outside the operand. */
struct coming {
    uintptr_t rows[TILE_ROWS];
    int64_t size;
};

#define EACH_ROW UNROLL for (int i = 0; i < TILE_ROWS; i++)
#define EACH_VECTOR UNROLL for (int j = 0; j < vectors; j++)

INLINE void multiply(int vectors, const struct screen *s, const cell *b, const struct coming *next, cell *products) {
    /* One vector a row is too few sums to hide their latency, so even and odd steps then have their own. */
    vec sums[TILE_ROWS][TILE_VECTORS];
    EACH_ROW UNROLL for (int j = 0; j < TILE_VECTORS; j++) { sums[i][j] = v_set(0); }
    int64_t pitch = s->pitch;
    const cell *a = s->strip;
    for (int64_t p = 0; p < s->depth; p += LINE) {
        EACH_ROW { __builtin_prefetch((const void *)(next->rows[i] + (uintptr_t)(p * next->size)), 0, 2); }
        for (const cell *end = a + LINE; a < end; a += 2, b += 2 * vectors * WIDTH) {
            UNROLL for (int step = 0; step < 2; step++) {
                vec row[TILE_VECTORS];
                EACH_VECTOR { row[j] = v_load_once(b + (step * vectors + j) * WIDTH); }
                EACH_ROW EACH_VECTOR {
                    int to = vectors == 1 ? step : j;
                    sums[i][to] = v_multiply_add(v_set(a[i * pitch + step]), row[j], sums[i][to]);
                }
            }
        }
    }
    EACH_ROW EACH_VECTOR { v_store(products + i * SCREEN_QUERIES + j * WIDTH, vectors == 1 ? sums[i][0] + sums[i][1] : sums[i][j]); }
}

#define TILE_PARAMETERS const struct screen *s, const cell *b, const struct coming *next, cell *products
#define TILE(v) \
    NOINLINE void tile_##v(TILE_PARAMETERS) { multiply(v, s, b, next, products); }
TILE(1)
TILE(2)
#if TILE_VECTORS == 4
TILE(3)
TILE(4)
static void (*const TILES[])(TILE_PARAMETERS) = {tile_1, tile_2, tile_3, tile_4};
#else
static void (*const TILES[])(TILE_PARAMETERS) = {tile_1, tile_2};
#endif

struct row {
    int32_t id;
    /* What copy_row returned. */
    real term;
    /* The reciprocal of the norm that a cosine is divided by. */
    real scale;
};

/* Where the next survivor's query and row go, and its lower and upper bound. */
struct output {
    int32_t *pair;
    double *bounds;
};

/* Appends the survivors among the pairs of one row, and returns where the next would go. */
INLINE struct output report(const struct screen *s, struct row row, const cell *products, cell *thresholds, int64_t queries, bool best_only,
                            struct output out) {
    real slack = (real)(s->cols + 600) * EPSILON;
    for (int64_t q = 0; q < queries; q += WIDTH) {
        vec product = v_load(products + q), term = v_load(s->terms + q), estimate = product, error;
        if (s->metric == METRIC_DOT) {
            error = v_set(slack * row.term) * term;
        } else if (s->metric == METRIC_COSINE) {
            estimate = product * term * v_set(row.scale);
            error = v_set(slack * row.term * row.scale);
        } else {
            vec squares = term + v_set(row.term);
            estimate = product + product - squares;
            error = v_set(slack) * (squares + v_set(LEAST_SQUARES));
        }
        vec lower = estimate - error, upper = estimate + error, threshold = v_load(thresholds + q);
        if (s->metric == METRIC_COSINE) {
            lower = v_lesser(v_set(1), lower);
            upper = v_greater(v_set(-1), upper);
        }
        unsigned survivors = ~mask_bits(v_below(upper, threshold)) & ((1u << least(queries - q, WIDTH)) - 1);
        if (survivors != 0 && best_only) {
            v_store(thresholds + q, v_greater(lower, threshold));
        }
        for (; survivors != 0; survivors &= survivors - 1) {
            int lane = __builtin_ctz(survivors);
            *out.pair++ = (int32_t)q + lane;
            *out.pair++ = row.id;
            *out.bounds++ = lower[lane];
            *out.bounds++ = upper[lane];
        }
    }
    return out;
}

EXPORT screen_kernel KERNEL(screen);
EXPORT int32_t KERNEL(screen)(cell *panels, const void *matrix, int64_t offset, int64_t stride, int64_t cols, int64_t count, int32_t *ids,
                              double *values, int32_t metric, int32_t queries, int32_t flags) {
    struct screen s = open_screen(panels, cols, metric);
    struct coming next = {.size = flags & SCREEN_BYTE_ROWS ? 1 : sizeof(real)};
    const char *rows = (const char *)matrix + offset * next.size;
    stride *= next.size;
    cell thresholds[SCREEN_QUERIES], products[TILE_ROWS * SCREEN_QUERIES];
    for (int q = 0; q < SCREEN_QUERIES; q++) {
        thresholds[q] = (real)values[q];
    }
    struct output out = {ids + SCREEN_PAIRS, values + SCREEN_BOUNDS};
    int64_t last = count - 1;
    for (int64_t first = 0; first < count; first += TILE_ROWS) {
        int64_t height = least(count - first, TILE_ROWS);
        struct row strip[TILE_ROWS];
        for (int64_t i = 0; i < TILE_ROWS; i++) {
            int64_t at = least(first + i, last), later = first + TILE_ROWS + i;
            real term = copy_row(&s, flags & SCREEN_BYTE_ROWS, rows + ids[at] * stride, s.strip + i * s.pitch);
            real norm = flags & SCREEN_STORED_NORMS ? (real)values[SCREEN_NORMS + at] : term;
            bool usable = norm > 0 && norm * norm >= LEAST_SQUARES && norm * norm <= MOST_SQUARES;
            strip[i] = (struct row){ids[at], term, usable ? 1 / norm : NOT_A_NUMBER};
            /* The next call most likely starts at the next row. */
            next.rows[i] = (uintptr_t)rows + (uintptr_t)(later <= last ? ids[later] : ids[last] + later - last) * (uintptr_t)stride;
            if (flags & SCREEN_FEW_ROWS) {
                next.rows[i] = s.later_queries[0] + (uintptr_t)ids[at] % SCREEN_QUERIES * s.later_queries[1];
            }
        }
        for (int64_t q = 0; q < queries; q += COLUMNS) {
            TILES[panel_vectors(queries, q) - 1](&s, s.panels + q * s.depth, &next, products + q);
        }
        for (int64_t i = 0; i < height; i++) {
            out = report(&s, strip[i], products + i * SCREEN_QUERIES, thresholds, queries, flags & SCREEN_BEST_ONLY, out);
        }
    }
    return (int32_t)((out.pair - (ids + SCREEN_PAIRS)) / 2);
}
