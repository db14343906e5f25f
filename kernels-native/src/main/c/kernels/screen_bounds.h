/* How a screen turns products into bounds on keys. screen.h gives the reasoning. */
#pragma once

#include "screen_layout.h"

/* For any such share s, (d - e)^2 is at least (1 - s) d^2 - e^2 / s. That allows for a moved vector without a square root. */
#define SHARE 0x1p-11f
/* Splitting two vectors along a direction, or rounding doubles, moves them by at most this share of the sum of their norms. */
#define MOVED (10 * EPSILON)

INLINE bool moves_vectors(const struct screen *s) {
    return s->flags & SCREEN_DOUBLES || (s->flags & SCREEN_PREFILTER && s->directions > 0);
}

/* Returns the share of |q| |r|, or of the squares in a distance, that covers every rounding error here and in the exact score. */
INLINE real slack(const struct screen *s) {
    real rounding = (real)((1 + NARROW) * (s->cols + 600)) * EPSILON;
    return s->metric == METRIC_SQUARED_DISTANCE && moves_vectors(s) ? rounding + 3 * SHARE : rounding;
}

/*
 * Turns the terms of WIDTH coded vectors into the factors of the bound, so that a pair needs only their products. A vector that cannot
 * be bounded gets NaN. For a distance, NORM becomes the squared norm of the rest, and a query's DIVISOR the least error.
 */
INLINE void finish_terms(const struct screen *s, bool queries, cell *terms, int64_t run) {
#define TERM(name) v_load(terms + SCREEN_##name * run)
#define SET_TERM(name, value) v_store(terms + SCREEN_##name * run, value)
    bool distance = s->metric == METRIC_SQUARED_DISTANCE, prefilter = s->flags & SCREEN_PREFILTER;
    vec rest = TERM(REST), norm = TERM(NORM);
    vec factor = v_select(v_below(norm, v_set(GREATEST_NORM)), v_set(distance && queries ? 2 : 1), NOT_A_NUMBER);
    if (s->metric == METRIC_COSINE) {
        vec divisor = !queries && s->flags & SCREEN_STORED_NORMS ? TERM(DIVISOR) : norm;
        divisor = v_select(v_below(divisor, v_set(GREATEST_NORM)), divisor, NOT_A_NUMBER);
        factor = v_select(v_below(v_set(LEAST_NORM), divisor), factor / divisor, NOT_A_NUMBER);
    }
    if (NARROW) {
        vec error = TERM(ERROR);
        SET_TERM(ERROR, error * factor);
        SET_TERM(REST, (queries ? rest + error + v_set(LEAST_NORM) : rest) * factor);
    }
    SET_TERM(SCALE, TERM(SCALE) * factor);
    if (distance) {
        SET_TERM(NORM, rest * rest);
        /* A row's norm is at most the query's plus their distance. */
        vec moved = (prefilter ? norm : rest + v_set(s->stream->centre_norm)) * v_set(2 * MOVED * (real)(s->directions + !prefilter));
        SET_TERM(DIVISOR, v_set(slack(s) * LEAST_NORM * LEAST_NORM) + (moves_vectors(s) ? moved * moved * v_set(1 / SHARE) : v_set(0)));
    } else {
        SET_TERM(NORM, (norm + v_set(LEAST_NORM)) * factor * v_set(queries ? slack(s) : 1));
        for (int64_t d = 0; d < s->directions; d++) {
            cell *along = terms + (SCREEN_ALONG + d) * run;
            v_store(along, v_load(along) * factor);
        }
    }
}

struct bound {
    vec estimate;
    vec error;
};

/* Bounds the keys of one query and WIDTH rows, whose terms are given. */
INLINE struct bound bound_keys(enum code code, bool distance, int64_t directions, real share, vec product, const cell *query,
                               const cell *rows) {
#define QUERY(term) v_set(query[(term) * SCREEN_QUERIES])
#define ROWS(term) v_load(rows + (term) * SCREEN_ROWS)
#if NARROW
    if (code == INT8) {
        product = v_from_ints((ints)((words)product - (words)QUERY(SCREEN_BIAS)));
    }
#endif
    vec estimate, error;
    if (distance) {
        vec squares = QUERY(SCREEN_NORM) + ROWS(SCREEN_NORM);
        for (int64_t d = SCREEN_ALONG; d < SCREEN_ALONG + directions; d++) {
            squares = v_multiply_add(QUERY(d) - ROWS(d), QUERY(d) - ROWS(d), squares);
        }
        estimate = -squares;
        error = v_multiply_add(v_set(share), squares, QUERY(SCREEN_DIVISOR));
    } else {
        estimate = directions > 0 ? QUERY(SCREEN_ALONG) * ROWS(SCREEN_ALONG) : v_set(0);
        for (int64_t d = SCREEN_ALONG + 1; d < SCREEN_ALONG + directions; d++) {
            estimate = v_multiply_add(QUERY(d), ROWS(d), estimate);
        }
        error = QUERY(SCREEN_NORM) * ROWS(SCREEN_NORM);
    }
    if (code != WIDE) {
        error = v_multiply_add(QUERY(SCREEN_ERROR), ROWS(SCREEN_REST), v_multiply_add(QUERY(SCREEN_REST), ROWS(SCREEN_ERROR), error));
    }
    return (struct bound){v_multiply_add(product * ROWS(SCREEN_SCALE), QUERY(SCREEN_SCALE), estimate), error};
}

#define EACH_ROWS UNROLL for (int row = 0; row < SCREEN_ROWS; row += WIDTH)

/* Where the next survivor's query and row go, and its lower and upper bound. */
struct output {
    int32_t *pair;
    double *bounds;
};

/* Appends one query's survivors, which some bits name among the block's rows. It avoids branches, which the data would decide. */
INLINE struct output append(const struct screen *s, const struct bound bounds[SCREEN_ROWS / WIDTH], int64_t query, uint64_t survivors,
                            const int32_t *ids, struct output out) {
    real lower[SCREEN_ROWS], upper[SCREEN_ROWS];
    /* A cosine is clamped, which matters if a stored norm is wrong. */
    vec limit = v_set(s->metric == METRIC_COSINE ? 1 : INFINITE), best = v_set(-INFINITE);
    EACH_ROWS {
        vec low = v_lesser(limit, bounds[row / WIDTH].estimate - bounds[row / WIDTH].error);
        v_store(lower + row, low);
        v_store(upper + row, v_greater(-limit, bounds[row / WIDTH].estimate + bounds[row / WIDTH].error));
        best = v_greater(low, best);
    }
    if (s->flags & SCREEN_BEST_ONLY) {
        best = v_fold_extreme(true, best);
        EACH_ROWS { survivors &= ~((uint64_t)mask_bits(v_below(v_load(upper + row), best)) << row); }
    }
    for (; survivors != 0; survivors &= survivors - 1) {
        int row = __builtin_ctzll(survivors);
        *out.pair++ = (int32_t)query;
        *out.pair++ = ids[row];
        *out.bounds++ = lower[row];
        *out.bounds++ = upper[row];
    }
    return out;
}

INLINE struct output report_as(enum code code, bool distance, int64_t directions, const struct screen *s, int64_t first, int64_t queries,
                               int64_t rows, const int32_t *ids, const double *thresholds, struct output out) {
    real share = slack(s), least_key = s->metric == METRIC_COSINE ? -1 : -INFINITE;
    const cell *products = s->products, *row_terms = s->row_terms, *query_terms = s->query_terms;
    for (int64_t query = first; query < first + queries; query++, products += SCREEN_ROWS) {
        real given = (real)thresholds[query];
        vec threshold = v_set(given > least_key ? given : -INFINITE);
        uint64_t below = 0;
        struct bound bounds[SCREEN_ROWS / WIDTH];
        EACH_ROWS {
            struct bound b = bounds[row / WIDTH] =
                bound_keys(code, distance, directions, share, v_load(products + row), query_terms + query, row_terms + row);
            below |= (uint64_t)mask_bits(v_below(b.estimate + b.error, threshold)) << row;
        }
        uint64_t survivors = ~below & ~0ull >> (SCREEN_ROWS - rows);
        if (survivors != 0) {
            out = append(s, bounds, query, survivors, ids, out);
        }
    }
    return out;
}

/* Appends the survivors among the products of some queries, and returns where the next would go. */
NOINLINE struct output report(enum code code, const struct screen *s, int64_t first, int64_t queries, int64_t rows, const int32_t *ids,
                              const double *thresholds, struct output out) {
    bool distance = s->metric == METRIC_SQUARED_DISTANCE;
    if (code != WIDE && s->directions > 0) {
        return distance ? report_as(code, true, s->directions, s, first, queries, rows, ids, thresholds, out)
                        : report_as(code, false, s->directions, s, first, queries, rows, ids, thresholds, out);
    }
    return distance ? report_as(code, true, 0, s, first, queries, rows, ids, thresholds, out)
                    : report_as(code, false, 0, s, first, queries, rows, ids, thresholds, out);
}
