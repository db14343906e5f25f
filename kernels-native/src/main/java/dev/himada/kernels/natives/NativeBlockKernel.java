package dev.himada.kernels.natives;

import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.BlockKernel;
import dev.himada.ops.analytics.ListedRows;
import dev.himada.ops.attention.KeyScan;
import java.lang.foreign.MemorySegment;

/** The call into a C microkernel of the routines. Its segments are all ready-made, so it serves every type and storage. */
record NativeBlockKernel(long kernel) implements BlockKernel {
    @Override
    public long run(Block a, Block b, Block out, double pivot) {
        return Calls.Block.call(
                kernel,
                a.memory(),
                a.offset(),
                a.stride(),
                b.memory(),
                b.offset(),
                out.memory(),
                out.offset(),
                out.stride(),
                a.rows(),
                a.cols(),
                pivot);
    }

    /** The call into a kernel on listed rows. */
    record Listed(long kernel) implements ListedRows {
        @Override
        public int move(Part part, int start, int stop) {
            Block rows = part.rows();
            Block table = part.table();
            return (int) Calls.Listed.call(
                    kernel,
                    rows.memory(),
                    rows.offset(),
                    rows.stride(),
                    rows.cols(),
                    part.ids(),
                    MemorySegment.ofArray(part.ids()),
                    start,
                    stop,
                    table.memory(),
                    table.offset(),
                    table.stride(),
                    part.counts(),
                    MemorySegment.ofArray(part.counts()),
                    part.counts().length > 0,
                    part.first(),
                    part.end());
        }
    }

    /** The call into a kernel of attention. */
    record Keys(long kernel) implements KeyScan {
        @Override
        public void scan(Block q, Block k, Block v, double scale, Block states, int head) {
            Calls.KeyScan.call(
                    kernel,
                    q.memory(),
                    q.offset(),
                    q.stride(),
                    q.rows(),
                    k.memory(),
                    k.offset(),
                    k.stride(),
                    k.cols(),
                    v.memory(),
                    v.offset(),
                    v.stride(),
                    v.cols(),
                    k.rows(),
                    states.memory(),
                    states.offset(),
                    scale,
                    head);
        }
    }
}
