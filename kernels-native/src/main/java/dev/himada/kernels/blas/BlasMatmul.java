package dev.himada.kernels.blas;

import dev.himada.internal.memory.Element;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.HostMatrix;
import dev.himada.ops.gemm.Matmul;
import java.lang.foreign.MemorySegment;

/** A matrix product through BLAS, in blocks small enough that staging heap operands takes bounded memory. */
record BlasMatmul(Element element, BlasCalls calls) implements Matmul<Object> {
    private static final int SIDE = 1024;

    @Override
    public void multiply(Gemm<Object> gemm) {
        if (gemm.isEmpty() || gemm.k == 0 || gemm.alpha == 0) {
            // BLAS skips such a product, and with it the NaNs that 0·∞ must give.
            gemm.applyEpilogue(element, gemm.beta);
            for (int i = 0; i < gemm.m && gemm.n > 0; i++) {
                propagateNaN(gemm.block(i, 0, 0, 1, gemm.k, gemm.n), gemm.a, gemm.aOffset + i * gemm.aRow, gemm.aCol);
            }
            for (int j = 0; j < gemm.n && gemm.m > 0; j++) {
                propagateNaN(gemm.block(0, 0, j, gemm.m, gemm.k, 1), gemm.b, gemm.bOffset + j * gemm.bCol, gemm.bRow);
            }
            return;
        }
        long height = Math.min(gemm.m, SIDE);
        long depth = Math.min(gemm.k, SIDE);
        long width = Math.min(gemm.n, SIDE);
        StagingBuffers staging = calls.staging.take();
        MemorySegment aStaging = staging.buffer(0, height * depth * element.bytes());
        MemorySegment bStaging = staging.buffer(1, depth * width * element.bytes());
        MemorySegment cStaging = staging.buffer(2, height * width * element.bytes());
        for (long i = 0; i < gemm.m; i += SIDE) {
            for (long j = 0; j < gemm.n; j += SIDE) {
                Gemm<Object> part = gemm.block(i, 0, j, SIDE, gemm.k, SIDE);
                HostMatrix c = HostMatrix.c(part, element);
                BlasBlock out = BlasBlock.of(c, cStaging, part.beta != 0);
                for (long p = 0; p < part.k; p += SIDE) {
                    Gemm<Object> g = part.block(0, p, 0, SIDE, SIDE, SIDE);
                    BlasBlock left = BlasBlock.of(HostMatrix.a(g, element), aStaging, true);
                    BlasBlock right = BlasBlock.of(HostMatrix.b(g, element), bStaging, true);
                    calls.run(blas -> blas.gemm(element, g.m, g.k, g.n, g.alpha, left, right, g.beta, out));
                }
                out.store(c.stored(), cStaging);
            }
        }
        calls.staging.give(staging);
        if (gemm.hasEpilogue()) {
            gemm.applyEpilogue(element, 1);
        }
    }

    /** Fills a row or a column of c with NaN if the same line of a factor has an element that is not finite. */
    private void propagateNaN(Gemm<Object> line, Object factor, long offset, long stride) {
        boolean finite = true;
        for (long p = 0; p < line.k; p++) {
            finite &= Double.isFinite(element.get(factor, offset + p * stride));
        }
        if (!finite) {
            line.applyEpilogue(element, Double.NaN);
        }
    }
}
