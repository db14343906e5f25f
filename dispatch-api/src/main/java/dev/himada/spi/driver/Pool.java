package dev.himada.spi.driver;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Scratch objects that calls borrow without a lock. It grows with the number of calls running at once, which the
 * processors bound, and not with the number of threads, as thread-locals would under virtual threads.
 */
public final class Pool<T> {
    /** Slots lie a cache line apart. */
    private static final int SPACING = 16;

    private static final int SLOTS = Integer.highestOneBit(Runtime.getRuntime().availableProcessors() * 4);

    private final AtomicReferenceArray<@Nullable T> slots = new AtomicReferenceArray<>(SLOTS * SPACING);
    private final Supplier<T> factory;

    public Pool(Supplier<T> factory) {
        this.factory = factory;
    }

    public T take() {
        for (int i = 0; i < SLOTS; i++) {
            int slot = slot(i);
            T item = slots.getPlain(slot);
            if (item != null && slots.compareAndSet(slot, item, null)) {
                return item;
            }
        }
        return factory.get();
    }

    /** Returns an item to the pool, or drops it if the pool is full. */
    public void give(T item) {
        for (int i = 0; i < SLOTS; i++) {
            int slot = slot(i);
            if (slots.getPlain(slot) == null && slots.compareAndSet(slot, null, item)) {
                return;
            }
        }
    }

    /** Each thread starts at its own slot, and so tends to get back the item that is still in its cache. */
    private static int slot(int probe) {
        return ((int) Thread.currentThread().threadId() + probe & SLOTS - 1) * SPACING;
    }
}
