package dev.himada.ops.gemm;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** The cache blocking of matrix multiplication, written once around any {@link Tiles}. */
final class BlockedMatmul<S> implements Matmul<S> {
    private final Element element;
    private final Tiles<S> tiles;
    private final Blocking blocking;
    private final ScratchPool<Workspace> workspaces;
    private final int slabProducts;

    BlockedMatmul(Element element, Tiles<S> tiles, int vectorBits, Blocking blocking) {
        this.element = element;
        this.tiles = tiles;
        this.blocking = blocking;
        this.workspaces = Workspace.pool(element, tiles);
        this.slabProducts = Blocking.SLAB_STEPS * Math.max(1, vectorBits / Byte.SIZE / element.bytes());
    }

    @Override
    public void multiply(Gemm<S> gemm) {
        if (gemm.isEmpty() || gemm.k == 0) {
            gemm.applyEpilogue(element, gemm.beta);
            return;
        }
        int kc = blocking.kc();
        int nr = gemm.inPanels ? (int) gemm.bRow : tiles.columns();
        boolean streams = gemm.inPanels
                && tiles.packsOffHeap()
                && gemm.m <= Blocking.STREAMED_ROWS
                && gemm.k >= Blocking.LEAST_STREAMED_DEPTH;
        int nc = streams ? nr : blocking.nc(element, Math.min(gemm.k, kc), nr);
        // Rows of a that lie far apart cost a page walk and a cold start each time that a block of b passes over them.
        boolean packsLeft = gemm.aCol == 1
                && blocking.leftBytes() > 0
                && gemm.m >= Blocking.LEAST_PACKED_ROWS
                && gemm.n > Blocking.PACKING_SWEEPS * nc
                && element.bytes(gemm.aRow) >= Blocking.PAGE_BYTES;
        int mc = packsLeft ? blocking.mc(element, gemm.m, tiles.rows()) : gemm.m;
        // A block of c stays in cache over the depth, unless a block of a is to be reused across the width.
        int sweep = packsLeft ? gemm.n : nc;
        Workspace workspace = workspaces.take();
        try {
            for (long i = 0; i < gemm.m; i += mc) {
                for (long first = 0; first < gemm.n; first += sweep) {
                    for (long p = 0; p < gemm.k; p += kc) {
                        Gemm<S> rows = gemm.block(i, p, first, mc, kc, sweep);
                        if (packsLeft) {
                            packLeft(rows, workspace);
                        }
                        for (long j = 0; j < rows.n; j += nc) {
                            Gemm<S> block = rows.blockOrWhole(0, 0, j, mc, kc, nc);
                            packRight(block, nr, streams, workspace.panels);
                            multiplySlabs(block, nr, workspace.spare);
                        }
                    }
                }
            }
        } finally {
            workspaces.give(workspace);
            // Packed weights are freed once they are unreachable, and native tiles hold only their address.
            Reference.reachabilityFence(gemm);
        }
    }

    private void multiplySlabs(Gemm<S> block, int nr, Memory spare) {
        int slab = Blocking.slab(slabProducts, block.k, block.n, tiles.rows(), nr);
        for (long i = 0; i < block.m; i += slab) {
            tiles.multiply(block.blockOrWhole(i, 0, 0, slab, block.k, block.n), spare);
        }
    }

    /** Replaces a block's a by a copy whose rows follow each other. */
    @SuppressWarnings("unchecked") // The copy is an array just if a is.
    private void packLeft(Gemm<S> block, Workspace workspace) {
        Memory copy = workspace.left(!(block.a instanceof Memory));
        Object base = copy.array != null ? copy.array : copy;
        for (int i = 0; i < block.m; i++) {
            long from = block.aOffset + i * block.aRow;
            if (block.a instanceof Memory memory) {
                copy(memory, from, copy, (long) i * block.k, block.k);
            } else {
                System.arraycopy(block.a, (int) from, base, i * block.k, block.k);
            }
        }
        block.a((S) base, 0, block.k, 1);
    }

    /** Replaces a block's b by panels that the tiles can read. Native ones read packed weights in place, and Java ones need an array. */
    @SuppressWarnings("unchecked") // A b that is not in panels has the type of a.
    private void packRight(Gemm<S> block, int nr, boolean streams, Memory panels) {
        long stride = (long) block.k * nr;
        if (!block.inPanels) {
            tiles.pack(block.k, block.n, (S) block.b, block.bOffset, block.bRow, block.bCol, panels);
        } else if (tiles.packsOffHeap()) {
            block.panels(block.b, block.bOffset, nr, streams ? 0 : block.bCol);
            return;
        } else {
            for (int j = 0; j < block.n; j += nr) {
                copy((Memory) block.b, block.bAt(0, j), panels, j / nr * stride, stride);
            }
        }
        block.panels(panels, 0, nr, stride);
    }

    private void copy(Memory from, long fromOffset, Memory to, long toOffset, long count) {
        MemorySegment.copy(
                from.segment, element.bytes(fromOffset), to.segment, element.bytes(toOffset), element.bytes(count));
    }
}
