package dev.himada.spi.driver;

import dev.himada.api.Activation;
import dev.himada.spi.Element;
import dev.himada.spi.kernel.Matmul;
import dev.himada.spi.leaf.Tiles;
import dev.himada.spi.leaf.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cache blocking of matrix multiplication, written once around any {@link Tiles}. */
final class BlockedMatmul<S> implements Matmul<S> {
    /** The depth of a block. Exact variants add their blocks in order, so it is part of the deterministic order. */
    static final int DEPTH = 256;

    /** Vector multiply-adds in one call of the tiles: about 50 µs at two a cycle. */
    private static final int STEPS_PER_CALL = 300_000;

    private static final List<Pool<Workspace>> WORKSPACES = List.of(
            new Pool<>(() -> new Workspace(Element.F32, false)),
            new Pool<>(() -> new Workspace(Element.F32, true)),
            new Pool<>(() -> new Workspace(Element.F64, false)),
            new Pool<>(() -> new Workspace(Element.F64, true)));

    private final Element element;
    private final Tiles<S> tiles;
    private final Pool<Workspace> workspaces;
    private final int tileRows;
    private final int tileColumns;
    private final int blockElements;
    private final int productsPerCall;

    BlockedMatmul(Element element, Tiles<S> tiles, int vectorBits) {
        this.element = element;
        this.tiles = tiles;
        this.workspaces = WORKSPACES.get(element.ordinal() * 2 + (tiles.packsOffHeap() ? 1 : 0));
        this.tileRows = tiles.rows();
        this.tileColumns = tiles.columns();
        this.blockElements = Workspace.PANEL_BYTES / 2 / element.bytes();
        this.productsPerCall = STEPS_PER_CALL * Math.max(1, vectorBits / Byte.SIZE / element.bytes());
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
        if (m == 0 || n == 0) {
            return;
        }
        if (k == 0) {
            EmptyProduct.store(element, m, n, c, cOffset, cRow, beta, bias, biasOffset, activation);
            return;
        }
        int blockColumns = blockElements / Math.min(k, DEPTH) & -tileColumns;
        Workspace workspace = workspaces.take();
        try {
            for (long j = 0; j < n; j += blockColumns) {
                int columns = (int) Math.min(n - j, blockColumns);
                for (long p = 0; p < k; p += DEPTH) {
                    int depth = (int) Math.min(k - p, DEPTH);
                    boolean last = p + depth == k;
                    tiles.pack(depth, columns, b, bOffset + p * bRow + j * bCol, bRow, bCol, workspace.panels);
                    int slab = slabRows(depth, columns);
                    for (long i = 0; i < m; i += slab) {
                        tiles.multiply(
                                (int) Math.min(m - i, slab),
                                depth,
                                columns,
                                a,
                                aOffset + i * aRow + p * aCol,
                                aRow,
                                aCol,
                                workspace.panels,
                                0,
                                tileColumns,
                                (long) depth * tileColumns,
                                c,
                                cOffset + i * cRow + j,
                                cRow,
                                alpha,
                                p == 0 ? beta : 1,
                                last ? bias : null,
                                biasOffset + j,
                                last ? activation : Activation.NONE,
                                workspace.spare);
                    }
                }
            }
        } finally {
            workspaces.give(workspace);
        }
    }

    /** Returns how many rows make one short call. Shallow or narrow blocks still pay for whole tiles and stores. */
    private int slabRows(int depth, int columns) {
        int productsPerRow = (depth + 32) * Math.max(columns, tileColumns);
        return Math.max(1, productsPerCall / productsPerRow / tileRows) * tileRows;
    }
}
