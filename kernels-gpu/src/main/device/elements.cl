/* The types in which the elements of a matrix may be stored. GpuKernels.Rows gives these numbers. */
enum { STORED_REAL, STORED_BYTE, STORED_F16, STORED_BF16 };

typedef unsigned short half_bits;

FUNCTION real load_element(int stored, GLOBAL const void *matrix, wide at) {
    if (stored == STORED_REAL) {
        return ((GLOBAL const real *)matrix)[at];
    } else if (stored == STORED_BYTE) {
        return ((GLOBAL const signed char *)matrix)[at];
    } else if (stored == STORED_BF16) {
        return as_float((unsigned int)((GLOBAL const half_bits *)matrix)[at] << 16);
    }
#ifdef __CUDACC__
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(((const half_bits *)matrix)[at]));
    return x;
#else
    return vload_half(at, (GLOBAL const half *)matrix);
#endif
}

/* Returns the bits of the nearest bf16 to a number that is not NaN, in the upper half of a word. */
FUNCTION unsigned int nearest_bf16(float x) { return (as_uint(x) + 0x7FFF + (as_uint(x) >> 16 & 1)) & 0xFFFF0000; }

FUNCTION void store_half(int stored, GLOBAL half_bits *halves, wide at, float x) {
    if (stored == STORED_BF16) {
        halves[at] = (half_bits)((x != x ? as_uint(x) | 0x400000 : nearest_bf16(x)) >> 16);
    } else {
#ifdef __CUDACC__
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(halves[at]) : "f"(x));
#else
        vstore_half_rte(x, at, (GLOBAL half *)halves);
#endif
    }
}
