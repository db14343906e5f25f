package dev.himada.backend;

/** What a variant must pass on this machine before it gets a call. */
public enum Verification {
    /** Nothing. Plain Java computes the same everywhere, and the first variant of a user's family is its reference. */
    NONE,

    /** A few stored answers, on each kind of storage. Himada's tests have held these kernels to the reference. */
    KNOWN_ANSWER,

    /** The reference, on each kind of storage. This is for code that a BLAS or a GPU's driver supplies or compiles. */
    REFERENCE,

    /** The reference, on each kind of storage and again at the limits of each bucket. This is for a user's code. */
    EVERY_BUCKET
}
