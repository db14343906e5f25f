// Twins: f64
package dev.himada.kernels.scalar;

import dev.himada.internal.memory.Memory;
import java.util.Objects;

/** Reaches packed panels and scratch arrays, whose storage is the same in every storage twin. */
final class TileScratchF32 {
    /** Where the two interleaved rows of a start in the spare array. The tile's sums lie before them. */
    static final int A = 8;

    private TileScratchF32() {}

    static float[] array(Memory memory) {
        return (float[]) Objects.requireNonNull(memory.array);
    }

    /** Sums one tile into {@code spare}. A workspace's panels are an array, but weights packed once are native memory. */
    static void multiply(int k, Memory spare, Memory panels, long panel, int width) {
        if (panels.array instanceof float[] array) {
            TileKernelF32Heap.multiply(k, spare, array, panel, width);
        } else {
            TileKernelF32OffHeap.multiply(k, spare, panels, panel, width);
        }
    }
}
