// Builds: f32, f64
/* The cosine, from three sums in one pass. They have the shape of sum.h, so no result depends on an address. */
#include "../simd/simd.h"

/* Three sums of four vectors each, and the two operands, take 14 registers. */
#define VECTORS 4
#define LANES (VECTORS * WIDTH)
#define BLOCK (128 * LANES)
#define ALIGN_FROM (4 * LANES)

struct sums {
    vec ab, aa, bb;
};

INLINE struct sums add_terms(struct sums s, vec a, vec b) {
    return (struct sums){v_multiply_add(a, b, s.ab), v_multiply_add(a, a, s.aa), v_multiply_add(b, b, s.bb)};
}

INLINE struct sums add_sums(struct sums s, struct sums t) {
    return (struct sums){s.ab + t.ab, s.aa + t.aa, s.bb + t.bb};
}

INLINE struct sums sum_block(const cell *a, const cell *b, int64_t n) {
    struct sums s[VECTORS];
    UNROLL for (int j = 0; j < VECTORS; j++) {
        s[j] = (struct sums){v_set(0), v_set(0), v_set(0)};
    }
    int64_t i = 0;
#if HAS_HEAD_LOAD
    if (n >= ALIGN_FROM && before_boundary(a) != 0) {
        i = before_boundary(a);
        s[VECTORS - 1] = add_terms(s[VECTORS - 1], v_load_head(a, i), v_load_head(b, i));
    }
#endif
    for (; i + LANES <= n; i += LANES) {
        UNROLL for (int j = 0; j < VECTORS; j++) {
            s[j] = add_terms(s[j], v_load_once(a + i + j * WIDTH), v_load_once(b + i + j * WIDTH));
        }
    }
    UNROLL for (int j = 0; j < VECTORS; j++, i += WIDTH) {
        if (i < n) {
            int64_t part = least(n - i, WIDTH);
            s[j] = add_terms(s[j], v_load_part(a + i, part), v_load_part(b + i, part));
        }
    }
    return add_sums(add_sums(s[0], s[2]), add_sums(s[1], s[3]));
}

EXPORT double KERNEL(cosine)(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, int64_t n) {
    real ab = 0, aa = 0, bb = 0;
    for (int64_t i = 0; i < n; i += BLOCK) {
        struct sums s = sum_block(a + a_offset + i, b + b_offset + i, least(n - i, BLOCK));
        ab += v_fold_sum(s.ab)[0];
        aa += v_fold_sum(s.aa)[0];
        bb += v_fold_sum(s.bb)[0];
    }
    if (aa == 0 || bb == 0) {
        return __builtin_nan("");
    }
    /* The product of two f32 values is exact in f64 and cannot overflow, which saves a square root. */
    double cosine = ab / BY_TYPE(__builtin_sqrt((double)aa * bb), (__builtin_sqrt(aa) * __builtin_sqrt(bb)));
    return (real)(cosine > 1 ? 1 : cosine < -1 ? -1 : cosine);
}
