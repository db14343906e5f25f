// Builds: f32, f64
/* The microkernels of dev.himada.ops.analytics.Quicksort: a vector partition, and a bitonic network for short ranges. */
#include "block.h"

#if HAS_SPLIT
#define NETWORK_VECTORS 16
#define NETWORK (NETWORK_VECTORS * WIDTH)
/* The vectors that a partition reads from one end at a time, since the processor cannot predict which end is next. */
#define BATCH 4

INLINE int64_t copy_keys(bool whole, const cell *from, cell *to, int64_t n) {
    vec x = v_load_some(whole, from, n), sign = (vec)(((words)x & (words)v_set((real)-0.0)) | (words)v_set(1));
    mask nan = v_unordered(x, x), zero = v_equal(x, v_set(0));
    v_store_some(whole, to, n, v_select(nan, v_set(INFINITE), v_zero_where(zero, x)));
    unsigned negative_zeros = mask_bits(zero) & mask_bits(v_below(sign, v_set(0)));
    return (int64_t)__builtin_popcount(mask_bits(nan)) << 32 | __builtin_popcount(negative_zeros);
}

BLOCK_KERNEL(sort_keys) {
    int64_t counts = 0, i = 0;
    for (; i + WIDTH <= k.cols; i += WIDTH) {
        counts += copy_keys(true, k.a + i, k.out + i, WIDTH);
    }
    return counts + (i < k.cols ? copy_keys(false, k.a + i, k.out + i, k.cols - i) : 0);
}

BLOCK_KERNEL(swap) {
    int64_t i = 0;
    for (; i + WIDTH <= k.cols; i += WIDTH) {
        vec x = v_load(k.a + i), y = v_load(k.out + i);
        v_store(k.a + i, y);
        v_store(k.out + i, x);
    }
    for (; i < k.cols; i++) {
        real x = k.a[i];
        k.a[i] = k.out[i];
        k.out[i] = x;
    }
    return 0;
}

/* Keys are written from both ends inwards, into the room that reading has made. */
struct ends {
    cell *low;
    cell *high;
};

INLINE void split(struct ends *to, vec x, vec pivot) {
    int64_t below = v_store_split(to->low, to->high, x, v_below(x, pivot));
    to->low += below;
    to->high -= WIDTH - below;
}

/* Reads from the end with less room, so that both then have enough. */
INLINE void split_next(int vectors, struct ends *from, struct ends *to, vec pivot) {
    bool low = from->low - to->low <= to->high - from->high;
    const cell *next = low ? from->low : from->high - vectors * WIDTH;
    from->low += low ? vectors * WIDTH : 0;
    from->high -= low ? 0 : vectors * WIDTH;
    vec x[BATCH];
    UNROLL for (int j = 0; j < vectors; j++) { x[j] = v_load(next + j * WIDTH); }
    UNROLL for (int j = 0; j < vectors; j++) { split(to, x[j], pivot); }
}

NOINLINE int64_t partition(cell *keys, int64_t n, real pivot) {
    int64_t whole = n < 2 * BATCH * WIDTH ? 0 : n & -WIDTH;
    struct ends to = {keys, keys + whole};
    if (whole > 0) {
        struct ends from = {keys + BATCH * WIDTH, keys + whole - BATCH * WIDTH};
        vec held[2 * BATCH], p = v_set(pivot);
        UNROLL for (int j = 0; j < BATCH; j++) {
            held[j] = v_load(keys + j * WIDTH);
            held[BATCH + j] = v_load(from.high + j * WIDTH);
        }
        while (from.high - from.low >= BATCH * WIDTH) {
            split_next(BATCH, &from, &to, p);
        }
        while (from.low < from.high) {
            split_next(1, &from, &to, p);
        }
        UNROLL for (int j = 0; j < 2 * BATCH; j++) { split(&to, held[j], p); }
    }
    for (int64_t i = whole; i < n; i++) {
        real x = keys[i];
        keys[i] = *to.low;
        *to.low = x;
        to.low += x < pivot;
    }
    return to.low - keys;
}

BLOCK_KERNEL(partition) { return partition(k.out, k.cols, k.pivot); }

/* Returns one number in the lanes whose index has this bit, and another in the rest. */
INLINE vec by_lane_bit(int bit, real set, real clear) {
    vec v = v_set(clear);
    UNROLL for (int lane = 0; lane < WIDTH; lane++) { v[lane] = lane >> bit & 1 ? set : clear; }
    return v;
}

#define EACH_VECTOR UNROLL for (int r = 0; r < count; r++)

/* Compares the keys whose indices differ in one bit. Those with the bit of `stage` set are put in falling order. */
INLINE void exchange(vec *v, int count, int stage, int bit) {
    int register_bits = __builtin_ctz(count);
    EACH_VECTOR {
        if (bit >= register_bits) {
            vec partner = v_swap(v[r], (int)sizeof(real) << (bit - register_bits));
            mask upper = v_below(by_lane_bit(bit - register_bits, -1, 1), v_set(0));
            v[r] = v_select(upper, v_greater(v[r], partner), v_lesser(v[r], partner));
        } else if ((r >> bit & 1) == 0) {
            vec lesser = v_lesser(v[r], v[r | 1 << bit]), greater = v_greater(v[r], v[r | 1 << bit]);
            bool falling = stage < register_bits && (r >> stage & 1);
            v[r] = falling ? greater : lesser;
            v[r | 1 << bit] = falling ? lesser : greater;
        }
    }
}

/*
 * Sorts up to `count` vectors. A key's index has its register in the low bits, so most steps need no shuffle. Where a bit of the
 * lane asks for falling order, the keys are negated for that stage instead.
 */
INLINE void network(int count, cell *keys, int64_t n) {
    int register_bits = __builtin_ctz(count), bits = register_bits + __builtin_ctz(WIDTH);
    vec v[NETWORK_VECTORS];
    EACH_VECTOR {
        int64_t left = least(n - r * WIDTH, WIDTH);
        v[r] = r < count / 2 ? v_load(keys + r * WIDTH) : v_load_padded(keys + least(r * WIDTH, n), left < 0 ? 0 : left, v_set(INFINITE));
    }
    UNROLL for (int stage = 1; stage <= bits; stage++) {
        if (stage >= register_bits) {
            words flip = (words)by_lane_bit(stage - register_bits, (real)-0.0, 0);
            if (stage > register_bits && stage > 1) {
                flip ^= (words)by_lane_bit(stage - 1 - register_bits, (real)-0.0, 0);
            }
            EACH_VECTOR { v[r] = (vec)((words)v[r] ^ flip); }
        }
        UNROLL for (int bit = 7; bit >= 0; bit--) {
            if (bit < stage) {
                exchange(v, count, stage, bit);
            }
        }
    }
    UNROLL for (int round = 0; round < register_bits; round++) {
        vec zipped[NETWORK_VECTORS];
        UNROLL for (int r = 0; r < count / 2; r++) { v_zip(v[r], v[r + count / 2], &zipped[2 * r], &zipped[2 * r + 1]); }
        EACH_VECTOR { v[r] = zipped[r]; }
    }
    EACH_VECTOR {
        if (r < count / 2 || n >= (r + 1) * WIDTH) {
            v_store(keys + r * WIDTH, v[r]);
        } else if (n > r * WIDTH) {
            v_store_part(keys + r * WIDTH, n - r * WIDTH, v[r]);
        }
    }
}

NOINLINE void sort_short(cell *keys, int64_t n) {
    if (n > 8 * WIDTH) {
        network(16, keys, n);
    } else if (n > 4 * WIDTH) {
        network(8, keys, n);
    } else if (n > 2 * WIDTH) {
        network(4, keys, n);
    } else if (n > WIDTH) {
        network(2, keys, n);
    } else if (n > 1) {
        network(1, keys, n);
    }
}

/* Returns the median of keys from scattered places, which no common order of the input defeats. */
INLINE real choose_pivot(const cell *keys, int64_t n) {
    cell samples[WIDTH];
    for (uint32_t i = 0; i < WIDTH; i++) {
        samples[i] = keys[(uint64_t)((i + (uint32_t)n) * 2654435769u) * (uint64_t)n >> 32];
    }
    network(1, samples, WIDTH);
    return samples[WIDTH / 2];
}

INLINE real next_up(real x) {
    words bits = (words)v_set(x);
    return ((vec)(x < 0 ? bits - 1 : bits + 1))[0];
}

NOINLINE void quicksort(cell *keys, int64_t n) {
    while (n > NETWORK) {
        real pivot = choose_pivot(keys, n);
        int64_t below = partition(keys, n, pivot);
        if (below == 0) {
            /* The pivot is the least key, so its copies are in place once they are at the front. */
            below = pivot == INFINITE ? n : partition(keys, n, next_up(pivot));
        } else if (2 * below > n) {
            quicksort(keys + below, n - below);
            n = below;
            continue;
        } else {
            quicksort(keys, below);
        }
        keys += below;
        n -= below;
    }
    sort_short(keys, n);
}

BLOCK_KERNEL(sort) {
    quicksort(k.out, k.cols);
    return 0;
}
#endif
