package dev.himada.spi.check;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The native memory of a {@link Scratch}. Successive trials reuse it, because closing a shared arena is slow. */
final class ScratchArena implements AutoCloseable {
    /**
     * A downcall pays a few nanoseconds more for a shared arena's segment, which would skew the timing of short calls
     * on other kinds of storage. Blocks up to this size are therefore left to the garbage collector. A view with a
     * plain scope would do too, but making one needs native access, which the program may have denied.
     */
    private static final long SMALL_BYTES = 64 * 1024;

    private static final int CACHE_LINE = 64;

    private final boolean alwaysShared;
    private final Map<Integer, MemorySegment> blocks = new HashMap<>();
    private @Nullable Arena shared;

    ScratchArena(boolean alwaysShared) {
        this.alwaysShared = alwaysShared;
    }

    /** Returns aligned memory for the operand numbered {@code slot}, in place of any that it had before. */
    MemorySegment take(int slot, long bytes) {
        MemorySegment block = blocks.get(slot);
        if (block == null || block.byteSize() < bytes) {
            long size = block == null ? bytes : Math.max(bytes, 2 * block.byteSize());
            block = arena(size).allocate(size, CACHE_LINE);
            blocks.put(slot, block);
        }
        return block.asSlice(0, bytes);
    }

    private Arena arena(long bytes) {
        if (!alwaysShared && bytes <= SMALL_BYTES) {
            return Arena.ofAuto();
        }
        if (shared == null) {
            shared = Arena.ofShared();
        }
        return shared;
    }

    @Override
    public void close() {
        blocks.clear();
        if (shared != null) {
            shared.close();
            shared = null;
        }
    }
}
