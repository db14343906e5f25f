package dev.himada.kernels.vector;

/** The functions that are built on the exponential. */
enum Curve {
    EXP,
    EXP_SHIFTED,
    SIGMOID,
    TANH,
    GELU,
    SILU
}
