package dev.himada.kernels.natives;

import dev.himada.api.Activation;
import dev.himada.spi.Memory;
import dev.himada.spi.leaf.Tiles;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The calls into the C tiles of a matrix product. */
record TilesF32Heap(int rows, int columns, MemorySegment packer, MemorySegment multiplier) implements Tiles<float[]> {
    @Override
    public boolean packsOffHeap() {
        return true;
    }

    @Override
    public void pack(int k, int n, float[] b, long bOffset, long bRow, long bCol, Memory panels) {
        try {
            Downcalls.Pack.HANDLE.invokeExact(
                    packer, (long) k, (long) n, Segments.of(b), bOffset, bRow, bCol, panels.segment);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }

    @Override
    public void multiply(
            int m,
            int k,
            int n,
            float[] a,
            long aOffset,
            long aRow,
            long aCol,
            Memory panels,
            long panelOffset,
            int width,
            long panelStride,
            float[] c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            float @Nullable [] bias,
            long biasOffset,
            Activation activation,
            Memory spare) {
        // Choosing between bases, and not between segments, lets the JIT remove the segment.
        float[] biasOrUnread = bias == null ? c : bias;
        boolean hasBias = bias != null;
        boolean relu = activation == Activation.RELU;
        try {
            Downcalls.Multiply.HANDLE.invokeExact(
                    multiplier,
                    (long) m,
                    (long) k,
                    (long) n,
                    Segments.of(a),
                    aOffset,
                    aRow,
                    aCol,
                    panels.segment,
                    panelOffset,
                    (long) width,
                    panelStride,
                    Segments.of(c),
                    cOffset,
                    cRow,
                    alpha,
                    beta,
                    Segments.of(biasOrUnread),
                    biasOffset,
                    hasBias,
                    relu);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }
}
