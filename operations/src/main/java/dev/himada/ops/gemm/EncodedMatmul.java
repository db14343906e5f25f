package dev.himada.ops.gemm;

import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.base.IsaKernels;
import java.lang.ref.Reference;

/** The blocking around {@link EncodedTiles}. Here b is {@link EncodedPanels}, with strides of 0 and 1, so that its offset is the first column. */
final class EncodedMatmul implements Matmul<Object> {

    private static final ScratchPool<Memory> ROUNDED =
            ScratchPool.shared(() -> Memory.offHeap(Element.I8, Blocking.LEFT_BYTES), Memory::free);

    /** With fewer rows than this, a call takes as long as reading its weights does. */
    private static final int FEW_ROWS = 4;

    private final EncodedTiles tiles;

    /** Takes the products that the tiles cannot: those with no depth, or with a transposed a. */
    private final Matmul<Object> general;

    private final long slabProducts;
    private final int leftBytes;

    EncodedMatmul(EncodedTiles tiles, Matmul<Object> general, IsaKernels set) {
        this.tiles = tiles;
        this.general = general;
        this.slabProducts =
                (long) Blocking.SLAB_STEPS * tiles.speed() * set.traits().vectorBits() / Float.SIZE;
        // The fastest tiles push more weights and results through the cache between two uses of a row.
        this.leftBytes = set.cacheBytes() / (tiles.speed() >= 8 ? 4 : 2);
    }

    @Override
    public void multiply(Gemm<Object> gemm) {
        if (gemm.isEmpty() || gemm.k == 0 || gemm.aCol != 1) {
            general.multiply(gemm);
            return;
        }
        EncodedPanels weights = (EncodedPanels) gemm.b;
        int mr = tiles.rows();
        int kc = Math.ceilDiv(Math.min(gemm.k, Blocking.ENCODED_KC), EncodedPanels.DEPTH_STEP)
                * EncodedPanels.DEPTH_STEP;
        // Any layout fits, outliers included, and the extra line keeps rows out of each other's cache sets.
        int pitch = Math.max(kc, 64) * Float.BYTES + 64;
        // A block of rounded rows stays in the second-level cache while the weights pass over it.
        int most = Math.clamp(leftBytes / (kc * (weights.scaled() ? 1 : 2)) / mr, 1, Blocking.LEFT_BYTES / pitch / mr);
        int mc = Math.ceilDiv(gemm.m, Math.ceilDiv(gemm.m, most * mr) * mr) * mr;
        long perGroup = slabProducts / kc / EncodedPanels.GROUP_COLUMNS;
        int slab = Math.clamp(perGroup / mr * mr, mr, mc);
        int few = FEW_ROWS * tiles.speed();
        int nc = Math.clamp(perGroup / Math.clamp(gemm.m, few, Math.max(slab, few)), 1, 1 << 10)
                * EncodedPanels.GROUP_COLUMNS;
        Memory rounded = ROUNDED.take();
        try {
            for (long top = 0; top < gemm.m; top += mc) {
                for (int p = 0; p < gemm.k; p += kc) {
                    Gemm<Object> rows = gemm.block(top, p, 0, mc, kc, gemm.n);
                    round(rows, p, rounded, pitch);
                    rows.a(rounded, 0, pitch, 1);
                    for (long j = 0; j < rows.n; j += nc) {
                        for (int i = 0; i < rows.m; i += slab) {
                            Gemm<Object> block = rows.blockOrWhole(i, 0, j, slab, kc, nc);
                            tiles.multiply(block.b(weights, weights.start(p, block.bOffset), 0, 0));
                        }
                    }
                }
            }
        } finally {
            ROUNDED.give(rounded);
            // The weights are freed once they are unreachable, and the tiles hold only their address.
            Reference.reachabilityFence(weights);
        }
    }

    private void round(Gemm<Object> rows, int depth, Memory rounded, int pitch) {
        int step = tiles.rows() * (1 + IsaKernels.PIECE / tiles.rows() / rows.k);
        for (int i = 0; i < rows.m; i += step) {
            tiles.round(rows.blockOrWhole(i, 0, 0, step, rows.k, rows.n), depth, rounded, (long) i * pitch, pitch);
        }
    }
}
