package dev.himada.ops.gemm;

import dev.himada.internal.memory.Element;

/** Runs tiles on b where it lies. A small product is a single call, with no scratch memory. */
final class DirectMatmul<S> implements Matmul<S> {
    /** The widest NR of any set. */
    private static final int NR = 64;

    private final Element element;
    private final DenseProduct<S> dense;
    private final Matmul<S> tiles;
    private final Matmul<S> packing;
    private final Blocking blocking;

    DirectMatmul(Element element, DenseProduct<S> dense, Matmul<S> tiles, Matmul<S> packing, Blocking blocking) {
        this.element = element;
        this.dense = dense;
        this.tiles = tiles;
        this.packing = packing;
        this.blocking = blocking;
    }

    private static boolean isSmall(int m, int k, int n) {
        return (m | k | n) < Blocking.SMALL_SIDE && m * k * n > 0;
    }

    @Override
    public void multiplyDense(int m, int k, int n, S a, long aOffset, S b, long bOffset, S c, long cOffset) {
        if (isSmall(m, k, n)) {
            dense.multiply(m, k, n, a, aOffset, b, bOffset, c, cOffset);
        } else {
            Matmul.super.multiplyDense(m, k, n, a, aOffset, b, bOffset, c, cOffset);
        }
    }

    @Override
    @SuppressWarnings("unchecked") // Its b is never in panels, so it has the type of a.
    public void multiply(Gemm<S> gemm) {
        if (gemm.bCol != 1 || gemm.isEmpty() || gemm.k == 0) {
            packing.multiply(gemm);
        } else if (!isSmall(gemm.m, gemm.k, gemm.n)) {
            inBlocks(gemm);
        } else if (gemm.isDense()) {
            dense.multiply(
                    gemm.m, gemm.k, gemm.n, gemm.a, gemm.aOffset, (S) gemm.b, gemm.bOffset, gemm.c, gemm.cOffset);
        } else {
            tiles.multiply(gemm);
        }
    }

    private void inBlocks(Gemm<S> gemm) {
        boolean thin = gemm.m <= Blocking.COMMON_MR
                && gemm.n >= 4 * NR
                && element.bytes((long) gemm.k * gemm.n) > blocking.blockBytes();
        int growth = element.bytes((long) gemm.k * gemm.n) <= Blocking.CACHED_BYTES ? gemm.m * gemm.m : 1;
        int kc = Math.min(gemm.k, thin ? Math.min(Blocking.THIN_KC * growth, blocking.kc()) : blocking.kc());
        int nc = Math.min(gemm.n, thin ? Blocking.THIN_NC : blocking.nc(element, kc, NR));
        int slab = Blocking.slab(Blocking.DIRECT_SLAB_PRODUCTS, kc, nc, Blocking.COMMON_MR, NR);
        for (long j = 0; j < gemm.n; j += nc) {
            for (long p = 0; p < gemm.k; p += kc) {
                for (long i = 0; i < gemm.m; i += slab) {
                    tiles.multiply(gemm.block(i, p, j, slab, kc, nc));
                }
            }
        }
    }
}
