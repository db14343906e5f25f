// Twins: f64, off-heap, mixed
package dev.himada.kernels.scalar;

import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.internal.memory.Memory;

/** The innermost loop of a matrix product. Its storage kind is that of the panels, not of the operands. */
final class TileKernelF32Heap {
    private TileKernelF32Heap() {}

    static void multiply(int k, Memory spare, float[] panels, long panel, int width) {
        var scratch = TileScratchF32.array(spare);
        var at = AccessF32Heap.index(panel);
        float s00 = 0, s01 = 0, s02 = 0, s03 = 0;
        float s10 = 0, s11 = 0, s12 = 0, s13 = 0;
        for (int p = 0; p < k; p++, at += width) {
            float a0 = scratch[TileScratchF32.A + 2 * p];
            float a1 = scratch[TileScratchF32.A + 2 * p + 1];
            float b0 = AccessF32Heap.get(panels, at);
            s00 += a0 * b0;
            s10 += a1 * b0;
            float b1 = AccessF32Heap.get(panels, at + 1);
            s01 += a0 * b1;
            s11 += a1 * b1;
            float b2 = AccessF32Heap.get(panels, at + 2);
            s02 += a0 * b2;
            s12 += a1 * b2;
            float b3 = AccessF32Heap.get(panels, at + 3);
            s03 += a0 * b3;
            s13 += a1 * b3;
        }
        scratch[0] = s00;
        scratch[1] = s01;
        scratch[2] = s02;
        scratch[3] = s03;
        scratch[4] = s10;
        scratch[5] = s11;
        scratch[6] = s12;
        scratch[7] = s13;
    }
}
