/* The primitives of encoded.h for AVX2 and AVX-512. */
#pragma once

#define HAS_ENCODED 1

#ifdef __AVX512F__
#define INT_OP(name) _mm512_##name
typedef __m512i whole_register;
#define BYTE_ROWS 6
#define EXTENDED(name) name##_vnni
/* The assemblers that come with older compilers do not know these instructions. */
#define HAS_AMX (__GNUC__ >= 11 || __clang_major__ >= 12)

INLINE __m256i load_half_register(const int8_t *p) { return _mm256_loadu_si256((const void *)p); }
INLINE __m128i load_quarter_register(const int8_t *p) { return _mm_loadu_si128((const void *)p); }
INLINE vec v_set_f16(const int8_t *p) { return _mm512_cvtph_ps(_mm256_set1_epi16((short)*(const loose_half *)p)); }
INLINE void i_store_bytes(int8_t *p, ints v) { _mm_storeu_si128((void *)p, _mm512_cvtepi32_epi8((__m512i)v)); }
INLINE __m256i fold_to_256(ints v) {
    return _mm256_add_epi32(_mm512_castsi512_si256((__m512i)v), _mm512_extracti64x4_epi64((__m512i)v, 1));
}
INLINE ints order_packed(__m512i v) {
    return (ints)_mm512_permutexvar_epi32(_mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), v);
}
INLINE vec v_less_nearest(vec x, ints *nearest) { return *nearest = (ints)_mm512_cvtps_epi32(x), _mm512_reduce_ps(x, 8); }
INLINE __m512i with_signs_of(__m512i a, __m512i w) { return _mm512_mask_sub_epi8(a, _mm512_movepi8_mask(w), _mm512_setzero_si512(), a); }

/* With casts around o_mixed_dot, GCC keeps every sum in both types, and runs out of registers. */
INLINE ints mixed_dot(ints sums, ints w, ints a) {
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(w), "v"(a));
    return sums;
}

INLINE ints i_count_bits(ints v) {
    __asm__("vpopcntd %0, %0" : "+v"(v));
    return v;
}

/* Adds the products of two neighbouring bf16 numbers to each lane. */
INLINE vec v_bf16_dot(vec sums, ints a, ints b) {
    __asm__("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
}
#else
#define INT_OP(name) _mm256_##name
typedef __m256i whole_register;
/* 8 sums, 2 vectors of weights, 2 constants, a broadcast and 2 products take 15 registers. */
#define BYTE_ROWS 4
#define HAS_AMX 0

INLINE __m128i load_half_register(const int8_t *p) { return _mm_loadu_si128((const void *)p); }
INLINE __m128i load_quarter_register(const int8_t *p) { return _mm_loadl_epi64((const void *)p); }
INLINE vec v_set_f16(const int8_t *p) { return _mm256_cvtph_ps(_mm_set1_epi16((short)*(const loose_half *)p)); }
INLINE void i_store_bytes(int8_t *p, ints v) {
    __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)v), _mm256_extracti128_si256((__m256i)v, 1));
    _mm_storel_epi64((void *)p, _mm_packs_epi16(shorts, shorts));
}
INLINE __m256i fold_to_256(ints v) { return (__m256i)v; }
INLINE ints order_packed(__m256i v) { return (ints)_mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)); }
INLINE vec v_less_nearest(vec x, ints *nearest) {
    return *nearest = (ints)_mm256_cvtps_epi32(x), x - _mm256_cvtepi32_ps((__m256i)*nearest);
}
INLINE __m256i with_signs_of(__m256i a, __m256i w) { return _mm256_sign_epi8(a, w); }
#endif

#define HAS_BF16_DOT HAS_AMX
#define HAS_BIT_COUNT HAS_MIXED_DOT
/* VNNI takes one operand as unsigned. */
#define BYTE_BIAS(extended) ((extended) ? 128 : 0)
#define PAIRED_BIAS 128

INLINE vec v_load_f16(const int8_t *p) { return INT_OP(cvtph_ps)(load_half_register(p)); }
INLINE vec v_load_bf16(const int8_t *p) { return (vec)((words)INT_OP(cvtepu16_epi32)(load_half_register(p)) << 16); }
INLINE ints i_load_unsigned(const int8_t *p) { return (ints)INT_OP(cvtepu8_epi32)(load_quarter_register(p)); }

/* Packing works within each 128 bits, which leaves the words out of order. */
INLINE ints i_pack_bytes(const ints v[4]) {
    return order_packed(INT_OP(packs_epi16)(INT_OP(packs_epi32)((whole_register)v[0], (whole_register)v[1]),
                                            INT_OP(packs_epi32)((whole_register)v[2], (whole_register)v[3])));
}

INLINE four_ints i_fold_four(const ints v[4]) {
    __m256i sums =
        _mm256_hadd_epi32(_mm256_hadd_epi32(fold_to_256(v[0]), fold_to_256(v[1])), _mm256_hadd_epi32(fold_to_256(v[2]), fold_to_256(v[3])));
    return (four_ints)_mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
}

INLINE ints add_pairs(whole_register shorts) { return (ints)INT_OP(madd_epi16)(shorts, INT_OP(set1_epi16)(1)); }

/* The multiply-add of bytes saturates at 16 bits. With the sign of w moved to a, a pair is at most 2 * 128 * 127. */
INLINE ints i_byte_dot(bool extended __attribute__((unused)), ints sums, ints w, ints a) {
#ifdef EXTENDED
    if (extended) {
        return mixed_dot(sums, w ^ (int32_t)0x80808080, a);
    }
#endif
    whole_register signs = (whole_register)w;
    return sums + add_pairs(INT_OP(maddubs_epi16)(INT_OP(abs_epi8)(signs), with_signs_of((whole_register)a, signs)));
}

/* A pair is at most 255 * 128, so no signs need to move. On AMD, that would take a third of the time. */
INLINE ints i_paired_dot(bool extended, ints sums, ints w, ints a) {
    return extended ? i_byte_dot(true, sums, w, a)
                    : sums + add_pairs(INT_OP(maddubs_epi16)((whole_register)(w ^ (int32_t)0x80808080), (whole_register)a));
}

/* Eight pairs of at most 2 * 15 * 127 fit 16 bits. */
INLINE ints i_nibble_dot(bool extended __attribute__((unused)), ints sums, ints w, ints a) {
#ifdef EXTENDED
    if (extended) {
        return mixed_dot(sums, w, a);
    }
#endif
    return (ints)INT_OP(add_epi16)((whole_register)sums, INT_OP(maddubs_epi16)((whole_register)w, (whole_register)a));
}

INLINE ints i_nibble_sums(bool extended, ints sums) { return extended ? sums : add_pairs((whole_register)sums); }
