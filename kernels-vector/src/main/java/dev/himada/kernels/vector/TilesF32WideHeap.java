package dev.himada.kernels.vector;

import dev.himada.api.Activation;
import dev.himada.spi.Memory;
import dev.himada.spi.leaf.Tiles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sweeps {@link MicroKernelF32Wide} over a slab of a and the packed panels of b. */
final class TilesF32WideHeap implements Tiles<float[]> {
    private static final int ROWS = MicroKernelF32Wide.ROWS;
    private static final int COLUMNS = MicroKernelF32Wide.COLUMNS;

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
                Arrays.fill(PackedF32.array(panels), j * k, (j + COLUMNS) * k, 0);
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
        var scratch = PackedF32.array(spare);
        for (int i = 0; i < m; i += ROWS) {
            // A short last tile also multiplies whatever the other rows hold, and those sums are never stored.
            int rows = Math.min(m - i, ROWS);
            PackerF32WideHeap.copy(
                    rows, k, a, aOffset + i * aRow, aRow, aCol, spare, MicroKernelF32Wide.A, MicroKernelF32Wide.PITCH);
            for (int j = 0; j < n; j += COLUMNS) {
                int cols = Math.min(n - j, COLUMNS);
                int panel = (int) (panelOffset + j / width * panelStride + j % width);
                long to = cOffset + i * cRow + j;
                MicroKernelF32Wide.multiply(k, scratch, PackedF32.array(panels), panel, width, (float) alpha);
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
