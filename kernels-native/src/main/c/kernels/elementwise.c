/* The operations of dev.himada.spi.kernel.Elementwise whose bits IEEE 754 fixes. */
#include "map.h"

EXPORT void KERNEL(clamp)(UNARY) {
    if ((p == 0 && !is_negative((real)p)) || (q == 0 && is_negative((real)q))) {
        MAP_UNARY(CLAMP_AT_ZERO);
    } else {
        MAP_UNARY(CLAMP);
    }
}

EXPORT void KERNEL(add)(BINARY) { MAP_BINARY(ADD); }
EXPORT void KERNEL(subtract)(BINARY) { MAP_BINARY(SUBTRACT); }
EXPORT void KERNEL(multiply)(BINARY) { MAP_BINARY(MULTIPLY); }
EXPORT void KERNEL(divide)(BINARY) { MAP_BINARY(DIVIDE); }
EXPORT void KERNEL(axpy)(BINARY) { MAP_BINARY(AXPY); }

EXPORT void KERNEL(relu)(UNARY) { MAP_UNARY(RELU); }
EXPORT void KERNEL(abs)(UNARY) { MAP_UNARY(ABS); }
EXPORT void KERNEL(negate)(UNARY) { MAP_UNARY(NEGATE); }
EXPORT void KERNEL(sqrt)(UNARY) { MAP_UNARY(SQRT); }
EXPORT void KERNEL(shift)(UNARY) { MAP_UNARY(SHIFT); }
EXPORT void KERNEL(scale)(UNARY) { MAP_UNARY(SCALE); }
