// Builds: f32, f64
/*
 * The tiles of dev.himada.ops.score.ScoreTiles. In every tile a pair has one vector of sums for each block of columns,
 * which is folded by halving. So its lanes may rotate to align the loads, and a score depends on values alone.
 */
#include "../simd/simd.h"
#include "operations.h"
#include "transpose.h"

#define ROWS 4
/* The sums of one query and four rows wait on each other, so a short list of rows is taken this many at a time. */
#define LIST_ROWS 8
#define SHORT_LIST 32
#define TOGETHER (ROWS < WIDTH ? ROWS : (int)WIDTH)
/* A lane takes 128 terms and a span 64 blocks, which keeps the rounding error within the contract. */
#define BLOCK (128 * WIDTH)
#define SPAN (64 * BLOCK)
#define ALIGN_FROM (8 * WIDTH)
/* How far ahead each of the four rows is prefetched. Together that is what memory delivers in one latency. */
#define PREFETCH_BYTES 1536
/* A call on at least this many bytes is taken for part of a longer scan, and prefetches past its last row. */
#define SCAN_BYTES 32768

struct tile {
    const cell *queries;
    int64_t query_stride;
    int64_t cols;
    const char *rows[LIST_ROWS];
    /* Where the rows of a later tile start. These are only prefetched, and may lie outside the operand. */
    uintptr_t coming[ROWS];
    bool prefetches;
    /* The distance between the results of neighbouring rows. */
    int64_t spacing;
    double *scores;
    double *norms;
};

/* What is constant in one compiled tile. The norms, if any, are summed as one more query. */
struct form {
    int metric;
    bool bytes;
    int queries;
    int rows;
};

enum extent { HEAD, WHOLE, TAIL };

#define EACH_ROW UNROLL for (int r = 0; r < f.rows; r++)
#define EACH_QUERY UNROLL for (int q = 0; q < f.queries; q++)
#define EACH_RESULT UNROLL for (int q = 0; q < f.queries + (f.metric == TILES_DOTS_AND_NORMS); q++)

INLINE vec load(bool bytes, enum extent extent, const void *row, int64_t j, int64_t n) {
    if (bytes) {
        return extent == WHOLE ? v_widen((const int8_t *)row + j) : v_widen_part((const int8_t *)row + j, n);
    }
    const cell *p = (const cell *)row + j;
#if HAS_HEAD_LOAD
    if (extent == HEAD) {
        return v_load_head(p, n);
    }
#endif
    return extent == WHOLE ? v_load_once(p) : v_load_part(p, n);
}

INLINE void step(struct form f, const struct tile *t, vec sums[][LIST_ROWS], enum extent extent, int64_t j, int64_t n) {
    vec queries[SCORE_QUERIES];
    EACH_QUERY { queries[q] = load(false, extent, t->queries + q * t->query_stride, j, n); }
    EACH_ROW {
        vec row = load(f.bytes, extent, t->rows[r], j, n);
        EACH_QUERY {
            vec difference = queries[q] - row;
            sums[q][r] = f.metric == TILES_SQUARED_DISTANCES ? v_multiply_add(difference, difference, sums[q][r])
                                                             : v_multiply_add(queries[q], row, sums[q][r]);
        }
        if (f.metric == TILES_DOTS_AND_NORMS) {
            sums[f.queries][r] = v_multiply_add(row, row, sums[f.queries][r]);
        }
    }
}

INLINE void prefetch(struct form f, const struct tile *t, int64_t j) {
    if (f.queries > 1 || (f.rows == ROWS && t->prefetches)) {
        EACH_ROW { __builtin_prefetch((const void *)(t->coming[r] + j * (f.bytes ? 1 : sizeof(real)))); }
    }
}

INLINE void sum_block(struct form f, const struct tile *t, vec sums[][LIST_ROWS], int64_t j, int64_t end) {
    EACH_RESULT EACH_ROW { sums[q][r] = v_set(q < f.queries ? 0 : SQUARES_START); }
    int64_t head = before_boundary((const cell *)t->rows[0] + j);
    if (HAS_HEAD_LOAD && !f.bytes && head != 0 && end - j >= ALIGN_FROM) {
        prefetch(f, t, j);
        step(f, t, sums, HEAD, j, head);
        j += head;
    }
    /* A prefetch occupies a load port, so one query on narrow vectors prefetches only every second step. */
    if (f.queries == 1 && (f.bytes || sizeof(vec) < 64)) {
        for (; j + 2 * WIDTH <= end; j += 2 * WIDTH) {
            prefetch(f, t, j);
            step(f, t, sums, WHOLE, j, WIDTH);
            step(f, t, sums, WHOLE, j + WIDTH, WIDTH);
        }
    }
    for (; j + WIDTH <= end; j += WIDTH) {
        prefetch(f, t, j);
        step(f, t, sums, WHOLE, j, WIDTH);
    }
    if (j < end) {
        prefetch(f, t, end - 1);
        step(f, t, sums, TAIL, j, end - j);
    }
    if (f.metric == TILES_DOTS_AND_NORMS) {
        EACH_ROW { sums[f.queries][r] -= v_set(SQUARES_START); }
    }
}

INLINE void score_span(struct form f, const struct tile *t, int64_t first) {
    vec totals[SCORE_QUERIES + 1][LIST_ROWS / TOGETHER];
    EACH_RESULT EACH_ROW { totals[q][r / TOGETHER] = v_set(0); }
    int64_t end = least(t->cols, first + SPAN);
    for (int64_t j = first; j < end; j += BLOCK) {
        vec sums[SCORE_QUERIES + 1][LIST_ROWS];
        sum_block(f, t, sums, j, least(end, j + BLOCK));
        EACH_RESULT UNROLL for (int r = 0; r < f.rows; r += TOGETHER) { totals[q][r / TOGETHER] += v_fold_sums(sums[q] + r, TOGETHER); }
    }
    EACH_RESULT {
        double *out = q < f.queries ? t->scores + q * SCORE_STRIDE : t->norms;
        if (first == 0) {
            EACH_ROW { out[r * t->spacing] = totals[q][r / TOGETHER][r % TOGETHER]; }
        } else {
            EACH_ROW { out[r * t->spacing] += totals[q][r / TOGETHER][r % TOGETHER]; }
        }
    }
}

/* Every form is a function of its own, so that each gets the registers to itself. */
typedef void scorer(const struct tile *t, int64_t first);
#define NAME(metric, bytes, queries) score_##metric##_##bytes##_##queries
#define DEFINE(m, b, q) \
    NOINLINE void NAME(m, b, q)(const struct tile *t, int64_t first) { score_span((struct form){m, b, q, ROWS}, t, first); }
#define ENTRY(m, b, q) [m][b][q / 2] = NAME(m, b, q),

#if SCORE_QUERIES == 4
#define HEIGHTS(each, m, b) each(m, b, 1) each(m, b, 2) each(m, b, 4)
#else
#define HEIGHTS(each, m, b) each(m, b, 1) each(m, b, 2)
#endif
#define KINDS(each, m) HEIGHTS(each, m, 0) HEIGHTS(each, m, 1)
#define FORMS(each) KINDS(each, TILES_DOTS) KINDS(each, TILES_DOTS_AND_NORMS) KINDS(each, TILES_SQUARED_DISTANCES)

FORMS(DEFINE)
static scorer *const SCORERS[3][2][SCORE_QUERIES / 2 + 1] = {FORMS(ENTRY)};

#define DEFINE_LIST(name, metric) \
    NOINLINE void name(const struct tile *t, int64_t first) { score_span((struct form){metric, false, 1, LIST_ROWS}, t, first); }
DEFINE_LIST(list_dots, TILES_DOTS)
DEFINE_LIST(list_distances, TILES_SQUARED_DISTANCES)

/* Scores one query against a few rows, as a graph search does. The block has room for the scores of a padded last tile. */
INLINE void score_list(const cell *query, const char *rows, int64_t stride, int64_t cols, int64_t count, const int32_t *ids, double *scores,
                       int32_t metric) {
    struct tile t;
    t.queries = query, t.query_stride = 0, t.cols = cols, t.spacing = 1, t.prefetches = false;
    for (int64_t i = 0, height; i < count; i += height) {
        height = count - i > ROWS && metric != TILES_DOTS_AND_NORMS ? LIST_ROWS : ROWS;
        for (int64_t r = 0; r < height; r++) {
            t.rows[r] = rows + ids[least(i + r, count - 1)] * stride;
        }
        /* Prefetching whole rows would take a third of the loads. Their first lines start the processor's own prefetcher. */
        for (int64_t r = i + height; r < least(count, i + height + LIST_ROWS); r++) {
            __builtin_prefetch(rows + ids[r] * stride);
            __builtin_prefetch(rows + ids[r] * stride + 64);
        }
        t.scores = scores + i;
        t.norms = scores + SCORE_NORMS + i;
        (height == ROWS ? SCORERS[metric][0][0] : metric == TILES_DOTS ? list_dots : list_distances)(&t, 0);
    }
}

/*
 * Rows of up to two vectors would spend more on their folds than on their products, so they are turned, and each takes a lane. There is
 * a loop for half of NARROW columns, for NARROW, for one vector and for two.
 */
#define NARROW (WIDTH < 8 ? (int)WIDTH : 8)
#define NARROW_ROWS_AHEAD 64

INLINE void store_scores(double *out, vec sums) {
    UNROLL for (int lane = 0; lane < WIDTH; lane++) { out[lane] = sums[lane]; }
}

/* The block has room for the scores of a padded last vector. */
INLINE void score_narrow(int most, bool bytes, const cell *queries, int64_t query_stride, int64_t query_count, const char *rows,
                         int64_t stride, int64_t cols, int64_t count, const int32_t *ids, double *scores, int32_t metric) {
    /* Only the rows of a scan can be foreseen. */
    uintptr_t ahead = ids[count - 1] - ids[0] == count - 1 ? NARROW_ROWS_AHEAD * (uintptr_t)stride : 0;
    for (int64_t first = 0; first < count; first += WIDTH) {
        vec columns[2 * WIDTH];
        UNROLL for (int j = 0; j < most; j += WIDTH) {
            UNROLL for (int i = 0; i < WIDTH; i++) {
                const char *row = rows + ids[least(first + i, count - 1)] * stride;
                if (most > NARROW / 2 && (j == 0 || (sizeof(vec) == 64 && !bytes))) {
                    prefetch_at((const cell *)row + j, ahead);
                }
                columns[j + i] = load(bytes, j + WIDTH < most ? WHOLE : TAIL, row, j, cols - j);
            }
            transpose(columns + j);
        }
        for (int64_t q = 0; q < query_count; q++) {
            vec sum = v_set(0);
            UNROLL for (int j = 0; j < most; j++) {
                vec x = v_set(j < cols ? queries[q * query_stride + j] : 0), difference = x - columns[j];
                sum = metric == TILES_SQUARED_DISTANCES ? v_multiply_add(difference, difference, sum) : v_multiply_add(x, columns[j], sum);
            }
            store_scores(scores + q * SCORE_STRIDE + first, sum);
        }
        if (metric == TILES_DOTS_AND_NORMS) {
            vec squares = v_set(SQUARES_START);
            UNROLL for (int j = 0; j < most; j++) { squares = v_multiply_add(columns[j], columns[j], squares); }
            store_scores(scores + SCORE_NORMS + first, squares - v_set(SQUARES_START));
        }
    }
}

/*
 * A tile takes a row from each quarter of the block. That makes four long streams, which the processor prefetches twice
 * as well as four neighbouring rows. A short last quarter repeats the last row, and the block has room for its scores.
 */
EXPORT score_kernel KERNEL(score);
EXPORT void KERNEL(score)(const cell *queries, int64_t query_offset, int64_t query_stride, int64_t query_count, const void *matrix,
                          int64_t rows_offset, int64_t row_stride, int64_t cols, int64_t count, const int32_t *ids, double *scores,
                          int32_t metric, bool bytes, int32_t next_quarters) {
    int64_t size = bytes ? 1 : sizeof(real);
    int64_t row_bytes = cols * size, stride = row_stride * size, last = count - 1;
    const char *rows = (const char *)matrix + rows_offset * size;
    if (cols <= 2 * WIDTH) {
        queries += query_offset;
        if (!bytes && cols <= NARROW / 2) {
            score_narrow(NARROW / 2, false, queries, query_stride, query_count, rows, stride, cols, count, ids, scores, metric);
        } else if (cols <= NARROW) {
            score_narrow(NARROW, bytes, queries, query_stride, query_count, rows, stride, cols, count, ids, scores, metric);
        } else if (cols <= WIDTH) {
            score_narrow(WIDTH, bytes, queries, query_stride, query_count, rows, stride, cols, count, ids, scores, metric);
        } else {
            score_narrow(2 * WIDTH, bytes, queries, query_stride, query_count, rows, stride, cols, count, ids, scores, metric);
        }
        return;
    }
    /* The next call of a scan most likely starts at the next row. */
    bool scan = ids[last] - ids[0] == last && count * row_bytes >= SCAN_BYTES;
    /* Long rows look ahead within themselves, because four more would not fit the first-level cache. */
    bool long_rows = row_bytes > 4 * PREFETCH_BYTES;
    if (query_count == 1 && count <= SHORT_LIST && !bytes && !long_rows && !scan) {
        score_list(queries + query_offset, rows, stride, cols, count, ids, scores, metric);
        return;
    }
    int64_t quarter = (count + ROWS - 1) / ROWS;
    int64_t ahead = long_rows ? 0 : least(least(quarter, 16), (uint32_t)(PREFETCH_BYTES - 1) / (uint32_t)row_bytes + 1);
    uintptr_t coming = (uintptr_t)rows + (long_rows ? PREFETCH_BYTES : 0);

    struct tile t = {.query_stride = query_stride, .cols = cols, .prefetches = true, .spacing = quarter};
    for (int64_t i = 0; i < quarter; i++) {
        UNROLL for (int r = 0; r < ROWS; r++) {
            int64_t at = i + r * quarter, later = at + ahead;
            int64_t id = scan && next_quarters >> r & 1 ? ids[0] + at + count
                         : scan && i + ahead >= quarter ? ids[0] + later - quarter + count
                                                        : ids[least(later, last)];
            t.rows[r] = rows + ids[least(at, last)] * stride;
            t.coming[r] = coming + (uintptr_t)id * (uintptr_t)stride;
        }
        t.norms = scores + SCORE_NORMS + i;
        for (int64_t q = 0, height; q < query_count; q += height) {
            int64_t left = query_count - q;
            height = left >= SCORE_QUERIES ? SCORE_QUERIES : least(left, 2);
            t.queries = queries + query_offset + q * query_stride;
            t.scores = scores + q * SCORE_STRIDE + i;
            scorer *score = SCORERS[metric == TILES_DOTS_AND_NORMS && q > 0 ? TILES_DOTS : metric][bytes][height / 2];
            for (int64_t first = 0; first < cols; first += SPAN) {
                score(&t, first);
            }
        }
    }
}

/* The conversion of dev.himada.ops.score.Widening. */
EXPORT widen_kernel KERNEL(widen);
EXPORT void KERNEL(widen)(const int8_t *bytes, int64_t offset, cell *out, int64_t n) {
    int64_t i = 0;
    for (; i + WIDTH <= n; i += WIDTH) {
        v_store(out + i, v_widen(bytes + offset + i));
    }
    if (i < n) {
        v_store_part(out + i, n - i, v_widen_part(bytes + offset + i, n - i));
    }
}
