package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.Panels;
import dev.himada.internal.parallel.ScratchPool;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** The cache blocking of matrix multiplication, written once around any {@link Tiles}. */
final class BlockedMatmul<S> implements Matmul<S> {
    /** Vector multiply-adds in one call of the tiles: about 50 µs at two a cycle. */
    private static final int STEPS_PER_CALL = 300_000;

    /** A block of a is packed if it has this many rows, and more than this many blocks of b pass over it. */
    private static final int LEAST_PACKED_ROWS = 192;

    private static final int PACKING_SWEEPS = 2;
    private static final int PAGE_BYTES = 4096;
    private static final int STREAMED_ROWS = 120;

    private final Element element;
    private final Tiles<S> tiles;
    private final ScratchPool<Workspace> workspaces;
    private final int tileRows;
    private final boolean prepacked;

    /** The columns in a panel of b. */
    private final int width;

    private final int blockDepth;
    private final int blockElements;
    private final int productsPerCall;

    BlockedMatmul(Element element, Tiles<S> tiles, int vectorBits, Blocking blocking, boolean prepacked) {
        this.blockDepth = blocking.depth();
        this.prepacked = prepacked;
        this.element = element;
        this.tiles = tiles;
        this.workspaces = Workspace.pool(element, tiles);
        this.tileRows = tiles.rows();
        this.width = prepacked ? Panels.width(element) : tiles.columns();
        this.blockElements = blocking.bytes() / element.bytes();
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
            Epilogue.apply(element, m, n, c, cOffset, cRow, beta, bias, biasOffset, activation);
            return;
        }
        // Under few rows, weights come from memory as fast as they are used. A panel at a time then reads them in one
        // stream.
        boolean streams = prepacked && tiles.packsOffHeap() && m <= STREAMED_ROWS;
        int blockColumns = streams ? width : blockElements / Math.min(k, blockDepth) & -width;
        // Rows of a that lie far apart cost a page walk and a cold start each time that a block of b passes over them.
        boolean packsLeft = aCol == 1
                && m >= LEAST_PACKED_ROWS
                && n > PACKING_SWEEPS * blockColumns
                && element.bytes(aRow) >= PAGE_BYTES;
        int mostRows = Workspace.LEFT_BYTES / element.bytes() / blockDepth / tileRows * tileRows;
        int tall = packsLeft ? Math.ceilDiv(m, Math.ceilDiv(m, mostRows) * tileRows) * tileRows : m;
        // A block of c stays in cache over the depth, unless a block of a is to be reused across the width.
        int wide = packsLeft ? n : blockColumns;
        Workspace workspace = workspaces.take();
        try {
            for (long top = 0; top < m; top += tall) {
                int rows = (int) Math.min(m - top, tall);
                for (long first = 0; first < n; first += wide) {
                    for (long p = 0; p < k; p += blockDepth) {
                        int depth = (int) Math.min(k - p, blockDepth);
                        boolean last = p + depth == k;
                        long leftOffset = aOffset + top * aRow + p * aCol;
                        S left = packsLeft ? packLeft(a, leftOffset, aRow, rows, depth, workspace) : a;
                        long leftRow = packsLeft ? depth : aRow;
                        for (long j = first; j < Math.min(n, first + wide); j += blockColumns) {
                            int columns = (int) Math.min(n - j, blockColumns);
                            long start = bOffset + p * bRow + (prepacked ? j / width : j) * bCol;
                            boolean inPlace = prepacked && tiles.packsOffHeap();
                            if (!prepacked) {
                                tiles.pack(depth, columns, b, start, bRow, bCol, workspace.panels);
                            } else if (!inPlace) {
                                copyPanels((Memory) b, start, bCol, depth, columns, workspace.panels);
                            }
                            int slab = slabRows(depth, columns);
                            for (long i = 0; i < rows; i += slab) {
                                tiles.multiply(
                                        (int) Math.min(rows - i, slab),
                                        depth,
                                        columns,
                                        left,
                                        (packsLeft ? 0 : leftOffset) + i * leftRow,
                                        leftRow,
                                        aCol,
                                        inPlace ? (Memory) b : workspace.panels,
                                        inPlace ? start : 0,
                                        width,
                                        streams ? 0 : inPlace ? bCol : (long) depth * width,
                                        c,
                                        cOffset + (top + i) * cRow + j,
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
                }
            }
        } finally {
            workspaces.give(workspace);
            // Packed weights are freed once they are unreachable, and native tiles hold only their address.
            Reference.reachabilityFence(b);
        }
    }

    /** Copies a block of a so that its rows follow each other, and returns the copy's base. */
    @SuppressWarnings("unchecked") // The copy is an array just if a is.
    private S packLeft(S a, long offset, long aRow, int rows, int depth, Workspace workspace) {
        Memory copy = workspace.left(!(a instanceof Memory));
        Object base = copy.array != null ? copy.array : copy;
        for (int i = 0; i < rows; i++) {
            if (a instanceof Memory memory) {
                MemorySegment.copy(
                        memory.segment,
                        element.bytes(offset + i * aRow),
                        copy.segment,
                        element.bytes((long) i * depth),
                        element.bytes(depth));
            } else {
                System.arraycopy(a, (int) (offset + i * aRow), base, i * depth, depth);
            }
        }
        return (S) base;
    }

    /** Brings a block of packed weights into the array that Java tiles need. */
    private void copyPanels(Memory weights, long start, long panelStride, int depth, int columns, Memory panels) {
        long bytes = (long) depth * width * element.bytes();
        for (int panel = 0; panel * width < columns; panel++) {
            MemorySegment.copy(
                    weights.segment,
                    (start + panel * panelStride) * element.bytes(),
                    panels.segment,
                    panel * bytes,
                    bytes);
        }
    }

    /** Returns how many rows make one short call. Shallow or narrow blocks still pay for whole tiles and stores. */
    private int slabRows(int depth, int columns) {
        int productsPerRow = (depth + 32) * Math.max(columns, width);
        return Math.max(1, productsPerCall / productsPerRow / tileRows) * tileRows;
    }
}
