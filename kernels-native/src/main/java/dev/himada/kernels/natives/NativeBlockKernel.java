package dev.himada.kernels.natives;

import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.BlockKernel;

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
}
