package dev.himada.spi.leaf;

import dev.himada.spi.Memory;

/** Converts signed bytes to the leaves' element type, exactly. */
@FunctionalInterface
public interface Widening {
    /** Writes {@code n} elements to the start of {@code out}, which is an array. The bytes may be on or off the heap. */
    void widen(Memory bytes, long offset, Memory out, int n);
}
