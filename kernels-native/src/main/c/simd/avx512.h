/* AVX-512 F, VL, DQ and BW. simd.h describes the primitives. */
#pragma once

#include <immintrin.h>

typedef real vec __attribute__((vector_size(64)));
typedef BY_TYPE(__mmask16, __mmask8) mask;
typedef int8_t octets __attribute__((vector_size(64)));
#define OP(name) BY_TYPE(_mm512_##name##_ps, _mm512_##name##_pd)
#define COMPARE BY_TYPE(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)

#define TILE_ROWS AVX512_MR
#define TILE_VECTORS AVX512_NR_VECTORS
/* Two loads a cycle feed one multiply-add, whose latency is 4. */
#define SUM_VECTORS 4
/* 16 sums, 4 norms, 4 queries and a row take 25 registers. */
#define SCORE_QUERIES 4
#define VECTOR_REGISTER "v"
#define HAS_FMA 1
#define HAS_STREAM 1
#define HAS_SCALE 1
#define HAS_MIXED_DOT 1
#define HAS_PART_OCTETS 1
#define HAS_HEAD_LOAD 1
#define HAS_JOIN 1
#define HAS_SPLIT 1

INLINE mask mask_first(int64_t n) { return (mask)((1u << n) - 1); }
INLINE mask mask_or(mask a, mask b) { return BY_TYPE(_kor_mask16, _kor_mask8)(a, b); }
INLINE unsigned mask_bits(mask m) { return m; }

INLINE vec v_set(real x) { return OP(set1)(x); }
INLINE vec v_load(const cell *p) { return OP(loadu)(p); }
INLINE void v_store(cell *p, vec v) { OP(storeu)(p, v); }
INLINE vec v_load_part(const cell *p, int64_t n) { return OP(maskz_loadu)(mask_first(n), p); }
INLINE void v_store_part(cell *p, int64_t n, vec v) { OP(mask_storeu)(p, mask_first(n), v); }
INLINE vec v_load_head(const cell *p, int64_t n) { return OP(maskz_loadu)((mask)(~0u << (WIDTH - n)), p + n - WIDTH); }

INLINE vec v_join(vec low, vec high, int64_t skipped) {
    __m512i lanes =
        BY_TYPE(_mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7));
    return OP(permutex2var)(
        low, BY_TYPE(_mm512_add_epi32(lanes, _mm512_set1_epi32((int)skipped)), _mm512_add_epi64(lanes, _mm512_set1_epi64(skipped))), high);
}

INLINE void v_stream(cell *p, vec v) { OP(stream)((void *)p, v); }
INLINE void end_stream(void) { _mm_sfence(); }

INLINE vec v_fused(vec a, vec b, vec c) { return OP(fmadd)(a, b, c); }
INLINE vec v_sqrt(vec v) { return OP(sqrt)(v); }
INLINE vec v_scale(vec a, vec n) { return OP(scalef)(a, n); }
INLINE vec v_to_integer_where(mask m, vec v) { return (vec)BY_TYPE(_mm512_mask_cvtps_epi32, _mm512_mask_cvtpd_epi64)((__m512i)v, m, v); }
INLINE vec v_fix_up(vec usual, vec x, int table) { return OP(fixupimm)(usual, x, BY_TYPE(_mm512_set1_epi32, _mm512_set1_epi64)(table), 0); }
INLINE vec v_greater(vec a, vec b) { return OP(max)(a, b); }
INLINE vec v_lesser(vec a, vec b) { return OP(min)(a, b); }

INLINE mask v_below(vec a, vec b) { return COMPARE(a, b, _CMP_LT_OQ); }
INLINE mask v_equal(vec a, vec b) { return COMPARE(a, b, _CMP_EQ_OQ); }
INLINE mask v_unordered(vec a, vec b) { return COMPARE(a, b, _CMP_UNORD_Q); }
INLINE vec v_select(mask m, vec yes, vec no) { return OP(mask_mov)(no, m, yes); }
INLINE vec v_keep_where(mask m, vec v) { return v_select(m, v, v_set(0)); }
INLINE vec v_zero_where(mask m, vec v) { return v_select(m, v_set(0), v); }

INLINE vec v_swap(vec v, int bytes) {
    __m512 x = (__m512)v;
    return (vec)(bytes == 32   ? _mm512_shuffle_f32x4(x, x, 0x4E)
                 : bytes == 16 ? _mm512_shuffle_f32x4(x, x, 0xB1)
                 : bytes == 8  ? _mm512_permute_ps(x, 0x4E)
                               : _mm512_permute_ps(x, 0xB1));
}

INLINE void v_zip(vec a, vec b, vec *low, vec *high) {
#if BITS == 32
    __m512i first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    __m512i second = _mm512_add_epi32(first, _mm512_set1_epi32(8));
#else
    __m512i first = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    __m512i second = _mm512_add_epi64(first, _mm512_set1_epi64(4));
#endif
    *low = OP(permutex2var)(a, first, b);
    *high = OP(permutex2var)(a, second, b);
}

INLINE int64_t v_store_split(cell *low, cell *high, vec v, mask m) {
    int64_t count = __builtin_popcount(m);
    v_store(low, OP(maskz_compress)(m, v));
    v_store_part(high - (WIDTH - count), WIDTH - count, OP(maskz_compress)((mask)~m, v));
    return count;
}

INLINE vec widen_low(__m128i bytes) {
    return BY_TYPE(_mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(bytes)), _mm512_cvtepi64_pd(_mm512_cvtepi8_epi64(bytes)));
}
INLINE vec v_widen(const int8_t *p) { return widen_low(BY_TYPE(_mm_loadu_si128, _mm_loadl_epi64)((const void *)p)); }
INLINE vec v_widen_part(const int8_t *p, int64_t n) { return widen_low(_mm_maskz_loadu_epi8(mask_first(n), p)); }

INLINE octets o_load_part(const int8_t *p, int64_t n) { return (octets)_mm512_maskz_loadu_epi8(~0ull >> (64 - n), p); }
INLINE uint64_t o_matches(octets a, octets b) { return _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b); }
INLINE octets o_least(octets a, octets b) { return (octets)_mm512_min_epu8((__m512i)a, (__m512i)b); }

/* Shifts widen the even and the odd bytes where they lie, which spares the shuffle unit. */
INLINE octets o_dot(octets sums, octets a, octets b) {
    __m512i x = (__m512i)a, y = (__m512i)b;
    __m512i even_x = _mm512_srai_epi16(_mm512_slli_epi16(x, 8), 8);
    __m512i even_y = _mm512_srai_epi16(_mm512_slli_epi16(y, 8), 8);
    __m512i odd = _mm512_madd_epi16(_mm512_srai_epi16(x, 8), _mm512_srai_epi16(y, 8));
    return (octets)_mm512_add_epi32((__m512i)sums, _mm512_add_epi32(_mm512_madd_epi16(even_x, even_y), odd));
}

/* VNNI. The intrinsic would need a compiler flag that lets the extension into every other function too. */
INLINE octets o_mixed_dot(octets sums, octets a, octets b) {
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
}
