/*
 * What the kernels on narrow encodings need besides simd.h. They are built for f32 alone. A set that has them defines:
 *
 *   v_load_f16, v_load_bf16    WIDTH 16-bit floats; v_set_f16 puts one in every lane
 *   i_load_unsigned            WIDTH unsigned bytes, one in each lane
 *   i_store_bytes              stores each lane, which fits a signed byte, as one
 *   i_pack_bytes               the lanes of four vectors, which each fit a signed byte, as one vector of bytes
 *   v_less_nearest             gives the nearest integers, and returns what they leave
 *   i_fold_four                the totals of four vectors
 *   i_byte_dot                 adds the products of four neighbouring bytes to each lane. w is any signed byte, but a
 *                              must not be -128. Each w counts as w + BYTE_BIAS(extended)
 *   i_paired_dot               the same where no two neighbours in a add up to more than 128. A w counts as w + PAIRED_BIAS
 *   i_nibble_dot               the same for a w from 0 to 15, without a bias. Its sums take at most eight steps, and
 *                              mean nothing until they have passed through i_nibble_sums
 *   BYTE_ROWS                  the rows of a register tile of bytes
 *   EXTENDED(name)             if the set has an extension for sums of bytes, the name of a kernel that needs it
 *   HAS_BIT_COUNT, i_count_bits, HAS_BF16_DOT, v_bf16_dot, HAS_AMX    more extensions
 *
 * An extension is used only in a kernel that is named after it, which is called only after its probe.
 */
#pragma once

#include "simd.h"

typedef int32_t ints __attribute__((vector_size(sizeof(vec))));
typedef int32_t four_ints __attribute__((vector_size(16)));
typedef int32_t loose_ints __attribute__((vector_size(sizeof(vec)), aligned(1), may_alias));
typedef int32_t loose_int __attribute__((aligned(1), may_alias));
typedef uint16_t loose_half __attribute__((aligned(1), may_alias));

#define VECTOR_BYTES ((int64_t)sizeof(vec))

#if defined(__AVX2__)
#include "encoded_x86.h"
#elif defined(__aarch64__)
#include "encoded_neon.h"
#else
#define HAS_ENCODED 0
#endif

INLINE ints i_set(int32_t x) { return (ints){0} + x; }
INLINE ints i_load(const int8_t *p) { return *(const loose_ints *)p; }
INLINE vec v_from_ints(ints v) { return __builtin_convertvector(v, vec); }
INLINE ints i_low_nibbles(ints v) { return v & 0x0F0F0F0F; }
INLINE ints i_high_nibbles(ints v) { return i_low_nibbles(v >> 4); }
