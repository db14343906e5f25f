// Twins: f64, 128-bit, off-heap, mixed
package dev.himada.kernels.vector.gemm;

import dev.himada.internal.memory.Memory;
import dev.himada.kernels.vector.loops.ScratchArraysF32;
import dev.himada.ops.gemm.Gemm;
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
    public void multiply(Gemm<float[]> gemm, Memory spare) {
        float[] a = gemm.a;
        float[] c = gemm.c;
        float @Nullable [] bias = gemm.bias;
        Memory panels = (Memory) gemm.b;
        int width = (int) gemm.bRow;
        var scratch = ScratchArraysF32.array(spare);
        for (int i = 0; i < gemm.m; i += ROWS) {
            // A short last tile also multiplies whatever the other rows hold, and those sums are never stored.
            int rows = Math.min(gemm.m - i, ROWS);
            PackerF32WideHeap.copy(
                    rows,
                    gemm.k,
                    a,
                    gemm.aOffset + i * gemm.aRow,
                    gemm.aRow,
                    gemm.aCol,
                    spare,
                    TileKernelF32Wide.A,
                    TileKernelF32Wide.PITCH);
            for (int j = 0; j < gemm.n; j += COLUMNS) {
                int cols = Math.min(gemm.n - j, COLUMNS);
                int panel = (int) (gemm.bOffset + j / width * gemm.bCol + j % width);
                long to = gemm.cOffset + i * gemm.cRow + j;
                TileKernelF32Wide.multiply(
                        gemm.k, scratch, ScratchArraysF32.array(panels), panel, width, (float) gemm.alpha);
                if (gemm.beta != 0) {
                    EpilogueF32WideHeap.add(rows, cols, spare, (float) gemm.beta, c, to, gemm.cRow);
                }
                if (bias != null) {
                    EpilogueF32WideHeap.add(rows, cols, spare, 1, bias, gemm.biasOffset + j, 0);
                }
                EpilogueF32WideHeap.store(rows, cols, spare, gemm.activation, c, to, gemm.cRow);
            }
        }
    }
}
