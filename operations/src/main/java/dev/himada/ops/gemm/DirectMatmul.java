package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.memory.Element;
import org.jspecify.annotations.Nullable;

/** Runs tiles on b where it lies. A small product is a single call, with no scratch memory. */
final class DirectMatmul<S> implements Matmul<S> {
    /** The products in one call of the tiles: about 50 µs with the widest vectors. */
    private static final int PRODUCTS_PER_CALL = 1 << 21;

    /** With this few rows, b is read once and the speed is that of memory. */
    private static final int THIN_ROWS = 6;

    /** Then a few whole rows of b are taken at a time, as long streams that the processor can prefetch. */
    private static final int THIN_DEPTH = 8;

    private static final int THIN_COLUMNS = 8192;

    private final DenseProduct<S> dense;
    private final Matmul<S> tiles;
    private final Matmul<S> packing;
    private final int depth;
    private final int blockElements;

    DirectMatmul(Element element, DenseProduct<S> dense, Matmul<S> tiles, Matmul<S> packing, Blocking blocking) {
        this.dense = dense;
        this.tiles = tiles;
        this.packing = packing;
        this.depth = blocking.depth();
        this.blockElements = blocking.bytes() / element.bytes();
    }

    @Override
    public void multiply(
            int m,
            int k,
            int n,
            S a,
            long aOffset,
            long aRow,
            long aCol,
            S b,
            long bOffset,
            long bRow,
            long bCol,
            S c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            @Nullable S bias,
            long biasOffset,
            Activation activation) {
        boolean plain = alpha == 1 && beta == 0 && bias == null && activation == Activation.NONE;
        if (plain
                && aRow == k
                && aCol == 1
                && bRow == n
                && bCol == 1
                && cRow == n
                && (m | k | n) < 128
                && m * k * n > 0) {
            dense.multiply(m, k, n, a, aOffset, b, bOffset, c, cOffset);
        } else {
            general(
                    m,
                    k,
                    n,
                    a,
                    aOffset,
                    aRow,
                    aCol,
                    b,
                    bOffset,
                    bRow,
                    bCol,
                    c,
                    cOffset,
                    cRow,
                    alpha,
                    beta,
                    bias,
                    biasOffset,
                    activation);
        }
    }

    private void general(
            int m,
            int k,
            int n,
            S a,
            long aOffset,
            long aRow,
            long aCol,
            S b,
            long bOffset,
            long bRow,
            long bCol,
            S c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            @Nullable S bias,
            long biasOffset,
            Activation activation) {
        if (bCol != 1 || m == 0 || k == 0 || n == 0) {
            packing.multiply(
                    m,
                    k,
                    n,
                    a,
                    aOffset,
                    aRow,
                    aCol,
                    b,
                    bOffset,
                    bRow,
                    bCol,
                    c,
                    cOffset,
                    cRow,
                    alpha,
                    beta,
                    bias,
                    biasOffset,
                    activation);
        } else if ((m | k | n) < 128) {
            tiles.multiply(
                    m,
                    k,
                    n,
                    a,
                    aOffset,
                    aRow,
                    aCol,
                    b,
                    bOffset,
                    bRow,
                    1,
                    c,
                    cOffset,
                    cRow,
                    alpha,
                    beta,
                    bias,
                    biasOffset,
                    activation);
        } else {
            inBlocks(
                    m,
                    k,
                    n,
                    a,
                    aOffset,
                    aRow,
                    aCol,
                    b,
                    bOffset,
                    bRow,
                    c,
                    cOffset,
                    cRow,
                    alpha,
                    beta,
                    bias,
                    biasOffset,
                    activation);
        }
    }

    private void inBlocks(
            int m,
            int k,
            int n,
            S a,
            long aOffset,
            long aRow,
            long aCol,
            S b,
            long bOffset,
            long bRow,
            S c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            @Nullable S bias,
            long biasOffset,
            Activation activation) {
        boolean thin = m <= THIN_ROWS && n >= 256 && (long) k * n > blockElements;
        int deep = Math.min(k, thin ? THIN_DEPTH : depth);
        int wide = Math.min(n, thin ? THIN_COLUMNS : (blockElements / deep) & -64);
        int tall = Math.max(1, PRODUCTS_PER_CALL / ((deep + 32) * Math.max(wide, 64)) / THIN_ROWS) * THIN_ROWS;
        for (long j = 0; j < n; j += wide) {
            for (long p = 0; p < k; p += deep) {
                boolean last = p + deep >= k;
                for (long i = 0; i < m; i += tall) {
                    tiles.multiply(
                            (int) Math.min(m - i, tall),
                            (int) Math.min(k - p, deep),
                            (int) Math.min(n - j, wide),
                            a,
                            aOffset + i * aRow + p * aCol,
                            aRow,
                            aCol,
                            b,
                            bOffset + p * bRow + j,
                            bRow,
                            1,
                            c,
                            cOffset + i * cRow + j,
                            cRow,
                            alpha,
                            p == 0 ? beta : 1,
                            last ? bias : null,
                            biasOffset + j,
                            last ? activation : Activation.NONE);
                }
            }
        }
    }
}
