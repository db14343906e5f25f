package dev.himada.kernels.blas;

import dev.himada.spi.memory.Element;
import dev.himada.spi.memory.Memory;
import java.lang.foreign.MemorySegment;

/**
 * A block of a matrix in native memory, as BLAS takes it.
 *
 * @param stride the elements between its contiguous lines, which are its columns if it is transposed
 */
record Block(MemorySegment segment, int stride, boolean transposed) {
    /** Returns an operand's block: in place if any thread may pass it to native code, else copied to {@code stage}. */
    static Block of(
            Element element,
            Object base,
            long offset,
            long rowStride,
            long colStride,
            int rows,
            int cols,
            MemorySegment stage,
            boolean copyIn) {
        boolean transposed = colStride != 1;
        int width = transposed ? rows : cols;
        long stride = Math.max(width, transposed ? colStride : rowStride);
        if (base instanceof Memory memory
                && memory.segment.isNative()
                && !memory.confined
                && memory.segment.address() % element.bytes() == 0
                && stride * Math.max(rows, cols) <= Integer.MAX_VALUE) {
            return new Block(memory.segment.asSlice(offset * element.bytes()), (int) stride, transposed);
        }
        if (copyIn) {
            copy(element, segment(base), offset, stride, stage, 0, width, transposed ? cols : rows, width);
        }
        return new Block(stage, width, transposed);
    }

    /** Copies an output back, if it was staged. */
    void store(Element element, Object base, long offset, long rowStride, int rows, int cols, MemorySegment stage) {
        if (segment.equals(stage)) {
            copy(element, stage, 0, stride, segment(base), offset, rowStride, rows, cols);
        }
    }

    private static void copy(
            Element element,
            MemorySegment from,
            long fromOffset,
            long fromStride,
            MemorySegment to,
            long toOffset,
            long toStride,
            int lines,
            int width) {
        long bytes = element.bytes();
        for (int line = 0; line < lines; line++) {
            MemorySegment.copy(
                    from,
                    (fromOffset + line * fromStride) * bytes,
                    to,
                    (toOffset + line * toStride) * bytes,
                    width * bytes);
        }
    }

    private static MemorySegment segment(Object base) {
        if (base instanceof Memory memory) {
            return memory.segment;
        }
        return base instanceof float[] floats ? MemorySegment.ofArray(floats) : MemorySegment.ofArray((double[]) base);
    }
}
