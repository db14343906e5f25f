/* What this x86-64 processor and its operating system can run. Compiled for the baseline, so it runs on any. */
#include <cpuid.h>
#include <stdbool.h>
#include <stdint.h>

#include "export.h"

/* The register state that the operating system must save: XMM and YMM, then the masks and both parts of ZMM. */
#define AVX_STATE 0x06u
#define AVX512_STATE 0xE6u
#define TILE_STATE 0x60000u

/* Older compilers' headers lack these bits of leaf 7. */
#define BF16_BIT (1u << 5)
#define AMX_BITS (1u << 22 | 1u << 24 | 1u << 25)

#define DATA_CACHE 1
#define UNIFIED_CACHE 3

struct registers {
    uint32_t a, b, c, d;
};

/* Gives zeros for a leaf that the processor lacks. */
static struct registers cpuid(uint32_t leaf, uint32_t subleaf) {
    struct registers r = {0, 0, 0, 0};
    __get_cpuid_count(leaf, subleaf, &r.a, &r.b, &r.c, &r.d);
    return r;
}

static bool all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

/* XGETBV faults unless OSXSAVE is set. */
static uint32_t saved_state(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

EXPORT int32_t himada_runs_sse(void) { return 1; }

EXPORT int32_t himada_runs_avx2(void) {
    return all(cpuid(1, 0).c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C) && all(saved_state(), AVX_STATE) && all(cpuid(7, 0).b, bit_AVX2);
}

EXPORT int32_t himada_runs_avx512(void) {
    return himada_runs_avx2() && all(saved_state(), AVX512_STATE)
           && all(cpuid(7, 0).b, bit_AVX512F | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW);
}

EXPORT int32_t himada_runs_vnni(void) { return himada_runs_avx512() && all(cpuid(7, 0).c, bit_AVX512VNNI); }

EXPORT int32_t himada_runs_vpopcntdq(void) { return himada_runs_avx512() && all(cpuid(7, 0).c, bit_AVX512VPOPCNTDQ); }

EXPORT int32_t himada_runs_bf16dot(void) { return himada_runs_avx512() && all(cpuid(7, 1).a, BF16_BIT); }

/*
 * Asks Linux to let this process use the tiles. It refuses if a thread's signal stack is too small for them, and once it has
 * agreed it refuses such stacks. That changes the process, so this is called only when a kernel on the tiles is about to be used.
 */
EXPORT int32_t himada_permit_amx(void) {
#ifdef __linux__
    enum { ARCH_PRCTL = 158, REQUEST_PERMISSION = 0x1023, TILE_DATA = 18 };
    int64_t result = ARCH_PRCTL;
    __asm__ volatile("syscall" : "+a"(result) : "D"((int64_t)REQUEST_PERMISSION), "S"((int64_t)TILE_DATA) : "rcx", "r11", "memory");
    return result == 0;
#else
    return 0;
#endif
}

EXPORT int32_t himada_runs_amx(void) {
    return himada_runs_vnni() && himada_runs_bf16dot() && all(cpuid(7, 0).d, AMX_BITS) && all(saved_state(), TILE_STATE);
}

/* Returns the size of the data cache at level 1 or 2, or 0 if the processor does not say. */
EXPORT int32_t himada_cache_bytes(uint32_t level) {
    /* Intel lists its caches in leaf 4, which is empty on AMD. */
    for (uint32_t i = 0; i < 8; i++) {
        struct registers r = cpuid(4, i);
        uint32_t type = r.a & 31;
        if ((r.a >> 5 & 7) == level && (type == DATA_CACHE || type == UNIFIED_CACHE)) {
            uint32_t ways = (r.b >> 22) + 1, partitions = (r.b >> 12 & 1023) + 1, line = (r.b & 4095) + 1;
            return (int32_t)(ways * partitions * line * (r.c + 1));
        }
    }
    return (int32_t)(level == 1 ? cpuid(0x80000005, 0).c >> 24 : cpuid(0x80000006, 0).c >> 16) * 1024;
}

/* Returns one of the 48 bytes of the brand string, which is padded with zeros. */
EXPORT int32_t himada_brand(uint32_t index) {
    struct registers r = cpuid(0x80000002 + index / 16, 0);
    uint32_t words[] = {r.a, r.b, r.c, r.d};
    return (int32_t)(words[index / 4 % 4] >> index % 4 * 8 & 255);
}
