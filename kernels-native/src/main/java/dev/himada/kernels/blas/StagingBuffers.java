package dev.himada.kernels.blas;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Native memory for a block of each operand of a product, grown to what calls need. */
final class StagingBuffers {
    private final @Nullable Memory[] buffers = new Memory[3];

    /** Returns memory that stays valid while this is reachable, until the next call with the same index. */
    MemorySegment buffer(int index, long bytes) {
        Memory buffer = buffers[index];
        if (buffer == null || buffer.segment.byteSize() < bytes) {
            if (buffer != null) {
                buffer.free();
            }
            buffer = Memory.offHeap(Element.I8, Long.highestOneBit(2 * bytes - 1));
            buffers[index] = buffer;
        }
        return buffer.segment;
    }

    void free() {
        Stream.of(buffers).filter(Objects::nonNull).forEach(Memory::free);
    }
}
