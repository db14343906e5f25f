package dev.himada.spi.check;

/** How much checking is affordable. */
public enum Depth {
    /** A few milliseconds for each variant, before the engine first routes to it. */
    QUICK,
    /** Every length to 130 and every block edge, for tests and self-tests. */
    FULL
}
