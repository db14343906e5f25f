// Builds: i8
/* The search for a byte, and the dot product of bytes. */
#include "../simd/simd.h"

#define OCTETS ((int64_t)sizeof(octets))

typedef int8_t loose_octets __attribute__((vector_size(sizeof(octets)), aligned(1), may_alias));
/* Sums wrap around, which does no harm because the total of 32,768 products fits. */
typedef uint32_t sum_lanes __attribute__((vector_size(sizeof(octets))));

INLINE octets o_load(const int8_t *p) { return *(const loose_octets *)p; }
INLINE octets o_set(int8_t x) { return (octets){0} + x; }

INLINE int64_t index_in_short(const int8_t *a, int64_t n, int8_t key) {
#if HAS_PART_OCTETS
    uint64_t found = n == 0 ? 0 : o_matches(o_load_part(a, n), o_set(key)) & ~(~0ull << n);
    return found != 0 ? __builtin_ctzll(found) : -1;
#else
    for (int64_t i = 0; i < n; i++) {
        if (a[i] == key) {
            return i;
        }
    }
    return -1;
#endif
}

/* The two ends overlap the aligned middle, so no load leaves the operand. */
EXPORT find_byte_kernel KERNEL(index_of);
EXPORT int64_t KERNEL(index_of)(const int8_t *a, int64_t offset, int64_t n, int32_t key) {
    a += offset;
    if (n < OCTETS) {
        return index_in_short(a, n, (int8_t)key);
    }
    octets keys = o_set((int8_t)key);
    uint64_t found = o_matches(o_load(a), keys);
    if (found != 0) {
        return __builtin_ctzll(found);
    }
    int64_t i = OCTETS - (int64_t)((uintptr_t)a % OCTETS);
    for (; i + 4 * OCTETS <= n; i += 4 * OCTETS) {
        /* The XOR of a match is 0, the least unsigned byte, so testing the minimum covers four vectors. */
        octets x[4];
        UNROLL for (int j = 0; j < 4; j++) { x[j] = o_load(a + i + j * OCTETS) ^ keys; }
        if (o_matches(o_least(o_least(x[0], x[1]), o_least(x[2], x[3])), o_set(0)) != 0) {
            break;
        }
    }
    for (; i < n; i += OCTETS) {
        int64_t at = least(i, n - OCTETS);
        found = o_matches(o_load(a + at), keys);
        if (found != 0) {
            return at + __builtin_ctzll(found);
        }
    }
    return -1;
}

struct sums {
    octets products;
    /* VNNI needs one unsigned operand, so it gets a + 128. This sums the excess, which is subtracted later. */
    octets excess;
};

INLINE struct sums add_products(bool mixed, struct sums s, octets a, octets b) {
#if HAS_MIXED_DOT
    if (mixed) {
        return (struct sums){o_mixed_dot(s.products, a ^ o_set(-128), b), o_mixed_dot(s.excess, o_set(-128), b)};
    }
#else
    (void)mixed;
#endif
    return (struct sums){o_dot(s.products, a, b), s.excess};
}

INLINE sum_lanes net(struct sums s) { return (sum_lanes)s.products - (sum_lanes)s.excess; }

INLINE int64_t dot(bool mixed, const int8_t *a, const int8_t *b, int64_t n) {
    struct sums rest = {o_set(0), o_set(0)};
    sum_lanes lanes = {0};
    uint32_t total = 0;
    int64_t i = 0;
    if (n >= 4 * OCTETS) {
        struct sums s[4] = {rest, rest, rest, rest};
        for (; i + 4 * OCTETS <= n; i += 4 * OCTETS) {
            UNROLL for (int j = 0; j < 4; j++) { s[j] = add_products(mixed, s[j], o_load(a + i + j * OCTETS), o_load(b + i + j * OCTETS)); }
        }
        lanes = (net(s[0]) + net(s[1])) + (net(s[2]) + net(s[3]));
    }
    for (; i + OCTETS <= n; i += OCTETS) {
        rest = add_products(mixed, rest, o_load(a + i), o_load(b + i));
    }
#if HAS_PART_OCTETS
    if (i < n) {
        rest = add_products(mixed, rest, o_load_part(a + i, n - i), o_load_part(b + i, n - i));
    }
#else
    for (; i < n; i++) {
        total += (uint32_t)(a[i] * b[i]);
    }
#endif
    lanes += net(rest);
    UNROLL for (int shift = 5; shift >= 2; shift--) {
        if (1 << shift < OCTETS) {
            lanes += (sum_lanes)v_swap((vec)lanes, 1 << shift);
        }
    }
    return (int32_t)(total + lanes[0]);
}

EXPORT byte_dot_kernel KERNEL(dot);
EXPORT int64_t KERNEL(dot)(const int8_t *a, int64_t a_offset, const int8_t *b, int64_t b_offset, int64_t n) {
    return dot(false, a + a_offset, b + b_offset, n);
}

#if HAS_MIXED_DOT
EXPORT byte_dot_kernel KERNEL(dot_vnni);
EXPORT int64_t KERNEL(dot_vnni)(const int8_t *a, int64_t a_offset, const int8_t *b, int64_t b_offset, int64_t n) {
    return dot(true, a + a_offset, b + b_offset, n);
}
#endif
