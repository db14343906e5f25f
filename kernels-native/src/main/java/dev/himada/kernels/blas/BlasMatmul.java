package dev.himada.kernels.blas;

import dev.himada.api.Activation;
import dev.himada.internal.memory.Element;
import dev.himada.ops.gemm.Epilogue;
import dev.himada.ops.gemm.Matmul;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A matrix product through BLAS, in blocks small enough that staging heap operands takes bounded memory. */
record BlasMatmul(Element element, BlasCalls calls) implements Matmul<Object> {
    private static final int SIDE = 1024;

    @Override
    public void multiply(
            int m,
            int k,
            int n,
            Object a,
            long aOffset,
            long aRow,
            long aCol,
            Object b,
            long bOffset,
            long bRow,
            long bCol,
            Object c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            @Nullable Object bias,
            long biasOffset,
            Activation activation) {
        if (m == 0 || n == 0) {
            return;
        }
        if (k == 0 || alpha == 0) {
            // BLAS skips such a product, and with it the NaNs that 0·∞ must give.
            Epilogue.apply(element, m, n, c, cOffset, cRow, beta, bias, biasOffset, activation);
            propagateNaN(m, k, n, a, aOffset, aRow, aCol, c, cOffset, cRow, 1);
            propagateNaN(n, k, m, b, bOffset, bCol, bRow, c, cOffset, 1, cRow);
            return;
        }
        long height = Math.min(m, SIDE);
        long depth = Math.min(k, SIDE);
        long width = Math.min(n, SIDE);
        StagingBuffers staging = calls.staging.take();
        MemorySegment aStaging = staging.buffer(0, height * depth * element.bytes());
        MemorySegment bStaging = staging.buffer(1, depth * width * element.bytes());
        MemorySegment cStaging = staging.buffer(2, height * width * element.bytes());
        for (long i = 0; i < m; i += SIDE) {
            for (long j = 0; j < n; j += SIDE) {
                int rows = (int) Math.min(m - i, SIDE);
                int cols = (int) Math.min(n - j, SIDE);
                BlasBlock out =
                        BlasBlock.of(element, c, cOffset + i * cRow + j, cRow, 1, rows, cols, cStaging, beta != 0);
                for (long p = 0; p < k; p += SIDE) {
                    int deep = (int) Math.min(k - p, SIDE);
                    BlasBlock left = BlasBlock.of(
                            element, a, aOffset + i * aRow + p * aCol, aRow, aCol, rows, deep, aStaging, true);
                    BlasBlock right = BlasBlock.of(
                            element, b, bOffset + p * bRow + j * bCol, bRow, bCol, deep, cols, bStaging, true);
                    double kept = p == 0 ? beta : 1;
                    calls.run(blas -> blas.gemm(element, rows, deep, cols, alpha, left, right, kept, out));
                }
                out.store(element, c, cOffset + i * cRow + j, cRow, rows, cols, cStaging);
            }
        }
        calls.staging.give(staging);
        if (bias != null || activation != Activation.NONE) {
            Epilogue.apply(element, m, n, c, cOffset, cRow, 1, bias, biasOffset, activation);
        }
    }

    /** Fills each line of c with NaN if the same line of a factor has an element that is not finite. */
    private void propagateNaN(
            int lines,
            int k,
            int length,
            Object factor,
            long offset,
            long lineStride,
            long depthStride,
            Object c,
            long cOffset,
            long cLine,
            long cStep) {
        for (long line = 0; line < lines; line++) {
            boolean finite = true;
            for (long p = 0; p < k; p++) {
                finite &= Double.isFinite(element.get(factor, offset + line * lineStride + p * depthStride));
            }
            for (long at = 0; at < length && !finite; at++) {
                element.set(c, cOffset + line * cLine + at * cStep, Double.NaN);
            }
        }
    }
}
