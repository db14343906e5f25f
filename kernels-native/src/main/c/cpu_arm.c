/* What this AArch64 processor can run. */
#include <stdint.h>

#include "export.h"

#define BRAND_BYTES 48

/* The calling convention passes floats in NEON registers, so no JVM runs without them. */
EXPORT int32_t himada_runs_neon(void) { return 1; }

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
