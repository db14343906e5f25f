/* The loop that elementwise operations share. */
#pragma once

#include "angles.h"
#include "functions.h"
#include "reader.h"

/* The form of MAP_CLAMP for a lower bound of +0 or an upper bound of -0. */
enum { MAP_CLAMP_AT_ZERO = MAP_COUNT };

INLINE bool is_negative(real x) { return BY_TYPE(__builtin_signbitf, __builtin_signbit)(x); }
INLINE bool is_plus_zero(real x) { return x == 0 && !is_negative(x); }
INLINE bool is_minus_zero(real x) { return x == 0 && is_negative(x); }

/* A comparison cannot tell the zeros apart, so x is compared with the subnormal just inside such a bound. */
INLINE vec clamp_at_zero(vec x, real p, real q) {
    const real tiny = BY_TYPE(0x1p-149f, 0x1p-1074);
    vec raised = v_select(v_below(x, v_set(is_plus_zero(p) ? tiny : p)), v_set(p), x);
    return v_select(v_below(v_set(is_minus_zero(q) ? -tiny : q), raised), v_set(q), raised);
}

INLINE vec apply(int operation, vec x, vec y, real p, real q) {
#if REDUCES_WIDE_ANGLES
    if (operation == MAP_SIN || operation == MAP_COS) {
        return sine_or_cosine(operation == MAP_COS, x);
    }
#endif
    return operation == MAP_CLAMP_AT_ZERO ? clamp_at_zero(x, p, q) : apply_formula(operation, x, y, v_set(p), v_set(q));
}

/* How a loop reads. A light operation is so little arithmetic that memory alone sets its speed. */
enum traffic { HEAVY, LIGHT, STREAMING };

/*
 * The two ends overlap the aligned middle. They are read first and written last, so out may be an input. Streaming
 * stores spare memory the read of each line that is about to be overwritten, unless it is an input and is read anyway.
 */
INLINE void map(int operation, enum traffic traffic, bool binary, const cell *a, const cell *b, cell *out, int64_t n, real p, real q) {
    (void)binary;
    if (n <= WIDTH) {
        if (n > 0) {
            v_store_part(out, n, apply(operation, v_load_part(a, n), v_load_part(b, n), p, q));
        }
        return;
    }
    /* The strips of a formula are whole and aligned, and too short to spare the time for the ends. */
    bool whole = traffic == HEAVY && n % (4 * WIDTH) == 0 && (uintptr_t)out % sizeof(vec) == 0;
    vec first = v_set(0), last = first;
    if (!whole) {
        first = apply(operation, v_load(a), v_load(b), p, q);
        last = apply(operation, v_load(a + n - WIDTH), v_load(b + n - WIDTH), p, q);
    }
    int64_t i = whole ? 0 : before_boundary(out + 1) + 1;
#if HAS_STREAM
    if (traffic == STREAMING && out != a && out != b && (uintptr_t)out % sizeof(real) == 0) {
        for (; i + WIDTH < n; i += WIDTH) {
            prefetch_ahead(a + i);
            prefetch_ahead(b + i);
            v_stream(out + i, apply(operation, v_load(a + i), v_load(b + i), p, q));
        }
        end_stream();
    }
#endif
#if HAS_JOIN
    /* A map has the stores to pay for too, so readers gain sooner than in a sum. */
    if (traffic == LIGHT && n >= READER_FROM / 4 && (before_boundary(a + i) | before_boundary(b + i)) != 0) {
        struct reader from_a = reader_at(a + i), from_b = reader_at(b + i);
        /* In place, as in axpy, b is aligned because out is. */
        bool aligned = before_boundary(b + i) == 0;
        for (; i + 5 * WIDTH <= n; i += 4 * WIDTH) {
            UNROLL for (int j = 0; j < 4; j++) {
                vec x = read_next(&from_a);
                vec y = !binary ? x : aligned ? v_load(b + i + j * WIDTH) : read_next(&from_b);
                v_store(out + i + j * WIDTH, apply(operation, x, y, p, q));
            }
        }
    }
#endif
    for (; i + 4 * WIDTH <= n; i += 4 * WIDTH) {
        vec x[4], y[4];
        UNROLL for (int j = 0; j < 4; j++) {
            x[j] = v_load(a + i + j * WIDTH);
            y[j] = v_load(b + i + j * WIDTH);
        }
#if REDUCES_WIDE_ANGLES
        /* One test for all four leaves no branch between them, so that their steps can be interleaved. */
        if ((operation == MAP_SIN || operation == MAP_COS) && !any_wide_angle(x)) {
            UNROLL for (int j = 0; j < 4; j++) { v_store(out + i + j * WIDTH, operation == MAP_SIN ? f_sin(x[j]) : f_cos(x[j])); }
            continue;
        }
#endif
        UNROLL for (int j = 0; j < 4; j++) { v_store(out + i + j * WIDTH, apply(operation, x[j], y[j], p, q)); }
    }
    for (; i + WIDTH < n; i += WIDTH) {
        v_store(out + i, apply(operation, v_load(a + i), v_load(b + i), p, q));
    }
    if (!whole) {
        v_store(out, first);
        v_store(out + n - WIDTH, last);
    }
}

/* Define an exported kernel on one vector or on two. The lists in operations.h say which an operation needs. */
#define UNARY(symbol, operation, traffic) \
    EXPORT unary_kernel symbol; \
    EXPORT void symbol(const cell *a, int64_t a_offset, cell *out, int64_t out_offset, int64_t n, double p, double q) { \
        if (operation == MAP_CLAMP && (is_plus_zero((real)p) || is_minus_zero((real)q))) { \
            map(MAP_CLAMP_AT_ZERO, traffic, false, a + a_offset, a + a_offset, out + out_offset, n, (real)p, (real)q); \
        } else { \
            map(operation, traffic, false, a + a_offset, a + a_offset, out + out_offset, n, (real)p, (real)q); \
        } \
    }
#define BINARY(symbol, operation, traffic) \
    EXPORT zip_kernel symbol; \
    EXPORT void symbol(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, cell *out, int64_t out_offset, int64_t n, \
                       double p) { \
        map(operation, traffic, true, a + a_offset, b + b_offset, out + out_offset, n, (real)p, 0); \
    }
