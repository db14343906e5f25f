// Twins: f64, off-heap, mixed
package dev.himada.kernels.scalar;

import dev.himada.api.Activation;
import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.internal.memory.Memory;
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
    public void multiply(
            int m,
            int k,
            int n,
            float[] a,
            long aOffset,
            long aRow,
            long aCol,
            Memory panels,
            long panelOffset,
            int width,
            long panelStride,
            float[] c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            float @Nullable [] bias,
            long biasOffset,
            Activation activation,
            Memory spare) {
        var scratch = TileScratchF32.array(spare);
        for (int i = 0; i < m; i += ROWS) {
            int rows = Math.min(m - i, ROWS);
            for (int p = 0; p < k; p++) {
                long from = aOffset + i * aRow + p * aCol;
                scratch[TileScratchF32.A + p * ROWS] = AccessF32Heap.get(a, from);
                scratch[TileScratchF32.A + p * ROWS + 1] = rows > 1 ? AccessF32Heap.get(a, from + aRow) : 0;
            }
            for (int j = 0; j < n; j += COLUMNS) {
                long panel = panelOffset + j / width * panelStride + j % width;
                TileScratchF32.multiply(k, spare, panels, panel, width);
                for (int row = 0; row < rows; row++) {
                    long to = cOffset + (i + row) * cRow + j;
                    for (int column = 0; column < Math.min(n - j, COLUMNS); column++) {
                        float value = (float) alpha * scratch[row * COLUMNS + column];
                        if (beta != 0) {
                            value += (float) beta * AccessF32Heap.get(c, to + column);
                        }
                        if (bias != null) {
                            value += AccessF32Heap.get(bias, biasOffset + j + column);
                        }
                        AccessF32Heap.set(c, to + column, ActivationsF32.apply(activation, value));
                    }
                }
            }
        }
    }
}
