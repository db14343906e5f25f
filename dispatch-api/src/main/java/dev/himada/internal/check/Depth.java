package dev.himada.internal.check;

/** How much checking is affordable. */
public enum Depth {
    /** Tails and special values, before the engine first routes to code that is not its own. */
    QUICK,
    /** Every length to 130 and every block edge, for tests and self-tests. */
    FULL
}
