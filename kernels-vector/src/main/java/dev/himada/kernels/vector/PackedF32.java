package dev.himada.kernels.vector;

import dev.himada.spi.Memory;
import java.util.Objects;

/** Reaches the arrays of a workspace, which are arrays in every storage twin. */
final class PackedF32 {
    private PackedF32() {}

    static float[] array(Memory memory) {
        return (float[]) Objects.requireNonNull(memory.array);
    }
}
