// Twins: f64, off-heap, mixed
package dev.himada.kernels.scalar;

import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.math.ActivationsF32;
import org.jspecify.annotations.Nullable;

/** Exact tiles of 2×4: the eight sums and their operands fit in the 16 registers of x86-64. */
final class TilesF32Heap implements Tiles<float[]> {
    private static final int ROWS = 2;
    private static final int COLUMNS = 4;

    @Override
    public int rows() {
        return ROWS;
    }

    @Override
    public int columns() {
        return COLUMNS;
    }

    @Override
    public boolean packsOffHeap() {
        return false;
    }

    @Override
    public void pack(int k, int n, float[] b, long bOffset, long bRow, long bCol, Memory panels) {
        var packed = TileScratchF32.array(panels);
        int to = 0;
        for (int first = 0; first < n; first += COLUMNS) {
            for (int p = 0; p < k; p++) {
                for (int j = first; j < first + COLUMNS; j++) {
                    packed[to++] = j < n ? AccessF32Heap.get(b, bOffset + p * bRow + j * bCol) : 0;
                }
            }
        }
    }

    @Override
    public void multiply(Gemm<float[]> gemm, Memory spare) {
        float[] a = gemm.a;
        float[] c = gemm.c;
        float @Nullable [] bias = gemm.bias;
        Memory panels = (Memory) gemm.b;
        int width = (int) gemm.bRow;
        var scratch = TileScratchF32.array(spare);
        for (int i = 0; i < gemm.m; i += ROWS) {
            int rows = Math.min(gemm.m - i, ROWS);
            for (int p = 0; p < gemm.k; p++) {
                long from = gemm.aOffset + i * gemm.aRow + p * gemm.aCol;
                scratch[TileScratchF32.A + p * ROWS] = AccessF32Heap.get(a, from);
                scratch[TileScratchF32.A + p * ROWS + 1] = rows > 1 ? AccessF32Heap.get(a, from + gemm.aRow) : 0;
            }
            for (int j = 0; j < gemm.n; j += COLUMNS) {
                long panel = gemm.bOffset + j / width * gemm.bCol + j % width;
                TileScratchF32.multiply(gemm.k, spare, panels, panel, width);
                for (int row = 0; row < rows; row++) {
                    long to = gemm.cOffset + (i + row) * gemm.cRow + j;
                    for (int column = 0; column < Math.min(gemm.n - j, COLUMNS); column++) {
                        float value = (float) gemm.alpha * scratch[row * COLUMNS + column];
                        if (gemm.beta != 0) {
                            value += (float) gemm.beta * AccessF32Heap.get(c, to + column);
                        }
                        if (bias != null) {
                            value += AccessF32Heap.get(bias, gemm.biasOffset + j + column);
                        }
                        AccessF32Heap.set(c, to + column, ActivationsF32.apply(gemm.activation, value));
                    }
                }
            }
        }
    }
}
