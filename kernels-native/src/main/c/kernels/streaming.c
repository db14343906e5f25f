/* The light elementwise operations again, for operands far beyond the caches. */
#include "../simd/simd.h"

#if HAS_STREAM
#define STREAMING true
#define LIGHT(name) KERNEL(name##_streaming)
#include "light.h"
#endif
