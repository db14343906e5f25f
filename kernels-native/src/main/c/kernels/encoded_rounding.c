// Builds: f32
/* Rounds activations to bytes and lists their outliers, by the very steps of Rounding and BlockOutliers in dev.himada.internal.encoding. */
#include "encoded_product.h"

#if HAS_ENCODED
typedef uint64_t lane_pairs __attribute__((vector_size(sizeof(vec))));

#define EACH_VECTOR UNROLL for (int j = 0; j < depth / WIDTH; j++)

/* Returns the greatest magnitude of an element or of the sum of a pair. It may miss a NaN. */
INLINE real paired_peak(int depth, const vec *x) {
    vec greatest = v_set(0);
    EACH_VECTOR {
        vec pair = x[j] + (vec)((lane_pairs)x[j] << 32 | (lane_pairs)x[j] >> 32);
        greatest = v_greater(v_greater(v_abs(pair), v_abs(x[j])), greatest);
    }
    return v_fold_extreme(true, greatest)[0];
}

INLINE bool has_nan(int depth, const vec *x) {
    mask nans = v_unordered(x[0], x[0]);
    EACH_VECTOR { nans = mask_or(nans, v_unordered(x[j], x[j])); }
    return mask_bits(nans) != 0;
}

INLINE int count_above(int depth, const vec *x, real floor) {
    int count = 0;
    EACH_VECTOR { count += __builtin_popcount(mask_bits(v_below(v_set(floor), v_abs(x[j])))); }
    return count;
}

/* Moves the outliers of a block to the list, and leaves zeros in their places. */
INLINE void split_outliers(int depth, vec *x, real top, int64_t first, int64_t most, struct outliers *outliers) {
    /* Whole factors of the ratio are passed first, since a count is cheaper than finding the next element. */
    vec cut = v_set(INFINITE);
    for (real size = top; size > 0x1p-100f && count_above(depth, x, size / OUTLIER_RATIO) <= most; size /= OUTLIER_RATIO) {
        cut = v_set(size);
    }
    for (;;) {
        vec greatest = v_set(0);
        EACH_VECTOR { greatest = v_greater(v_keep_where(v_below(v_abs(x[j]), cut), v_abs(x[j])), greatest); }
        greatest = v_fold_extreme(true, greatest);
        if (count_above(depth, x, greatest[0] / OUTLIER_RATIO) > most) {
            break;
        }
        cut = greatest;
    }
    real values[LONG_BLOCK];
    uint64_t kept[LONG_BLOCK / 64] = {0};
    EACH_VECTOR {
        mask below = v_below(v_abs(x[j]), cut);
        v_store(values + j * WIDTH, x[j]);
        kept[j * WIDTH / 64] |= (uint64_t)mask_bits(below) << j * WIDTH % 64;
        x[j] = v_keep_where(below, x[j]);
    }
    UNROLL for (int start = 0; start < depth; start += 64) {
        for (uint64_t bits = ~kept[start / 64] & ~0ull >> (64 - least(depth, 64)); bits != 0; bits &= bits - 1) {
            int at = start + __builtin_ctzll(bits);
            outliers->list[outliers->count++] = (struct outlier){(int32_t)(first + at), values[at]};
        }
    }
}

/* The depth is that of the block, padded with zeros. */
INLINE void round_block(int depth, const struct product *p, int64_t row, int64_t first, int8_t *header, struct outliers *outliers) {
    vec x[LONG_BLOCK / WIDTH];
    if (__builtin_expect(first + depth <= p->k, 1)) {
        EACH_VECTOR { x[j] = v_load(p->c + row * p->c_row + first + j * WIDTH); }
    } else {
        EACH_VECTOR { x[j] = load_activations(p, row, first + j * WIDTH); }
    }
    if (p->n > 0) {
        EACH_VECTOR { x[j] *= v_load((const cell *)p->weights + first + j * WIDTH); }
    }
    real top = paired_peak(depth, x);
    /* No element exceeds the paired peak, so none stands out unless that does. A long block is rarely left in doubt by the first
       count, but a short one takes both, since a branch between them would often be mispredicted. */
    int great = count_above(depth, x, top / OUTLIER_RATIO);
    if (depth == SHORT_BLOCK || great <= LONG_OUTLIERS) {
        int64_t most = least(depth == SHORT_BLOCK ? SHORT_OUTLIERS : LONG_OUTLIERS, count_above(depth, x, 0) / 2);
        /* Nothing is great in a block of zeros, or beside an infinity. */
        if (__builtin_expect((uint64_t)(great - 1) < (uint64_t)most, 0) && !has_nan(depth, x)) {
            split_outliers(depth, x, top, first, most, outliers);
            top = paired_peak(depth, x);
        }
    }
    /* A block of zeros has codes of zero whatever the factor, and needs no branch. */
    vec factor = v_set(127) / v_greater(v_set(top), v_set(0x1p-64f)), sum = v_set(0);
    if (__builtin_expect((top > 0) & (top < 0x1p-64f), 0)) {
        EACH_VECTOR { x[j] *= v_set(0x1p64f); }
        factor = v_set(127 / (top * 0x1p64f));
    }
    EACH_VECTOR {
        vec rounded = x[j] * factor + v_set(ROUNDER);
        i_store_bytes(p->a + row * p->pitch + first + j * WIDTH, (ints)((words)rounded - (words)v_set(ROUNDER)));
        sum += rounded - v_set(ROUNDER);
    }
    real total = v_fold_sum(sum)[0];
    bool finite = total == total && top < INFINITE;
    ((cell *)header)[0] = finite ? top / 127 : __builtin_nanf("");
    ((loose_int *)header)[1] = finite ? (int32_t)total : 0;
}

PRODUCT_KERNEL(round_int8) {
    for (int64_t row = 0; row < p->m; row++) {
        int8_t *header = p->a + row * p->pitch + headers_start(p->k);
        struct outliers *outliers = outliers_of(p, row);
        outliers->count = 0;
        for (int64_t first = 0; first < p->k; first += p->block, header += HEADER_BYTES) {
            if (p->block == SHORT_BLOCK) {
                round_block(SHORT_BLOCK, p, row, first, header, outliers);
            } else if (p->k - first > LONG_BLOCK / 2) {
                round_block(LONG_BLOCK, p, row, first, header, outliers);
            } else {
                round_block(LONG_BLOCK / 2, p, row, first, header, outliers);
            }
        }
    }
}
#endif
