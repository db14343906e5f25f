package dev.himada.kernels.natives;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.api.Activation;
import dev.himada.spi.Memory;
import dev.himada.spi.leaf.Tiles;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** The calls into the C tiles of a matrix product. */
record TilesF32Heap(int rows, int columns, MemorySegment packer, MemorySegment multiplier) implements Tiles<float[]> {
    private static final AddressLayout POINTER = Downcalls.pointer(float[].class);

    private static final MethodHandle PACK = Downcalls.link(
            FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, POINTER, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS));

    private static final MethodHandle MULTIPLY = Downcalls.link(FunctionDescriptor.ofVoid(
            JAVA_LONG,
            JAVA_LONG,
            JAVA_LONG,
            POINTER,
            JAVA_LONG,
            JAVA_LONG,
            JAVA_LONG,
            ADDRESS,
            JAVA_LONG,
            JAVA_LONG,
            JAVA_LONG,
            POINTER,
            JAVA_LONG,
            JAVA_LONG,
            JAVA_DOUBLE,
            JAVA_DOUBLE,
            POINTER,
            JAVA_LONG,
            JAVA_BOOLEAN,
            JAVA_INT));

    @Override
    public boolean packsOffHeap() {
        return true;
    }

    @Override
    public void pack(int k, int n, float[] b, long bOffset, long bRow, long bCol, Memory panels) {
        try {
            PACK.invokeExact(packer, (long) k, (long) n, Segments.of(b), bOffset, bRow, bCol, panels.segment);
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
        int function = activation.ordinal();
        try {
            MULTIPLY.invokeExact(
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
                    function);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }
}
