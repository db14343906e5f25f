/* The loop that elementwise operations share. */
#pragma once

#include "activation.h"
#include "reader.h"

enum operation {
    /* Right unless a bound is a zero that the other zero must become. */
    CLAMP,
    CLAMP_AT_ZERO,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    AXPY,
    RELU,
    ABS,
    NEGATE,
    SQRT,
    EXP,
    SIGMOID,
    TANH,
    SHIFT,
    SCALE,
    EXP_SHIFTED
};

INLINE bool is_negative(real x) { return BY_TYPE(__builtin_signbitf, __builtin_signbit)(x); }

INLINE vec apply(enum operation operation, vec x, vec y, real p, real q) {
    switch (operation) {
    case CLAMP:
        return v_lesser(v_set(q), v_greater(v_set(p), x));
    case CLAMP_AT_ZERO: {
        /* Comparisons tie the zeros, so such a bound is tested by its neighbour, which both zeros are beyond. */
        const real tiny = BY_TYPE(0x1p-149f, 0x1p-1074);
        vec raised = v_select(v_below(x, v_set(p == 0 && !is_negative(p) ? tiny : p)), v_set(p), x);
        return v_select(v_below(v_set(q == 0 && is_negative(q) ? -tiny : q), raised), v_set(q), raised);
    }
    case ADD:
        return x + y;
    case SUBTRACT:
        return x - y;
    case MULTIPLY:
        return x * y;
    case DIVIDE:
        return x / y;
    case AXPY:
        return v_set(p) * x + y;
    case RELU:
        return v_relu(x);
    case ABS:
        return v_abs(x);
    case NEGATE:
        return -x;
    case SQRT:
        return v_sqrt(x);
    case EXP:
        return exp_any(x);
    case SIGMOID:
        return v_sigmoid(x);
    case TANH:
        return v_tanh(x);
    case SHIFT:
        return x + v_set(p);
    case SCALE:
        return x * v_set(p);
    case EXP_SHIFTED:
        return exp_nonpositive(x - v_set(p));
    }
    __builtin_unreachable();
}

/*
 * The two ends overlap the aligned middle. They are read first and written last, so out may be an input. Streaming
 * stores spare memory the read of each line that is about to be overwritten, unless it is an input and is read anyway.
 */
INLINE void map(enum operation operation, bool streaming, const cell *a, const cell *b, cell *out, int64_t n, real p,
                real q) {
    (void)streaming;
    if (n <= WIDTH) {
        if (n > 0) {
            v_store_part(out, n, apply(operation, v_load_part(a, n), v_load_part(b, n), p, q));
        }
        return;
    }
    vec first = apply(operation, v_load(a), v_load(b), p, q);
    vec last = apply(operation, v_load(a + n - WIDTH), v_load(b + n - WIDTH), p, q);
    int64_t i = before_boundary(out + 1) + 1;
#if HAS_STREAM
    if (streaming && out != a && out != b && (uintptr_t)out % sizeof(real) == 0) {
        for (; i + WIDTH < n; i += WIDTH) {
            prefetch_ahead(a + i);
            prefetch_ahead(b + i);
            v_stream(out + i, apply(operation, v_load(a + i), v_load(b + i), p, q));
        }
        end_stream();
    }
#endif
#if HAS_JOIN
    bool two = operation >= ADD && operation <= AXPY;
    bool light = operation != DIVIDE && (operation < SQRT || operation == SHIFT || operation == SCALE);
    if (light && !streaming && n >= READER_FROM && (before_boundary(a + i) | before_boundary(b + i)) != 0) {
        struct reader from_a = reader_at(a + i), from_b = reader_at(b + i);
        for (; i + 5 * WIDTH <= n; i += 4 * WIDTH) {
            UNROLL for (int j = 0; j < 4; j++) {
                vec x = read_next(&from_a);
                v_store(out + i + j * WIDTH, apply(operation, x, two ? read_next(&from_b) : x, p, q));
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
        UNROLL for (int j = 0; j < 4; j++) {
            v_store(out + i + j * WIDTH, apply(operation, x[j], y[j], p, q));
        }
    }
    for (; i + WIDTH < n; i += WIDTH) {
        v_store(out + i, apply(operation, v_load(a + i), v_load(b + i), p, q));
    }
    v_store(out, first);
    v_store(out + n - WIDTH, last);
}

#ifndef STREAMING
#define STREAMING false
#endif

/* The parameters of a kernel on one vector and on two, and the calls of the loop that go with them. */
#define UNARY const cell *a, int64_t a_offset, cell *out, int64_t out_offset, int64_t n, double p, double q
#define BINARY \
    const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, cell *out, int64_t out_offset, int64_t n, double p
#define MAP_UNARY(operation) map(operation, STREAMING, a + a_offset, a + a_offset, out + out_offset, n, (real)p, (real)q)
#define MAP_BINARY(operation) map(operation, STREAMING, a + a_offset, b + b_offset, out + out_offset, n, (real)p, 0)
