package dev.himada.kernels.natives;

import dev.himada.spi.Memory;
import java.lang.foreign.MemorySegment;

/**
 * Turns the base of an operand into the argument of a downcall. Call these in the argument list itself: the JIT removes
 * the segment around an array only if it is made and used in one compiled method, and merges with no other.
 */
final class Segments {
    private Segments() {}

    static MemorySegment of(float[] base) {
        return MemorySegment.ofArray(base);
    }

    static MemorySegment of(double[] base) {
        return MemorySegment.ofArray(base);
    }

    static MemorySegment of(byte[] base) {
        return MemorySegment.ofArray(base);
    }

    static MemorySegment of(Memory base) {
        return base.segment;
    }
}
