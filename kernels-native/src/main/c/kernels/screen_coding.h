/* How a screen takes what vectors have in common out of them, and codes the rests. */
#pragma once

#include "screen_stream.h"
#if NARROW
#include "../simd/encoded.h"
#endif

/* A pass takes a step of the prefetcher for every four registers, and the products help with some of those. */
#define PASS_PACE (3 * (int)sizeof(vec))
/* The centre is taken from at most three times this many vectors. */
#define SAMPLES 8
/* Taking out a direction costs a pass, so it must hold this share of the squares. The errors then shrink to about a third. */
#define LEAST_SHARE 0.7f

/* Loads a register of columns from j on, with zeros for any beyond the last. */
INLINE vec load_columns(bool whole, const cell *x, int64_t j, int64_t cols) {
    return whole ? v_load_once(x + j) : j < cols ? v_load_part(x + j, least(cols - j, WIDTH)) : v_set(0);
}

/* Runs a statement for every four registers of columns from j on. It is told whether they are whole. */
#define EACH_FOUR(cols, ...) \
    { \
        int64_t j = 0; \
        for (const bool whole = true; j + 4 * WIDTH <= (cols); j += 4 * WIDTH) { \
            __VA_ARGS__; \
        } \
        for (const bool whole = false; j < (cols); j += 4 * WIDTH) { \
            __VA_ARGS__; \
        } \
    }

/* The lanes of what is summed over a vector. There are two of each, since a sum takes longer than the rest of a step. */
struct sums {
    vec dots[2];
    vec squares[2];
    vec errors[2];
    vec peaks[2];
};

INLINE void project_four(bool whole, const cell *x, int64_t j, int64_t cols, const cell *direction, struct sums *sums) {
    UNROLL for (int i = 0; i < 4; i++) {
        vec v = load_columns(whole, x, j + i * WIDTH, cols);
        sums->dots[i % 2] = v_multiply_add(v, v_load(direction + j + i * WIDTH), sums->dots[i % 2]);
        sums->squares[i % 2] = v_multiply_add(v, v, sums->squares[i % 2]);
    }
}

/* Returns a vector's dot product with a direction in every lane, and gives the lanes of its squared norm. */
INLINE vec project(const cell *x, int64_t cols, const cell *direction, vec *squares, struct prefetcher *ahead) {
    struct sums sums = {0};
    EACH_FOUR(cols, prefetch_next(ahead, PASS_PACE), project_four(whole, x, j, cols, direction, &sums))
    *squares = sums.squares[0] + sums.squares[1];
    return v_fold_sum(sums.dots[0] + sums.dots[1]);
}

/* One vector on its way to its codes. Its rest is what a multiple of the direction leaves, and is rounded to bytes after a factor. */
struct coding {
    const cell *x;
    int64_t cols;
    const cell *direction;
    vec multiple;
    vec factor;
    cell *codes;
};

/* What is constant in one compiled loop. In a paired one, the sum of two neighbours counts towards the peak, as i_paired_dot needs. */
struct way {
    enum code code;
    bool centred;
    bool paired;
};

INLINE void code_four(struct way way, bool whole, const struct coding *c, int64_t j, struct sums *sums) {
    vec rests[4];
    UNROLL for (int i = 0; i < 4; i++) {
        rests[i] = load_columns(whole, c->x, j + i * WIDTH, c->cols);
        rests[i] = way.centred ? v_multiply_add(-c->multiple, v_load(c->direction + j + i * WIDTH), rests[i]) : rests[i];
        sums->squares[i % 2] = v_multiply_add(rests[i], rests[i], sums->squares[i % 2]);
        if (way.code == WIDE) {
            v_store(c->codes + j + i * WIDTH, rests[i]);
        }
    }
#if NARROW
    ints rounded[4];
    UNROLL for (int i = 0; i < 4; i++) {
        vec lost;
        if (way.code == INT8) {
            vec peak = way.paired ? v_greater_magnitude(rests[i] + v_swap(rests[i], 4), sums->peaks[i % 2]) : sums->peaks[i % 2];
            sums->peaks[i % 2] = v_greater_magnitude(rests[i], peak);
            lost = v_less_nearest(rests[i] * c->factor, rounded + i);
        } else {
            rounded[i] = (ints)(((words)rests[i] + 0x8000) & 0xFFFF0000);
            lost = rests[i] - (vec)rounded[i];
        }
        sums->errors[i % 2] = v_fused(lost, lost, sums->errors[i % 2]);
    }
    if (way.code == INT8) {
        v_store(c->codes + j / 4, (vec)i_pack_bytes(rounded));
    } else {
        /* A word holds a column of each of two registers, which needs no shuffle. */
        UNROLL for (int i = 0; i < 2; i++) {
            v_store(c->codes + j / 2 + i * WIDTH, (vec)((words)rounded[2 * i] >> 16 | (words)rounded[2 * i + 1]));
        }
    }
#endif
}

INLINE struct sums code_vector(struct way way, struct coding c, struct prefetcher *ahead) {
    struct sums sums = {0};
    EACH_FOUR(c.cols, prefetch_next(ahead, PASS_PACE), code_four(way, whole, &c, j, &sums))
    sums.peaks[0] = v_greater(sums.peaks[0], sums.peaks[1]);
    return sums;
}

/*
 * Splits a query along a prefilter's directions, and returns its rest. The second round takes out what the rounding of the first has
 * left, which is a share of the whole vector and could be as long as the rest.
 */
NOINLINE const cell *split_as_prefilter(const struct screen *s, const cell *x, cell *terms, vec *squares) {
    struct prefetcher idle = {(uintptr_t)x, 0};
    vec later;
    for (int64_t step = 0; step < 2 * s->directions; step++, x = s->copies) {
        const cell *direction = s->direction + step % s->directions * s->padded;
        cell *along = terms + (SCREEN_ALONG + step % s->directions) * SCREEN_QUERIES;
        vec part = project(x, s->cols, direction, step == 0 ? squares : &later, &idle);
        *along = step < s->directions ? part[0] : *along + part[0];
        for (int64_t j = 0; j < s->cols; j += WIDTH) {
            v_store(s->copies + j, v_multiply_add(-part, v_load(direction + j), load_columns(false, x, j, s->cols)));
        }
    }
    return x;
}

/* Up to WIDTH vectors that are coded together, from `first` on. Their terms are a run apart. */
struct strip {
    const struct vectors *vectors;
    int64_t first;
    cell *codes;
    cell *terms;
    int64_t run;
};

/* A vector is rounded for the peak of one before it times this, and again if its own is greater or is below this share of that. */
#define HEADROOM 1.15f
#define LEAST_USE 0.65f

/*
 * Finding a vector's peak first would take a pass of its own, so its scale is guessed. That is worth a looser bound only where the
 * vector takes part in few products.
 */
INLINE struct sums round_vector(struct way way, struct coding *c, bool guesses, real *limit, struct prefetcher *ahead) {
    struct sums sums = code_vector(way, *c, ahead);
    vec peaks = sums.peaks[0];
    if (way.code == INT8
        && (!guesses || mask_bits(v_below(v_set(*limit), peaks)) != 0 || mask_bits(v_below(v_set(LEAST_USE * *limit), peaks)) == 0)) {
        *limit = v_greater(v_fold_extreme(true, peaks), v_set(0x1p-56f))[0] * (guesses ? HEADROOM : 1);
        c->factor = v_set(127 / *limit);
        struct prefetcher idle = {(uintptr_t)c->x, 0};
        return code_vector(way, *c, &idle);
    }
    return sums;
}

/* Codes a strip, and gives its terms. Those of the lanes that it does not fill are NaN. */
INLINE void code_strip_as(struct way way, const struct screen *s, struct strip strip, struct prefetcher *prefetcher) {
    const struct vectors *v = strip.vectors;
    struct prefetcher ahead = *prefetcher;
    int64_t count = least(v->count - strip.first, WIDTH);
    bool split = NARROW && s->directions > 0, projects = way.centred && split;
    real limit = s->stream->limit, factors[WIDTH];
    struct coding c = {0, s->cols, s->direction, v_set(1), v_set(127 / limit), strip.codes};
    vec wholes[WIDTH], rests[WIDTH], errors[WIDTH];
    for (int64_t i = 0; i < count; i++, c.codes += s->pitch) {
        prefetch_scattered(v, strip.first + i + 3);
        c.x = as_reals(v, strip.first + i, s->cols, s->copies);
        if (projects) {
            c.multiple = project(c.x, s->cols, s->direction, wholes + i, &ahead);
            strip.terms[SCREEN_ALONG * strip.run + i] = c.multiple[0];
        } else if (split) {
            c.x = split_as_prefilter(s, c.x, strip.terms + i, wholes + i);
        }
        struct sums sums = round_vector(way, &c, v->streams && s->flags & SCREEN_GUESSES, &limit, &ahead);
        rests[i] = sums.squares[0] + sums.squares[1];
        errors[i] = sums.errors[0] + sums.errors[1];
        factors[i] = c.factor[0];
    }
    *prefetcher = ahead;
    s->stream->limit = limit;
    for (int64_t i = count; i < WIDTH; i++) {
        wholes[i] = rests[i] = errors[i] = NOT_A_NUMBER;
        factors[i] = 1;
    }
    vec rest = v_sqrt(v_fold_sums(rests, WIDTH)), scale = way.code == INT8 ? v_set(1) / v_load(factors) : v_set(1);
    v_store(strip.terms + SCREEN_REST * strip.run, rest);
    v_store(strip.terms + SCREEN_NORM * strip.run, split ? v_sqrt(v_fold_sums(wholes, WIDTH)) : rest);
    v_store(strip.terms + SCREEN_SCALE * strip.run, scale);
    if (NARROW) {
        v_store(strip.terms + SCREEN_ERROR * strip.run, scale * v_sqrt(v_fold_sums(errors, WIDTH)));
    }
}

#define CODE_STRIP(code, paired) \
    (centred ? code_strip_as((struct way){code, true, paired}, s, strip, ahead) \
             : code_strip_as((struct way){code, false, paired}, s, strip, ahead))

NOINLINE void code_strip(enum code code, bool paired, const struct screen *s, struct strip strip, struct prefetcher *ahead) {
    bool centred = !(s->flags & SCREEN_PREFILTER) && (s->directions > 0 || s->metric == METRIC_SQUARED_DISTANCE);
    !NARROW ? CODE_STRIP(WIDE, false) : code == BF16 ? CODE_STRIP(BF16, false) : paired ? CODE_STRIP(INT8, true) : CODE_STRIP(INT8, false);
}

/* Returns the steps of the prefetcher in which a vector is coded. */
INLINE int64_t steps_in_coding(const struct screen *s) { return (1 + (s->directions > 0)) * ((s->cols + 4 * WIDTH - 1) / (4 * WIDTH)); }

INLINE vec median(vec a, vec b, vec c) { return v_greater(v_lesser(a, b), v_lesser(v_greater(a, b), c)); }

/*
 * Finds the centre of some vectors, from which distances are measured. Each of its elements is the median of three means, so that no
 * one vector can spoil it. Returns its norm, and gives a typical squared norm of the vectors.
 */
INLINE real find_centre(const struct screen *s, const struct vectors *v, real *typical) {
    int64_t each = least((v->count + 2) / 3, SAMPLES), padded = s->padded;
    vec squares = v_set(0), sampled[3] = {0};
    for (int64_t i = 0; i < 3 * each; i++) {
        const cell *x = as_reals(v, i, s->cols, s->copies);
        cell *mean = s->direction + i % 3 * padded;
        vec sum = sampled[i % 3];
        for (int64_t j = 0; j < padded; j += WIDTH) {
            vec part = j + WIDTH <= s->cols ? v_load(x + j) : load_columns(false, x, j, s->cols);
            v_store(mean + j, v_multiply_add(part, v_set(1 / (real)each), i < 3 ? v_set(0) : v_load(mean + j)));
            sum = v_multiply_add(part, part, sum);
        }
        sampled[i % 3] = sum;
    }
    for (int64_t j = 0; j < padded; j += WIDTH) {
        vec means[3];
        UNROLL for (int i = 0; i < 3; i++) {
            vec mean = v_load(s->direction + i * padded + j);
            means[i] = v_keep_where(v_below(v_abs(mean), v_set(GREATEST_NORM)), mean);
        }
        vec centre = median(means[0], means[1], means[2]);
        v_store(s->direction + j, centre);
        squares = v_multiply_add(centre, centre, squares);
    }
    *typical = median(v_fold_sum(sampled[0]), v_fold_sum(sampled[1]), v_fold_sum(sampled[2]))[0] / (real)each;
    return v_sqrt(v_fold_sum(squares))[0];
}

/* Sets what is taken out of every vector, going by some queries, and returns the number of directions. */
NOINLINE int32_t choose_centring(const struct screen *s, const struct vectors *v) {
    bool distance = s->metric == METRIC_SQUARED_DISTANCE;
    real typical = 0, norm = NARROW || distance ? find_centre(s, v, &typical) : 0;
    s->stream->centre_norm = norm;
    if (distance || !(norm >= LEAST_NORM && norm <= GREATEST_NORM) || norm * norm < LEAST_SHARE * typical) {
        return 0;
    }
    for (int64_t j = 0; j < s->cols; j += WIDTH) {
        v_store(s->direction + j, v_load(s->direction + j) * v_set(1 / norm));
    }
    return 1;
}
