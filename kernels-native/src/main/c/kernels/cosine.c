// Builds: f32, f64
/* The cosine, from three sums in one pass. They have the shape of sum.h, so no result depends on an address. */
#include "../simd/simd.h"
#include "constants.h"

/* Three sums of four vectors each, and the two operands, take 14 registers. */
#define VECTORS 4
#define LANES (VECTORS * WIDTH)
#define BLOCK (128 * LANES)
#define ALIGN_FROM (4 * LANES)

struct sums {
    vec ab, aa, bb;
};

struct totals {
    real ab, aa, bb;
};

/* What each operand is multiplied by, if either is. */
struct scales {
    bool used;
    vec a, b;
};

INLINE struct sums add_terms(struct sums s, struct scales scales, vec a, vec b) {
    if (scales.used) {
        a *= scales.a;
        b *= scales.b;
    }
    return (struct sums){v_multiply_add(a, b, s.ab), v_multiply_add(a, a, s.aa), v_multiply_add(b, b, s.bb)};
}

INLINE struct sums add_sums(struct sums s, struct sums t) { return (struct sums){s.ab + t.ab, s.aa + t.aa, s.bb + t.bb}; }

INLINE struct sums sum_block(struct scales scales, const cell *a, const cell *b, int64_t n) {
    struct sums s[VECTORS];
    vec start = v_set(scales.used ? 0 : SQUARES_START);
    UNROLL for (int j = 0; j < VECTORS; j++) { s[j] = (struct sums){v_set(0), start, start}; }
    int64_t i = 0;
#if HAS_HEAD_LOAD
    if (n >= ALIGN_FROM && before_boundary(a) != 0) {
        i = before_boundary(a);
        s[VECTORS - 1] = add_terms(s[VECTORS - 1], scales, v_load_head(a, i), v_load_head(b, i));
    }
#endif
    for (; i + LANES <= n; i += LANES) {
        UNROLL for (int j = 0; j < VECTORS; j++) {
            s[j] = add_terms(s[j], scales, v_load_once(a + i + j * WIDTH), v_load_once(b + i + j * WIDTH));
        }
    }
    UNROLL for (int j = 0; j < VECTORS; j++, i += WIDTH) {
        if (i < n) {
            int64_t part = least(n - i, WIDTH);
            s[j] = add_terms(s[j], scales, v_load_part(a + i, part), v_load_part(b + i, part));
        }
    }
    return add_sums(add_sums(s[0], s[2]), add_sums(s[1], s[3]));
}

INLINE struct totals sum_all(struct scales scales, const cell *a, const cell *b, int64_t n) {
    struct totals t = {0, 0, 0};
    for (int64_t i = 0; i < n; i += BLOCK) {
        struct sums s = sum_block(scales, a + i, b + i, least(n - i, BLOCK));
        t.ab += v_fold_sum(s.ab)[0];
        t.aa += v_fold_sum(s.aa)[0];
        t.bb += v_fold_sum(s.bb)[0];
    }
    return t;
}

INLINE double cosine_of(struct totals t) {
    /* The product of two f32 values is exact in f64 and cannot overflow, which saves a square root. */
    double cosine = t.ab / BY_TYPE(__builtin_sqrt((double)t.aa * t.bb), (__builtin_sqrt(t.aa) * __builtin_sqrt(t.bb)));
    return (real)(cosine > 1 ? 1 : cosine < -1 ? -1 : cosine);
}

/* Neither underflow nor the starts of the sums, which stay in them, can change this. The longest call has 32,768 elements. */
#define LEAST_SQUARES (1024 * FRACTION_SCALE * LEAST_NORMAL)

INLINE bool in_range(real squares) { return squares >= LEAST_SQUARES && squares <= GREATEST_FINITE; }

INLINE vec scale_for(real squares) { return v_set(in_range(squares) ? 1 : squares > 1 ? OVERFLOW_SCALE : UNDERFLOW_SCALE); }

/* A vector of zeros stays one, and gives 0 / 0. */
NOINLINE double rescaled_cosine(const cell *a, const cell *b, int64_t n, real aa, real bb) {
    return cosine_of(sum_all((struct scales){true, scale_for(aa), scale_for(bb)}, a, b, n));
}

EXPORT pair_kernel KERNEL(cosine);
EXPORT double KERNEL(cosine)(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, int64_t n) {
    struct totals t = sum_all((struct scales){.used = false}, a + a_offset, b + b_offset, n);
    if (__builtin_expect(in_range(t.aa) && in_range(t.bb), true)) {
        return cosine_of(t);
    }
    /* Squares sum to NaN only if an element is NaN. */
    return __builtin_isnan(t.aa + t.bb) ? __builtin_nan("") : rescaled_cosine(a + a_offset, b + b_offset, n, t.aa, t.bb);
}
