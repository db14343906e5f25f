package dev.himada.api;

/** A function applied to each element of a matrix product as it is stored. */
public enum Activation {
    /** The identity. */
    NONE,
    /** {@code Math.max(x, 0)}. */
    RELU
}
