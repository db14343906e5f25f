/* NEON, which every AArch64 processor has. simd.h describes the primitives. */
#pragma once

#include <arm_neon.h>

typedef BY_TYPE(float32x4_t, float64x2_t) vec;
typedef BY_TYPE(uint32x4_t, uint64x2_t) mask;
typedef int8_t octets __attribute__((vector_size(16)));
#define OP(name) BY_TYPE(name##_f32, name##_f64)

#define TILE_ROWS NEON_MR
#define TILE_VECTORS NEON_NR_VECTORS
/* Up to four multiply-adds a cycle, with a latency of 4, but loads feed only half of them. */
#define SUM_VECTORS 8
/* 16 sums, 4 norms, 4 queries and a row take 25 registers. */
#define SCORE_QUERIES 4
#define VECTOR_REGISTER "w"
#define HAS_FMA 1
#define HAS_SCALE 0
#define HAS_MIXED_DOT 0
#define HAS_PART_OCTETS 0
#define HAS_HEAD_LOAD 0

typedef real loose_vec __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t loose_pair __attribute__((aligned(1), may_alias));

INLINE mask mask_first(int64_t n) { return (mask)vcgtq_s32(vdupq_n_s32((int)n * (BITS / 32)), (int32x4_t){0, 1, 2, 3}); }
INLINE mask mask_or(mask a, mask b) { return a | b; }
INLINE unsigned mask_bits(mask m) { return (unsigned)BY_TYPE(vaddvq_u32(m & (mask){1, 2, 4, 8}), vaddvq_u64(m & (mask){1, 2})); }

INLINE vec v_set(real x) { return OP(vdupq_n)(x); }
INLINE vec v_load(const cell *p) { return (vec)*(const loose_vec *)p; }
INLINE void v_store(cell *p, vec v) { *(loose_vec *)p = (loose_vec)v; }

INLINE vec v_load_part(const cell *p, int64_t n) {
    if (n == WIDTH) {
        return v_load(p);
    }
#if BITS == 32
    if (n > 1) {
        vec pair = (vec)(uint64x2_t){*(const loose_pair *)p, 0};
        return n == 2 ? pair : vsetq_lane_f32(p[2], pair, 2);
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
        *(loose_pair *)p = ((uint64x2_t)v)[0];
        if (n == 3) {
            p[2] = v[2];
        }
        return;
    }
#endif
    p[0] = v[0];
}

INLINE vec v_fused(vec a, vec b, vec c) { return OP(vfmaq)(c, a, b); }
INLINE vec v_sqrt(vec v) { return OP(vsqrtq)(v); }

INLINE mask v_below(vec a, vec b) { return OP(vcltq)(a, b); }
INLINE mask v_equal(vec a, vec b) { return OP(vceqq)(a, b); }
INLINE mask v_unordered(vec a, vec b) { return ~(v_equal(a, a) & v_equal(b, b)); }
INLINE vec v_select(mask m, vec yes, vec no) { return OP(vbslq)(m, yes, no); }
INLINE vec v_keep_where(mask m, vec v) { return v_select(m, v, v_set(0)); }
INLINE vec v_zero_where(mask m, vec v) { return (vec)((mask)v & ~m); }

/* FMAX and FMIN order the zeros and pass on a NaN from either side, where these must give b. */
INLINE vec v_greater(vec a, vec b) { return v_select(v_below(b, a), a, b); }
INLINE vec v_lesser(vec a, vec b) { return v_select(v_below(a, b), a, b); }

INLINE vec v_swap(vec v, int bytes) {
    uint32x4_t x = (uint32x4_t)v;
    return (vec)(bytes == 8 ? vextq_u32(x, x, 2) : vrev64q_u32(x));
}

INLINE void v_zip(vec a, vec b, vec *low, vec *high) {
    *low = OP(vzip1q)(a, b);
    *high = OP(vzip2q)(a, b);
}

INLINE vec v_widen_part(const int8_t *p, int64_t n) {
    int32x4_t lanes = vmovl_s16(vget_low_s16(vmovl_s8(vcreate_s8(load_few_bytes(p, n)))));
    return BY_TYPE(vcvtq_f32_s32(lanes), vcvtq_f64_s64(vmovl_s32(vget_low_s32(lanes))));
}
INLINE vec v_widen(const int8_t *p) { return v_widen_part(p, WIDTH); }

/* Each lane keeps its own bit. Interleaving the halves lets one sum gather both bytes of the result. */
INLINE uint64_t o_matches(octets a, octets b) {
    uint8x16_t bits = (uint8x16_t)(a == b) & (uint8x16_t)vdupq_n_u64(0x8040201008040201);
    return vaddvq_u16((uint16x8_t)vzip1q_u8(bits, vextq_u8(bits, bits, 8)));
}
INLINE octets o_least(octets a, octets b) { return (octets)vminq_u8((uint8x16_t)a, (uint8x16_t)b); }

/* Two products of -128 overflow 16 bits, so pairs are widened as they are added. */
INLINE octets o_dot(octets sums, octets a, octets b) {
    int8x16_t x = (int8x16_t)a, y = (int8x16_t)b;
    int32x4_t low = vpaddlq_s16(vmull_s8(vget_low_s8(x), vget_low_s8(y)));
    int32x4_t high = vpaddlq_s16(vmull_high_s8(x, y));
    return (octets)((uint32x4_t)sums + (uint32x4_t)vpaddq_s32(low, high));
}
