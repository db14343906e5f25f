// Builds: f32, f64
/* The elementwise operations whose bits IEEE 754 fixes. */
#include "map.h"

#define LIGHT_KERNEL(name, operation, define) define(KERNEL(name), operation, LIGHT)
LIGHT_MAPS(LIGHT_KERNEL)

#define HEAVY_KERNEL(name, operation, define) define(KERNEL(name), operation, HEAVY)
QUOTIENT_MAPS(HEAVY_KERNEL)
