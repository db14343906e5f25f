package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.base.IsaKernels;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** The blocking around {@link EncodedTiles}. Here b is {@link EncodedPanels}, and its offset is the first column. */
final class EncodedMatmul implements Matmul<Object> {

    private static final ScratchPool<Memory> ROOMS =
            ScratchPool.shared(() -> Memory.offHeap(Element.I8, Workspace.LEFT_BYTES), Memory::free);

    private static final int DEPTH = 4096;

    /** Vector multiply-adds in one call of the tiles: about 50 µs. */
    private static final int STEPS_PER_CALL = 300_000;

    /** With fewer rows than this, a call takes as long as reading its weights does. */
    private static final int FEW_ROWS = 4;

    private final EncodedTiles tiles;

    /** Takes the products that the tiles cannot: those with no depth, or with a transposed a. */
    private final Matmul<Object> general;

    private final long productsPerCall;
    private final int slabBytes;

    EncodedMatmul(EncodedTiles tiles, Matmul<Object> general, IsaKernels set) {
        this.tiles = tiles;
        this.general = general;
        this.productsPerCall =
                (long) STEPS_PER_CALL * tiles.speed() * set.traits().vectorBits() / Float.SIZE;
        // The fastest tiles push more weights and results through the cache between two uses of a row.
        this.slabBytes = set.cacheBytes() / (tiles.speed() >= 8 ? 4 : 2);
    }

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
        if (m == 0 || n == 0 || k == 0 || aCol != 1) {
            general.multiply(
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
            return;
        }
        EncodedPanels weights = (EncodedPanels) b;
        int step = tiles.rows();
        int deepest = Math.ceilDiv(Math.min(k, DEPTH), EncodedPanels.DEPTH_STEP) * EncodedPanels.DEPTH_STEP;
        // Any layout fits, outliers included, and the extra line keeps rows out of each other's cache sets.
        int pitch = Math.max(deepest, 64) * Float.BYTES + 64;
        // A slab of rounded rows stays in the second-level cache while the weights pass over it.
        int most = Math.clamp(
                slabBytes / (deepest * (weights.scaled() ? 1 : 2)) / step, 1, Workspace.LEFT_BYTES / pitch / step);
        int slab = Math.ceilDiv(m, Math.ceilDiv(m, most * step) * step) * step;
        long perGroup = productsPerCall / deepest / EncodedPanels.GROUP;
        int tall = Math.clamp(perGroup / step * step, step, slab);
        int wide = Math.clamp(
                        perGroup / Math.clamp(m, FEW_ROWS * tiles.speed(), Math.max(tall, FEW_ROWS * tiles.speed())),
                        1,
                        1 << 10)
                * EncodedPanels.GROUP;
        Memory room = ROOMS.take();
        try {
            for (long top = 0; top < m; top += slab) {
                int rows = (int) Math.min(m - top, slab);
                for (int p = 0; p < k; p += DEPTH) {
                    int depth = Math.min(k - p, DEPTH);
                    boolean last = p + depth == k;
                    for (int i = 0; i < rows; i += step * (1 + IsaKernels.PIECE / step / depth)) {
                        tiles.round(
                                Math.min(rows - i, step * (1 + IsaKernels.PIECE / step / depth)),
                                depth,
                                a,
                                aOffset + (top + i) * aRow + p,
                                aRow,
                                weights,
                                p,
                                room,
                                (long) i * pitch,
                                pitch);
                    }
                    for (long j = 0; j < n; j += wide) {
                        for (int i = 0; i < rows; i += tall) {
                            tiles.multiply(
                                    Math.min(rows - i, tall),
                                    depth,
                                    (int) Math.min(n - j, wide),
                                    room,
                                    (long) i * pitch,
                                    pitch,
                                    weights,
                                    weights.start(p, bOffset + j),
                                    c,
                                    cOffset + (top + i) * cRow + j,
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
        } finally {
            ROOMS.give(room);
            // The weights are freed once they are unreachable, and the tiles hold only their address.
            Reference.reachabilityFence(weights);
        }
    }
}
