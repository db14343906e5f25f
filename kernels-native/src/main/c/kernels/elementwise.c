/* The operations of dev.himada.spi.kernel.Elementwise whose bits IEEE 754 fixes. */
#define LIGHT(name) KERNEL(name)
#include "light.h"

EXPORT void KERNEL(divide)(BINARY) { MAP_BINARY(DIVIDE); }
EXPORT void KERNEL(sqrt)(UNARY) { MAP_UNARY(SQRT); }
