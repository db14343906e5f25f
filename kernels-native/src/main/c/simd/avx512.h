/* AVX-512 F, VL, DQ and BW. simd.h describes the primitives. */
#pragma once

#include <immintrin.h>

typedef real vec __attribute__((vector_size(64)));
typedef BY_TYPE(__mmask16, __mmask8) mask;
#define OP(name) BY_TYPE(_mm512_##name##_ps, _mm512_##name##_pd)
#define COMPARE BY_TYPE(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)

/* 24 sums, 4 vectors of b and a broadcast of a take 29 of the 32 registers. */
#define TILE_ROWS 6
#define TILE_VECTORS 4
/* Two loads a cycle feed one multiply-add, whose latency is 4. */
#define SUM_VECTORS 4
#define VECTOR_REGISTER "v"
#define HAS_FMA 1
#define HAS_HEAD_LOAD 1

INLINE mask mask_first(int64_t n) { return (mask)((1u << n) - 1); }
INLINE mask mask_or(mask a, mask b) { return BY_TYPE(_kor_mask16, _kor_mask8)(a, b); }
INLINE unsigned mask_bits(mask m) { return m; }

INLINE vec v_set(real x) { return OP(set1)(x); }
INLINE vec v_load(const cell *p) { return OP(loadu)(p); }
INLINE void v_store(cell *p, vec v) { OP(storeu)(p, v); }
INLINE vec v_load_part(const cell *p, int64_t n) { return OP(maskz_loadu)(mask_first(n), p); }
INLINE void v_store_part(cell *p, int64_t n, vec v) { OP(mask_storeu)(p, mask_first(n), v); }
INLINE vec v_load_head(const cell *p, int64_t n) { return OP(maskz_loadu)((mask)(~0u << (WIDTH - n)), p + n - WIDTH); }

INLINE vec v_fused(vec a, vec b, vec c) { return OP(fmadd)(a, b, c); }
INLINE vec v_greater(vec a, vec b) { return OP(max)(a, b); }
INLINE vec v_lesser(vec a, vec b) { return OP(min)(a, b); }

INLINE mask v_below(vec a, vec b) { return COMPARE(a, b, _CMP_LT_OQ); }
INLINE mask v_equal(vec a, vec b) { return COMPARE(a, b, _CMP_EQ_OQ); }
INLINE mask v_unordered(vec a, vec b) { return COMPARE(a, b, _CMP_UNORD_Q); }
INLINE vec v_select(mask m, vec yes, vec no) { return OP(mask_mov)(no, m, yes); }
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
