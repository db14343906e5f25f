/*
 * All that a kernel knows of the machine. The build defines SET (sse, avx2, ...), TYPE (f32, f64 or i8) and BITS.
 *
 * The header of an instruction set defines the types `vec` (which has + - * / and [lane]), `mask` and `octets` (a
 * register of signed bytes), and:
 *
 *   TILE_ROWS, TILE_VECTORS    the register tile of a matrix product
 *   SUM_VECTORS                the accumulators of a sum: a power of two, at least 4
 *   SCORE_QUERIES              the queries that are scored against four rows at once: 2 or 4
 *   VECTOR_REGISTER            the constraint for a vector in inline assembly
 *   HAS_FMA, v_fused           a * b + c with one rounding
 *   HAS_HEAD_LOAD, v_load_head n elements into the last n lanes, and zeros before them
 *   HAS_SCALE, v_scale         a * 2^n with one rounding; v_to_integer_where rounds the masked lanes to integer bits;
 *                              v_fix_up replaces a result by what a table has for the class of x, as vfixupimm does
 *   HAS_JOIN, v_join            WIDTH lanes of two vectors laid end to end, after skipping some
 *   HAS_STREAM, v_stream       an aligned store that bypasses the caches; end_stream makes such stores visible
 *   HAS_SPLIT, v_store_split   stores the masked lanes from one place up and the others from another down, may overwrite a
 *                              vector at each, and counts the first. Such a set also loads parts of no lanes
 *   v_set, v_load, v_store     at any alignment
 *   v_load_part, v_store_part  the first n lanes, 1 <= n <= WIDTH; the others load as zero and touch no memory
 *   v_greater, v_lesser        a > b ? a : b and a < b ? a : b, so a NaN or a tie gives b
 *   v_swap                     exchanges neighbouring groups of a constant number of bytes
 *   v_zip                      interleaves two vectors
 *   v_widen, v_widen_part      like v_load and v_load_part, from signed bytes
 *   o_matches                  one bit for each lane of octets, set where the two are equal
 *   o_least                    the lesser bytes, taken as unsigned
 *   o_dot                      adds the products of four neighbouring bytes to each 32-bit lane
 *   HAS_MIXED_DOT, o_mixed_dot the same with unsigned bytes in a, by an extension that the caller has probed for
 *   HAS_PART_OCTETS, o_load_part
 *   v_sqrt, v_below, v_equal, v_unordered, mask_first, mask_or, mask_bits, v_select, v_keep_where, v_zero_where
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "../export.h"

/* An exact build gives the same bits on every instruction set: no fused multiply-add, and 256 bytes of sum lanes. */
#ifndef EXACT
#define EXACT 0
#endif

#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))
#define QUOTE(text) #text

/* Loops over registers must unroll fully, or their arrays live on the stack. */
#if defined(__SANITIZE_ADDRESS__)
#define UNROLL
#elif defined(__clang__)
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 32")
#endif

/* KERNEL(dot) is himada_dot_avx2_f32 or himada_dot_exact_avx2_f32, for example. */
#if EXACT
#define JOIN(name, set, type) himada_##name##_exact_##set##_##type
#else
#define JOIN(name, set, type) himada_##name##_##set##_##type
#endif
#define SYMBOL(name, set, type) JOIN(name, set, type)
#define KERNEL(name) SYMBOL(name, SET, TYPE)

#if BITS == 32
typedef float real;
typedef uint32_t word;
#define BY_TYPE(f32, f64) f32
#else
typedef double real;
typedef uint64_t word;
#define BY_TYPE(f32, f64) f64
#endif

/* An element of an operand, which may start at any byte. */
typedef real cell __attribute__((aligned(1)));

/* Generated from signatures.txt: the type of each kind of kernel, and the constants that Java shares. */
#include "signatures.h"

#define WIDTH ((int64_t)(sizeof(vec) / sizeof(real)))
#define INFINITE ((real)__builtin_inf())

/* Returns n <= 8 bytes in the low end of a little-endian word, and touches no others. */
INLINE uint64_t load_few_bytes(const int8_t *p, int64_t n) {
    typedef uint32_t four __attribute__((aligned(1), may_alias));
    if (n >= 4) {
        return *(const four *)p | (uint64_t)*(const four *)(p + n - 4) << 8 * (n - 4);
    }
    const uint8_t *u = (const uint8_t *)p;
    return u[0] | (uint64_t)u[n / 2] << 8 * (n / 2) | (uint64_t)u[n - 1] << 8 * (n - 1);
}

#define HEADER(set) QUOTE(set.h)
#include HEADER(SET)

#ifndef HAS_STREAM
#define HAS_STREAM 0
#endif
#ifndef HAS_SPLIT
#define HAS_SPLIT 0
#endif
#ifndef HAS_JOIN
#define HAS_JOIN 0
#endif

typedef word words __attribute__((vector_size(sizeof(vec))));

/* Asks for the line that lies some bytes ahead. It may lie outside the operand. */
INLINE void prefetch_at(const cell *p, uintptr_t ahead) { __builtin_prefetch((const void *)((uintptr_t)p + ahead)); }

/* Asks for the line that a long scan will reach in about one latency of memory. */
INLINE void prefetch_ahead(const cell *p) { prefetch_at(p, 4096); }

/* A core reads memory a third faster from this many places at once than from one, since it prefetches for each. */
#define STREAMS 4

/* Prefetches for one of those. Where a line is two vectors, the processors measured do better by themselves. */
INLINE void prefetch_stream(const cell *p) {
    if (sizeof(vec) == 64) {
        prefetch_at(p, 4096 / STREAMS);
    }
}

INLINE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
INLINE int64_t round_up(int64_t n, int64_t multiple) { return (n + multiple - 1) / multiple * multiple; }

/* Returns how many elements lie before the next vector boundary. */
INLINE int64_t before_boundary(const cell *p) { return (int64_t)(-(uintptr_t)p % sizeof(vec) / sizeof(real)); }

INLINE vec v_multiply_add(vec a, vec b, vec c) {
#if HAS_FMA && !EXACT
    return v_fused(a, b, c);
#else
    return a * b + c;
#endif
}

/*
 * A sum of squares starts from this. It has the ulp of a subnormal number, so no precision
 * is lost, and no multiply-add then has a subnormal result, which takes an Intel processor over a hundred cycles.
 */
#define SQUARES_START (HAS_FMA && !EXACT ? BY_TYPE(0x1p-126f, 0x1p-1022) : 0)

/* Keeps the compiler from repeating the load in each instruction that uses it, in loops that loads bound. */
INLINE vec v_load_once(const cell *p) {
    vec v = v_load(p);
    __asm__("" : "+" VECTOR_REGISTER(v));
    return v;
}

INLINE vec v_load_padded(const cell *p, int64_t n, vec padding) { return v_select(mask_first(n), v_load_part(p, n), padding); }

INLINE vec v_abs(vec v) { return (vec)((words)v & ~(words)v_set((real)-0.0)); }

/* Returns the greater of a's magnitude and b, which is not negative. It may pass over a NaN. */
INLINE vec v_greater_magnitude(vec a, vec b) {
#ifdef __AVX512F__
    return OP(range)(a, b, 0xB);
#else
    return v_greater(v_abs(a), b);
#endif
}

INLINE vec v_extreme(bool greatest, vec a, vec b) { return greatest ? v_greater(a, b) : v_lesser(a, b); }

/*
 * Gives the total of vector i in lane i, for a power of two up to WIDTH of them, and overwrites them. Each is summed by
 * adding lane j + half to lane j until one is left, but they share the shuffles and the additions.
 */
INLINE vec v_fold_sums(vec *v, int count) {
    UNROLL for (int round = 1; round <= __builtin_ctz(count); round++) {
        UNROLL for (int i = 0; i < count >> round; i++) {
            vec low, high;
            v_zip(v[i], v[i + (count >> round)], &low, &high);
            v[i] = low + high;
        }
    }
    vec sums = v[0];
    UNROLL for (int shift = 5; shift >= 2; shift--) {
        if (1u << shift < sizeof(vec) && 1u << shift >= count * sizeof(real)) {
            sums += v_swap(sums, 1 << shift);
        }
    }
    return sums;
}

/* Gives the total in every lane. */
INLINE vec v_fold_sum(vec v) { return v_fold_sums(&v, 1); }

/* Gives the extreme in every lane, if none is NaN. The zeros tie. */
INLINE vec v_fold_extreme(bool greatest, vec v) {
    UNROLL for (int shift = 5; shift >= 2; shift--) {
        if (1u << shift < sizeof(vec) && 1u << shift >= sizeof(real)) {
            v = v_extreme(greatest, v, v_swap(v, 1 << shift));
        }
    }
    return v;
}
