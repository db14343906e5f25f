package dev.himada.kernels.vector;

import dev.himada.spi.kernel.ByteDot;
import dev.himada.spi.kernel.Search;
import dev.himada.spi.leaf.ByteLeaves;

/** Says which loop serves each operation on bytes. */
final class LeavesI8WideHeap implements ByteLeaves<byte[]> {
    @Override
    public Search<byte[]> indexOf() {
        return new SearchI8WideHeap();
    }

    @Override
    public ByteDot<byte[]> dot() {
        return new DotI8WideHeap();
    }
}
