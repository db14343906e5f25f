package dev.himada.internal.check;

import dev.himada.internal.jdk21.UncountedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The native memory of a {@link Scratch}. Successive trials reuse it, because closing a shared arena is slow. */
final class ScratchArena implements AutoCloseable {

    private final Map<Integer, MemorySegment> blocks = new HashMap<>();
    private @Nullable Arena arena;

    /** Returns aligned memory for the operand numbered {@code slot}, in place of any that it had before. */
    MemorySegment take(int slot, long bytes) {
        MemorySegment block = blocks.get(slot);
        if (block == null || block.byteSize() < bytes) {
            if (arena == null) {
                arena = Arena.ofShared();
            }
            block = UncountedMemory.allocate(arena, block == null ? bytes : Math.max(bytes, 2 * block.byteSize()));
            blocks.put(slot, block);
        }
        return block.asSlice(0, bytes);
    }

    @Override
    public void close() {
        blocks.clear();
        if (arena != null) {
            arena.close();
            arena = null;
        }
    }
}
