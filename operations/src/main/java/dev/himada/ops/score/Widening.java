package dev.himada.ops.score;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.KernelOperation;

/** Converts signed bytes to the microkernel's element type, exactly. */
@FunctionalInterface
public interface Widening {
    /** The microkernel, whose second type is that of the bytes. */
    enum Op implements KernelOperation<Widening> {
        WIDEN
    }

    /** Writes {@code n} elements to the start of {@code out}, which is an array. The bytes may be on or off the heap. */
    void widen(Memory bytes, long offset, Memory out, int n);
}
