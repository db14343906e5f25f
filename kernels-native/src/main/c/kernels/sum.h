/*
 * Sums, in one fixed shape. Element i of a block goes to lane i mod LANES, the lanes are folded by halving, and the
 * sums of the blocks are added in order. Halving gives the same bits for every rotation of the lanes, so a block may
 * rotate them to align its loads, and no result depends on an address.
 */
#pragma once

#include "functions.h"
#include "reader.h"

#define ACCUMULATORS (EXACT ? 256 / (int)sizeof(vec) : SUM_VECTORS)
#define LANES (ACCUMULATORS * WIDTH)
/* No lane takes more than 128 terms, which keeps the rounding error within the contract. */
#define BLOCK (EXACT ? 4096 : 128 * LANES)
/* Below this length the split cache lines cost less than the extra step that avoids them. */
#define ALIGN_FROM (4 * LANES)

enum term {
    PRODUCT,
    ELEMENT,
    SQUARE,
    /* (a - b)^2 */
    DISTANCE,
    /* (a - shift)^2 */
    DEVIATION,
    /* exp(a - shift), which is also stored. */
    EXPONENTIAL
};

struct series {
    enum term term;
    const cell *a;
    const cell *b;
    cell *out;
    vec shift;
    /* What each lane starts from. It is taken off a sum of SQUARE terms, and stays in any other. */
    real start;
    /* Whether both operands fit the first-level cache. Beyond it, shifting b into place costs more than it saves. */
    bool cached;
};

INLINE vec add_loaded(struct series s, vec sum, vec a, vec b) {
    if (s.term == DISTANCE || s.term == DEVIATION) {
        vec difference = a - (s.term == DISTANCE ? b : s.shift);
        return v_multiply_add(difference, difference, sum);
    }
    return s.term == ELEMENT ? sum + a : v_multiply_add(a, s.term == SQUARE ? a : b, sum);
}

INLINE vec add_whole(struct series s, vec sum, int64_t i) {
    if (s.term == EXPONENTIAL) {
        vec e = f_exp_non_positive_inexact(v_load(s.a + i) - s.shift);
        v_store(s.out + i, e);
        return sum + e;
    }
    return add_loaded(s, sum, v_load(s.a + i), v_load(s.b + i));
}

INLINE vec add_part(struct series s, vec sum, int64_t i, int64_t n) {
    if (s.term == EXPONENTIAL) {
        vec e = f_exp_non_positive_inexact(v_load_padded(s.a + i, n, v_set(-INFINITE)) - s.shift);
        v_store_part(s.out + i, n, e);
        return sum + e;
    }
    vec a = s.term == DEVIATION ? v_load_padded(s.a + i, n, s.shift) : v_load_part(s.a + i, n);
    return add_loaded(s, sum, a, v_load_part(s.b + i, n));
}

INLINE real fold_sums(vec sums[ACCUMULATORS]) {
    UNROLL for (int shift = 3; shift >= 0; shift--) {
        UNROLL for (int j = 0; j < ACCUMULATORS / 2; j++) {
            if (j < 1 << shift && 1 << shift < ACCUMULATORS) {
                sums[j] += sums[j + (1 << shift)];
            }
        }
    }
    return v_fold_sum(sums[0])[0];
}

/* As v_fold_sums for WIDTH vectors that are zero from lane `used` on. It leaves out the halves that hold nothing. */
INLINE vec fold_used(vec *v, int used) {
    UNROLL for (int round = 1; round <= __builtin_ctz(WIDTH); round++) {
        UNROLL for (int i = 0; i < WIDTH >> round; i++) {
            vec low, high;
            v_zip(v[i], v[i + (WIDTH >> round)], &low, &high);
            v[i] = WIDTH >> round >= used ? low : low + high;
        }
    }
    return v[0] + v_set(0);
}

/* Gives the total of vector i in lane i, where each holds a row of at most WIDTH elements. */
INLINE vec fold_rows(vec *v, int64_t cols) { return cols <= 4 ? fold_used(v, 4) : fold_used(v, WIDTH); }

INLINE real sum_block(struct series s, int64_t i, int64_t end, bool align) {
    vec sums[ACCUMULATORS];
    UNROLL for (int j = 0; j < ACCUMULATORS; j++) { sums[j] = v_set(s.start); }
#if HAS_HEAD_LOAD
    int64_t head = before_boundary(s.a + i);
    if (align && head != 0 && end - i >= WIDTH) {
        sums[ACCUMULATORS - 1] = add_loaded(s, v_set(s.start), v_load_head(s.a + i, head), v_load_head(s.b + i, head));
        i += head;
    }
#if HAS_JOIN
    if (align && s.cached && s.term != ELEMENT && s.term != SQUARE && end - i >= READER_FROM && before_boundary(s.b + i) != 0) {
        struct reader b = reader_at(s.b + i);
        for (; i + LANES + WIDTH <= end; i += LANES) {
            UNROLL for (int j = 0; j < ACCUMULATORS; j++) { sums[j] = add_loaded(s, sums[j], v_load(s.a + i + j * WIDTH), read_next(&b)); }
        }
    }
#endif
#else
    (void)align;
#endif
    for (; i + LANES <= end; i += LANES) {
        UNROLL for (int j = 0; j < ACCUMULATORS; j++) { sums[j] = add_whole(s, sums[j], i + j * WIDTH); }
    }
    bool more = i < end;
    UNROLL for (int j = 0; j < ACCUMULATORS; j++) {
        if (more) {
            int64_t at = i + j * WIDTH;
            more = end - at > WIDTH;
            sums[j] = more ? add_whole(s, sums[j], at) : add_part(s, sums[j], at, end - at);
        }
        sums[j] -= v_set(s.term == SQUARE ? s.start : 0);
    }
    return fold_sums(sums);
}

/*
 * A sum over two operands that needs only one block. Their loads bound it, so four accumulators are enough, and they
 * take fewer steps to fold and to fill with the tail. Where there is a reader, longer operands are left to it.
 */
#define PAIR_LONGEST (EXACT ? 0 : HAS_JOIN ? 32 * WIDTH : 128 * 4 * WIDTH)

INLINE real sum_pair(struct series s, int64_t n) {
    vec sums[4] = {0};
#if HAS_HEAD_LOAD
    int64_t head = before_boundary(s.a);
    if (n >= 16 * WIDTH) {
        sums[3] = add_loaded(s, sums[3], v_load_head(s.a, head), v_load_head(s.b, head));
        s.a += head, s.b += head, n -= head;
    }
#endif
    for (const cell *end = s.a + (n & -(4 * WIDTH)); s.a < end; s.a += 4 * WIDTH, s.b += 4 * WIDTH) {
        UNROLL for (int j = 0; j < 4; j++) { sums[j] = add_whole(s, sums[j], j * WIDTH); }
    }
    int64_t left = n & (4 * WIDTH - 1);
    UNROLL for (int j = 0; j < 4; j++) {
        if (left > j * WIDTH) {
            sums[j] = left >= (j + 1) * WIDTH ? add_whole(s, sums[j], j * WIDTH) : add_part(s, sums[j], j * WIDTH, left - j * WIDTH);
        }
    }
    return v_fold_sum((sums[0] + sums[2]) + (sums[1] + sums[3]))[0];
}

INLINE real sum_series(struct series s, int64_t n) {
    if (PAIR_LONGEST > 0 && (s.term == PRODUCT || s.term == DISTANCE) && __builtin_expect(n <= PAIR_LONGEST, true)) {
        return sum_pair(s, n);
    }
    bool stores = s.term == EXPONENTIAL;
    if (!stores && n < ALIGN_FROM) {
        if (n > WIDTH) {
            return sum_block(s, 0, n, false);
        }
        return n == 0 ? 0 : v_fold_sum(add_part(s, v_set(0), 0, n))[0];
    }
    s.cached = n * (int64_t)sizeof(real) <= 24576;
    real total = 0;
    for (int64_t i = 0; i < n; i += BLOCK) {
        total += sum_block(s, i, least(n, i + BLOCK), !stores && s.term != DEVIATION);
    }
    return total;
}

INLINE real sum_of(enum term term, const cell *a, const cell *b, int64_t n) {
    return sum_series((struct series){.term = term, .a = a, .b = b}, n);
}
