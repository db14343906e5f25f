// Twins: f64
package dev.himada.kernels.vector.loops;

import dev.himada.internal.memory.Memory;
import java.util.Objects;

/** Reaches the arrays of a workspace, which are arrays in every storage twin. */
public final class ScratchArraysF32 {
    private ScratchArraysF32() {}

    public static float[] array(Memory memory) {
        return (float[]) Objects.requireNonNull(memory.array);
    }
}
