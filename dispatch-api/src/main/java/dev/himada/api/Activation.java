package dev.himada.api;

/** A function applied to each element of a matrix product as it is stored. */
public enum Activation {
    /** The identity. */
    NONE,
    /** {@code Math.max(x, 0)}. */
    RELU,
    /** x·Φ(x), where Φ is the normal distribution function. This is the erf form, not the tanh approximation. */
    GELU,
    /** x·sigmoid(x). */
    SILU
}
