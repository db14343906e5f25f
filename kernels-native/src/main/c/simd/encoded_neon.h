/* The primitives of encoded.h for NEON. */
#pragma once

#define HAS_ENCODED 1
#define BYTE_ROWS 6
#define BYTE_BIAS(extended) 0
#define PAIRED_BIAS 0
#define EXTENDED(name) name##_dotprod
#define HAS_BIT_COUNT 0
#define HAS_BF16_DOT 0
#define HAS_AMX 0

INLINE uint16x4_t load_four_halves(const int8_t *p) { return vcreate_u16(*(const loose_pair *)p); }
INLINE vec v_load_f16(const int8_t *p) { return vcvt_f32_f16((float16x4_t)load_four_halves(p)); }
INLINE vec v_set_f16(const int8_t *p) { return vcvt_f32_f16((float16x4_t)vdup_n_u16(*(const loose_half *)p)); }
INLINE vec v_load_bf16(const int8_t *p) { return (vec)vshll_n_u16(load_four_halves(p), 16); }
INLINE ints i_load_unsigned(const int8_t *p) {
    return (ints)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8((uint32_t)*(const loose_int *)p))));
}
INLINE void i_store_bytes(int8_t *p, ints v) {
    int16x4_t shorts = vmovn_s32((int32x4_t)v);
    *(loose_int *)p = ((int32x2_t)vmovn_s16(vcombine_s16(shorts, shorts)))[0];
}
INLINE ints i_pack_bytes(const ints v[4]) {
    return (ints)vuzp1q_s8((int8x16_t)vuzp1q_s16((int16x8_t)v[0], (int16x8_t)v[1]),
                           (int8x16_t)vuzp1q_s16((int16x8_t)v[2], (int16x8_t)v[3]));
}
INLINE vec v_less_nearest(vec x, ints *nearest) { return *nearest = (ints)vcvtnq_s32_f32(x), x - vrndnq_f32(x); }
INLINE four_ints i_fold_four(const ints v[4]) {
    return (four_ints)vpaddq_s32(vpaddq_s32((int32x4_t)v[0], (int32x4_t)v[1]), vpaddq_s32((int32x4_t)v[2], (int32x4_t)v[3]));
}

INLINE ints i_byte_dot(bool extended, ints sums, ints w, ints a) {
    if (extended) {
        __asm__(".arch armv8.2-a+dotprod\n\tsdot %0.4s, %1.16b, %2.16b" : "+w"(sums) : "w"(w), "w"(a));
        return sums;
    }
    return (ints)o_dot((octets)sums, (octets)w, (octets)a);
}

INLINE ints i_paired_dot(bool extended, ints sums, ints w, ints a) { return i_byte_dot(extended, sums, w, a); }
INLINE ints i_nibble_dot(bool extended, ints sums, ints w, ints a) { return i_byte_dot(extended, sums, w, a); }
INLINE ints i_nibble_sums(bool extended __attribute__((unused)), ints sums) { return sums; }
