// Builds: f32, f64
/* The light elementwise operations again, for operands far beyond the caches. */
#include "map.h"

#if HAS_STREAM
#define STREAMING_KERNEL(name, operation, define) define(KERNEL(name##_streaming), operation, STREAMING)
LIGHT_MAPS(STREAMING_KERNEL)
#endif
