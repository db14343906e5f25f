// Twins: f64, 128-bit, off-heap, mixed
package dev.himada.kernels.vector.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.memory.Memory;
import dev.himada.kernels.vector.loops.ScratchArraysF32;
import dev.himada.ops.gemm.Tiles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sweeps {@link TileKernelF32Wide} over a slab of a and the packed panels of b. */
public final class TilesF32WideHeap implements Tiles<float[]> {
    private static final int ROWS = TileKernelF32Wide.ROWS;
    private static final int COLUMNS = TileKernelF32Wide.COLUMNS;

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
        for (int j = 0; j < n; j += COLUMNS) {
            int cols = Math.min(n - j, COLUMNS);
            if (cols < COLUMNS) {
                Arrays.fill(ScratchArraysF32.array(panels), j * k, (j + COLUMNS) * k, 0);
            }
            PackerF32WideHeap.copy(k, cols, b, bOffset + j * bCol, bRow, bCol, panels, j * k, COLUMNS);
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
        var scratch = ScratchArraysF32.array(spare);
        for (int i = 0; i < m; i += ROWS) {
            // A short last tile also multiplies whatever the other rows hold, and those sums are never stored.
            int rows = Math.min(m - i, ROWS);
            PackerF32WideHeap.copy(
                    rows, k, a, aOffset + i * aRow, aRow, aCol, spare, TileKernelF32Wide.A, TileKernelF32Wide.PITCH);
            for (int j = 0; j < n; j += COLUMNS) {
                int cols = Math.min(n - j, COLUMNS);
                int panel = (int) (panelOffset + j / width * panelStride + j % width);
                long to = cOffset + i * cRow + j;
                TileKernelF32Wide.multiply(k, scratch, ScratchArraysF32.array(panels), panel, width, (float) alpha);
                if (beta != 0) {
                    EpilogueF32WideHeap.add(rows, cols, spare, (float) beta, c, to, cRow);
                }
                if (bias != null) {
                    EpilogueF32WideHeap.add(rows, cols, spare, 1, bias, biasOffset + j, 0);
                }
                EpilogueF32WideHeap.store(rows, cols, spare, activation, c, to, cRow);
            }
        }
    }
}
