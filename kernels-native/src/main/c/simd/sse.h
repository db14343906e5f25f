/* SSE2, which every x86-64 processor has. simd.h describes the primitives. */
#pragma once

#include <emmintrin.h>

typedef real vec __attribute__((vector_size(16)));
typedef vec mask;
typedef int8_t octets __attribute__((vector_size(16)));
#define OP(name) BY_TYPE(_mm_##name##_ps, _mm_##name##_pd)

#define TILE_ROWS SSE_MR
#define TILE_VECTORS SSE_NR_VECTORS
/* Two additions a cycle, with a latency of up to 4. */
#define SUM_VECTORS 8
/* 8 sums, 4 norms, 2 queries and a row take 15 registers. */
#define SCORE_QUERIES 2
#define VECTOR_REGISTER "x"
#define HAS_FMA 0
#define HAS_SCALE 0
#define HAS_MIXED_DOT 0
#define HAS_PART_OCTETS 0
#define HAS_HEAD_LOAD 0

INLINE mask mask_first(int64_t n) { return (mask)_mm_cmpgt_epi32(_mm_set1_epi32((int)n * (BITS / 32)), _mm_setr_epi32(0, 1, 2, 3)); }
INLINE mask mask_or(mask a, mask b) { return OP(or)(a, b); }
INLINE unsigned mask_bits(mask m) { return (unsigned)OP(movemask)(m); }

INLINE vec v_set(real x) { return OP(set1)(x); }
INLINE vec v_load(const cell *p) { return OP(loadu)((const void *)p); }
INLINE void v_store(cell *p, vec v) { OP(storeu)((void *)p, v); }

INLINE vec v_load_part(const cell *p, int64_t n) {
    if (n == WIDTH) {
        return v_load(p);
    }
#if BITS == 32
    if (n > 1) {
        vec pair = (vec)_mm_loadl_epi64((const void *)p);
        return n == 2 ? pair : (vec)_mm_movelh_ps(pair, _mm_set_ss(p[2]));
    }
#endif
    return (vec){p[0]};
}

INLINE void v_store_part(cell *p, int64_t n, vec v) {
    if (n == WIDTH) {
        v_store(p, v);
        return;
    }
#if BITS == 32
    if (n > 1) {
        _mm_storel_epi64((void *)p, (__m128i)v);
        if (n == 3) {
            p[2] = v[2];
        }
        return;
    }
#endif
    p[0] = v[0];
}

INLINE vec v_sqrt(vec v) { return OP(sqrt)(v); }
INLINE vec v_greater(vec a, vec b) { return OP(max)(a, b); }
INLINE vec v_lesser(vec a, vec b) { return OP(min)(a, b); }

INLINE mask v_below(vec a, vec b) { return OP(cmplt)(a, b); }
INLINE mask v_equal(vec a, vec b) { return OP(cmpeq)(a, b); }
INLINE mask v_unordered(vec a, vec b) { return OP(cmpunord)(a, b); }
INLINE vec v_keep_where(mask m, vec v) { return OP(and)(m, v); }
INLINE vec v_zero_where(mask m, vec v) { return OP(andnot)(m, v); }
INLINE vec v_select(mask m, vec yes, vec no) { return OP(or)(OP(and)(m, yes), v_zero_where(m, no)); }

INLINE vec v_swap(vec v, int bytes) {
    return (vec)(bytes == 8 ? _mm_shuffle_epi32((__m128i)v, 0x4E) : _mm_shuffle_epi32((__m128i)v, 0xB1));
}

INLINE void v_zip(vec a, vec b, vec *low, vec *high) {
    *low = OP(unpacklo)(a, b);
    *high = OP(unpackhi)(a, b);
}

/* Repeating a byte four times puts it at the top of its lane, from where a shift extends its sign. */
INLINE vec v_widen_part(const int8_t *p, int64_t n) {
    __m128i bytes = _mm_cvtsi32_si128((int)load_few_bytes(p, n));
    bytes = _mm_unpacklo_epi8(bytes, bytes);
    return OP(cvtepi32)(_mm_srai_epi32(_mm_unpacklo_epi16(bytes, bytes), 24));
}
INLINE vec v_widen(const int8_t *p) { return v_widen_part(p, WIDTH); }

INLINE uint64_t o_matches(octets a, octets b) { return (uint32_t)_mm_movemask_epi8((__m128i)(a == b)); }
INLINE octets o_least(octets a, octets b) { return (octets)_mm_min_epu8((__m128i)a, (__m128i)b); }

/* Shifts widen the even and the odd bytes where they lie, which spares the shuffle unit. */
INLINE octets o_dot(octets sums, octets a, octets b) {
    __m128i x = (__m128i)a, y = (__m128i)b;
    __m128i even_x = _mm_srai_epi16(_mm_slli_epi16(x, 8), 8);
    __m128i even_y = _mm_srai_epi16(_mm_slli_epi16(y, 8), 8);
    __m128i odd = _mm_madd_epi16(_mm_srai_epi16(x, 8), _mm_srai_epi16(y, 8));
    return (octets)_mm_add_epi32((__m128i)sums, _mm_add_epi32(_mm_madd_epi16(even_x, even_y), odd));
}
