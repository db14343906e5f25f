/* The operations of dev.himada.spi.kernel.Elementwise that rest on the exponential. */
#include "map.h"

EXPORT void KERNEL(exp)(UNARY) { MAP_UNARY(EXP); }
EXPORT void KERNEL(sigmoid)(UNARY) { MAP_UNARY(SIGMOID); }
EXPORT void KERNEL(tanh)(UNARY) { MAP_UNARY(TANH); }
EXPORT void KERNEL(exp_shifted)(UNARY) { MAP_UNARY(EXP_SHIFTED); }
