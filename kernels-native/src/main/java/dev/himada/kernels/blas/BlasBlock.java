package dev.himada.kernels.blas;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.MemorySegment;

/**
 * A block of a matrix in native memory, as BLAS takes it.
 *
 * @param stride the elements between its contiguous lines, which are its columns if it is transposed
 */
record BlasBlock(MemorySegment segment, int stride, boolean transposed) {
    /**
     * Returns a block of an operand. It is used in place if it lies in aligned native memory that any thread may
     * access and that is not mapped, since a BLAS could not survive a fault in a file. Otherwise it goes in {@code staging}, and is copied there if {@code copyIn} is set.
     */
    static BlasBlock of(
            Element element,
            Object base,
            long offset,
            long rowStride,
            long colStride,
            int rows,
            int cols,
            MemorySegment staging,
            boolean copyIn) {
        boolean transposed = colStride != 1;
        int width = transposed ? rows : cols;
        long stride = Math.max(width, transposed ? colStride : rowStride);
        if (base instanceof Memory memory
                && memory.segment.isNative()
                && !memory.confined
                && (memory.traits & Memory.MAPPED) == 0
                && memory.segment.address() % element.bytes() == 0
                && stride * Math.max(rows, cols) <= Integer.MAX_VALUE) {
            return new BlasBlock(memory.segment.asSlice(offset * element.bytes()), (int) stride, transposed);
        }
        if (copyIn) {
            copy(
                    element,
                    element.memoryOf(base).segment,
                    offset,
                    stride,
                    staging,
                    0,
                    width,
                    transposed ? cols : rows,
                    width);
        }
        return new BlasBlock(staging, width, transposed);
    }

    /** Copies an output back, if it was staged. */
    void store(Element element, Object base, long offset, long rowStride, int rows, int cols, MemorySegment staging) {
        if (segment.equals(staging)) {
            copy(element, staging, 0, stride, element.memoryOf(base).segment, offset, rowStride, rows, cols);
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
}
