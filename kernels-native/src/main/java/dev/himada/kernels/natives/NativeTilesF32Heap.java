// Twins: f64, off-heap
package dev.himada.kernels.natives;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.gemm.DenseProduct;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemm.Tiles;

/** The calls into the C tiles of a matrix product. */
record NativeTilesF32Heap(long kernel, long packer, int rows, int columns) implements Tiles<float[]> {
    @Override
    public boolean packsOffHeap() {
        return true;
    }

    @Override
    public void pack(int k, int n, float[] b, long bOffset, long bRow, long bCol, Memory panels) {
        Calls.Pack.call(packer, k, n, b, bOffset, bRow, bCol, panels);
    }

    @Override
    public void multiply(Gemm<float[]> gemm, Memory spare) {
        Calls.Tiles.call(
                kernel,
                gemm.m,
                gemm.k,
                gemm.n,
                gemm.a,
                gemm.aOffset,
                gemm.aRow,
                gemm.aCol,
                (Memory) gemm.b,
                gemm.bOffset,
                gemm.bRow,
                gemm.bCol,
                gemm.c,
                gemm.cOffset,
                gemm.cRow,
                gemm.alpha,
                gemm.beta,
                gemm.bias == null ? gemm.c : gemm.bias,
                gemm.biasOffset,
                gemm.bias != null,
                gemm.activation.ordinal());
    }

    record Direct(long kernel) implements Matmul<float[]> {
        @Override
        public void multiply(Gemm<float[]> gemm) {
            Calls.Direct.call(
                    kernel,
                    gemm.m,
                    gemm.k,
                    gemm.n,
                    gemm.a,
                    gemm.aOffset,
                    gemm.aRow,
                    gemm.aCol,
                    (float[]) gemm.b,
                    gemm.bOffset,
                    gemm.bRow,
                    gemm.c,
                    gemm.cOffset,
                    gemm.cRow,
                    gemm.alpha,
                    gemm.beta,
                    gemm.bias == null ? gemm.c : gemm.bias,
                    gemm.biasOffset,
                    gemm.bias != null,
                    gemm.activation.ordinal());
        }
    }

    record Dense(long kernel) implements DenseProduct<float[]> {
        @Override
        public void multiply(
                int m, int k, int n, float[] a, long aOffset, float[] b, long bOffset, float[] c, long cOffset) {
            Calls.Dense.call(kernel, a, b, c, m, k, n, aOffset, bOffset, cOffset);
        }
    }
}
