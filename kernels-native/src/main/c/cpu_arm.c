/* What this AArch64 processor can run. */
#include <stdint.h>

#include "export.h"

#define BRAND_BYTES 48

/* The calling convention passes floats in NEON registers, so no JVM runs without them. */
EXPORT int32_t himada_runs_neon(void) { return 1; }

#ifdef __linux__
static int64_t system_call(int64_t number, int64_t first, const void *second, int64_t third) {
    register int64_t x8 __asm__("x8") = number, x0 __asm__("x0") = first, x2 __asm__("x2") = third;
    register const void *x1 __asm__("x1") = second;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
}

/* This library links no C library, so it reads the hardware capabilities from where getauxval would find them. */
EXPORT int32_t himada_runs_dotprod(void) {
    enum { OPENAT = 56, CLOSE = 57, READ = 63, CLOSE_ON_EXEC = 0x80000, HWCAP = 16, DOT_PRODUCT_BIT = 20 };
    int64_t file = system_call(OPENAT, 0, "/proc/self/auxv", CLOSE_ON_EXEC);
    if (file < 0) {
        return 0;
    }
    uint64_t entry[2] = {0, 0};
    while (entry[0] != HWCAP && system_call(READ, file, entry, sizeof entry) == sizeof entry) {
    }
    system_call(CLOSE, file, 0, 0);
    return entry[0] == HWCAP && (entry[1] >> DOT_PRODUCT_BIT & 1);
}
#else
/* Every Apple processor that runs macOS has it. */
EXPORT int32_t himada_runs_dotprod(void) { return 1; }
#endif

/* Only the operating system may read the registers that describe the caches, and 0 stands for unknown. */
EXPORT int32_t himada_cache_bytes(uint32_t level) {
    (void)level;
    return 0;
}

/* The processor has no brand string, so this gives a byte of the architecture's name, padded with zeros. */
EXPORT int32_t himada_brand(uint32_t index) {
    static const char name[BRAND_BYTES] = "AArch64";
    return name[index];
}
