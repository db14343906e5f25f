// Builds: f32, f64, exact-if-fused, interleaved
/* The elementwise operations that are approximated by polynomials. */
#include "map.h"

#define HEAVY_KERNEL(name, operation, define) define(KERNEL(name), operation, HEAVY)
POLYNOMIAL_MAPS(HEAVY_KERNEL)
