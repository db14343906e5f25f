// Builds: f32, f64
/* The screen whose product is in the queries' own type. */
#define NARROW 0
#include "screen.h"

#define FORM ((struct form){WIDE, false, false})

REGISTER_TILE(wide_tile, vec, v_multiply_add(v_set(*query), row, sum))
REGISTER_PRODUCT(multiply, wide_tile, FORM)
SCREEN_KERNEL(screen, FORM, multiply)
