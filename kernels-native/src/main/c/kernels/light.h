/* The elementwise operations whose speed memory alone sets. Define LIGHT, which names them, before including this. */
#include "map.h"

EXPORT void LIGHT(clamp)(UNARY) {
    if ((p == 0 && !is_negative((real)p)) || (q == 0 && is_negative((real)q))) {
        MAP_UNARY(CLAMP_AT_ZERO);
    } else {
        MAP_UNARY(CLAMP);
    }
}

EXPORT void LIGHT(add)(BINARY) { MAP_BINARY(ADD); }
EXPORT void LIGHT(subtract)(BINARY) { MAP_BINARY(SUBTRACT); }
EXPORT void LIGHT(multiply)(BINARY) { MAP_BINARY(MULTIPLY); }
EXPORT void LIGHT(axpy)(BINARY) { MAP_BINARY(AXPY); }

EXPORT void LIGHT(relu)(UNARY) { MAP_UNARY(RELU); }
EXPORT void LIGHT(abs)(UNARY) { MAP_UNARY(ABS); }
EXPORT void LIGHT(negate)(UNARY) { MAP_UNARY(NEGATE); }
EXPORT void LIGHT(shift)(UNARY) { MAP_UNARY(SHIFT); }
EXPORT void LIGHT(scale)(UNARY) { MAP_UNARY(SCALE); }
