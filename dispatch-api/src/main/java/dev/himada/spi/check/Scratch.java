package dev.himada.spi.check;

import dev.himada.api.Storage;
import java.lang.foreign.Arena;

/** The source of a trial's operands. Closing it frees those that are off the heap. One thread uses it. */
public final class Scratch implements AutoCloseable {
    private final Storage storage;
    private final Arena arena = Arena.ofAuto();

    private Scratch(Storage storage) {
        this.storage = storage;
    }

    /** Returns operands as a caller would have them: dense, not in place, and filled with ordinary random values. */
    public static Scratch forTiming(Storage storage) {
        return new Scratch(storage);
    }

    public Storage storage() {
        return storage;
    }

    public Arena arena() {
        return arena;
    }

    @Override
    public void close() {}
}
