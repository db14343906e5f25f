/* AVX2 with FMA. simd.h describes the primitives. */
#pragma once

#include <immintrin.h>

typedef real vec __attribute__((vector_size(32)));
typedef vec mask;
typedef int8_t octets __attribute__((vector_size(32)));
#define OP(name) BY_TYPE(_mm256_##name##_ps, _mm256_##name##_pd)

#define TILE_ROWS AVX2_MR
#define TILE_VECTORS AVX2_NR_VECTORS
/* Two additions a cycle, with a latency of up to 4. */
#define SUM_VECTORS 8
/* 8 sums, 4 norms, 2 queries and a row take 15 registers. */
#define SCORE_QUERIES 2
#define VECTOR_REGISTER "x"
#define HAS_FMA 1
#define HAS_STREAM 1
#define HAS_SCALE 0
#define HAS_MIXED_DOT 0
#define HAS_PART_OCTETS 0
#define HAS_HEAD_LOAD 1
#define HAS_SPLIT 1

/* A window on this table is a mask of leading or of trailing lanes. */
static const int32_t MASK_TABLE[24]
    __attribute__((aligned(64))) = {-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1};

INLINE __m256i mask_window(int64_t lanes) { return _mm256_loadu_si256((const void *)(MASK_TABLE + 8 + lanes * (BITS / 32))); }
INLINE mask mask_first(int64_t n) { return (mask)mask_window(-n); }
INLINE mask mask_or(mask a, mask b) { return OP(or)(a, b); }
INLINE unsigned mask_bits(mask m) { return (unsigned)OP(movemask)(m); }

INLINE vec v_set(real x) { return OP(set1)(x); }
INLINE vec v_load(const cell *p) { return OP(loadu)((const void *)p); }
INLINE void v_store(cell *p, vec v) { OP(storeu)((void *)p, v); }
INLINE vec v_load_part(const cell *p, int64_t n) { return OP(maskload)((const void *)p, mask_window(-n)); }
INLINE vec v_load_head(const cell *p, int64_t n) { return OP(maskload)((const void *)(p + n - WIDTH), mask_window(n)); }

/* A masked store is microcoded on AMD before Zen 4, and slower there than these three plain ones. */
INLINE void v_store_part(cell *p, int64_t n, vec v) {
    if (n == WIDTH) {
        v_store(p, v);
        return;
    }
    char *to = (char *)p;
    int64_t bytes = n * (BITS / 8);
    __m128i rest = _mm256_castsi256_si128((__m256i)v);
    if (bytes & 16) {
        _mm_storeu_si128((void *)to, rest);
        rest = _mm256_extracti128_si256((__m256i)v, 1);
    }
    if (bytes & 8) {
        _mm_storel_epi64((void *)(to + (bytes & 16)), rest);
        rest = _mm_unpackhi_epi64(rest, rest);
    }
    if (bytes & 4) {
        _mm_storeu_si32(to + (bytes & 24), rest);
    }
}

INLINE void v_stream(cell *p, vec v) { OP(stream)((void *)p, v); }
INLINE void end_stream(void) { _mm_sfence(); }

INLINE vec v_fused(vec a, vec b, vec c) { return OP(fmadd)(a, b, c); }
INLINE vec v_sqrt(vec v) { return OP(sqrt)(v); }
INLINE vec v_greater(vec a, vec b) { return OP(max)(a, b); }
INLINE vec v_lesser(vec a, vec b) { return OP(min)(a, b); }

INLINE mask v_below(vec a, vec b) { return OP(cmp)(a, b, _CMP_LT_OQ); }
INLINE mask v_equal(vec a, vec b) { return OP(cmp)(a, b, _CMP_EQ_OQ); }
INLINE mask v_unordered(vec a, vec b) { return OP(cmp)(a, b, _CMP_UNORD_Q); }
INLINE vec v_select(mask m, vec yes, vec no) { return OP(blendv)(no, yes, m); }
INLINE vec v_keep_where(mask m, vec v) { return OP(and)(m, v); }
INLINE vec v_zero_where(mask m, vec v) { return OP(andnot)(m, v); }

INLINE vec v_swap(vec v, int bytes) {
    __m256 x = (__m256)v;
    return (vec)(bytes == 16 ? _mm256_permute2f128_ps(x, x, 1) : bytes == 8 ? _mm256_permute_ps(x, 0x4E) : _mm256_permute_ps(x, 0xB1));
}

INLINE void v_zip(vec a, vec b, vec *low, vec *high) {
    vec even = OP(unpacklo)(a, b);
    vec odd = OP(unpackhi)(a, b);
    *low = OP(permute2f128)(even, odd, 0x20);
    *high = OP(permute2f128)(even, odd, 0x31);
}

/* For each mask of 32-bit lanes, the lanes in the order that puts the masked ones first, at four bits each. */
#define PLACE(m, i) ((m) >> (i) & 1 ? __builtin_popcount((m) & ((1 << (i)) - 1)) : (i) + __builtin_popcount((m) >> (i)))
#define LANE(m, i) ((uint32_t)(i) << 4 * PLACE(m, i))
#define ORDER(m) (LANE(m, 1) | LANE(m, 2) | LANE(m, 3) | LANE(m, 4) | LANE(m, 5) | LANE(m, 6) | LANE(m, 7))
#define ORDERS_4(m) ORDER(m), ORDER(m + 1), ORDER(m + 2), ORDER(m + 3)
#define ORDERS_16(m) ORDERS_4(m), ORDERS_4(m + 4), ORDERS_4(m + 8), ORDERS_4(m + 12)
#define ORDERS_64(m) ORDERS_16(m), ORDERS_16(m + 16), ORDERS_16(m + 32), ORDERS_16(m + 48)

INLINE int64_t v_store_split(cell *low, cell *high, vec v, mask m) {
    static const uint32_t ORDERS[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};
    unsigned bits = (unsigned)_mm256_movemask_ps((__m256)m);
    __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32((int)ORDERS[bits]), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    vec ordered = (vec)_mm256_permutevar8x32_ps((__m256)v, order);
    v_store(low, ordered);
    v_store(high - WIDTH, ordered);
    return __builtin_popcount(bits) / (BITS / 32);
}

INLINE vec widen_low(__m128i bytes) { return OP(cvtepi32)(BY_TYPE(_mm256_cvtepi8_epi32, _mm_cvtepi8_epi32)(bytes)); }
INLINE vec v_widen_part(const int8_t *p, int64_t n) { return widen_low(_mm_cvtsi64_si128((int64_t)load_few_bytes(p, n))); }
INLINE vec v_widen(const int8_t *p) { return BY_TYPE(widen_low(_mm_loadl_epi64((const void *)p)), v_widen_part(p, 4)); }

INLINE uint64_t o_matches(octets a, octets b) { return (uint32_t)_mm256_movemask_epi8((__m256i)(a == b)); }
INLINE octets o_least(octets a, octets b) { return (octets)_mm256_min_epu8((__m256i)a, (__m256i)b); }

/* Shifts widen the even and the odd bytes where they lie, which spares the shuffle unit. */
INLINE octets o_dot(octets sums, octets a, octets b) {
    __m256i x = (__m256i)a, y = (__m256i)b;
    __m256i even_x = _mm256_srai_epi16(_mm256_slli_epi16(x, 8), 8);
    __m256i even_y = _mm256_srai_epi16(_mm256_slli_epi16(y, 8), 8);
    __m256i odd = _mm256_madd_epi16(_mm256_srai_epi16(x, 8), _mm256_srai_epi16(y, 8));
    return (octets)_mm256_add_epi32((__m256i)sums, _mm256_add_epi32(_mm256_madd_epi16(even_x, even_y), odd));
}
