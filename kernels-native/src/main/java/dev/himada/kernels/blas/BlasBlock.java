package dev.himada.kernels.blas;

import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.gemm.HostMatrix;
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
    static BlasBlock of(HostMatrix matrix, MemorySegment staging, boolean copyIn) {
        Region lines = matrix.stored();
        Memory memory = lines.memory();
        Element element = lines.element();
        long stride = Math.max(lines.cols(), lines.stride());
        if (memory.segment.isNative()
                && !memory.confined
                && (memory.traits & Memory.MAPPED) == 0
                && memory.segment.address() % element.bytes() == 0
                && stride * Math.max(lines.rows(), lines.cols()) <= Integer.MAX_VALUE) {
            return new BlasBlock(
                    memory.segment.asSlice(element.bytes(lines.offset())), (int) stride, matrix.transposed());
        }
        if (copyIn) {
            lines.copyTo(staging.asSlice(0, lines.bytes()), 0, Workers.NONE);
        }
        return new BlasBlock(staging, (int) lines.cols(), matrix.transposed());
    }

    /** Copies an output back, if it was staged. */
    void store(Region to, MemorySegment staging) {
        if (segment.equals(staging)) {
            to.copyFrom(staging.asSlice(0, to.bytes()), 0, Workers.NONE);
        }
    }
}
