package dev.himada.spi.parallel;

import java.util.function.Supplier;

/**
 * Scratch objects that calls borrow without a lock. It grows with the number of calls running at once, which the
 * processors bound, and not with the number of threads, as thread-locals would under virtual threads.
 */
public final class ScratchPool<T> {
    private static final int SLOTS = Integer.highestOneBit(Runtime.getRuntime().availableProcessors() * 4);

    @SuppressWarnings("unchecked") // Only slots of T are put in it.
    private final Slot<T>[] slots = (Slot<T>[]) new Slot<?>[SLOTS];

    private final Supplier<T> factory;

    public ScratchPool(Supplier<T> factory) {
        this.factory = factory;
        for (int i = 0; i < SLOTS; i++) {
            slots[i] = Slot.empty();
        }
    }

    public T take() {
        for (int i = 0; i < SLOTS; i++) {
            Slot<T> slot = slot(i);
            T item = slot.get();
            if (item != null && slot.compareAndSet(item, null)) {
                return item;
            }
        }
        return factory.get();
    }

    /** Returns an item to the pool, or drops it if the pool is full. */
    public void give(T item) {
        for (int i = 0; i < SLOTS; i++) {
            Slot<T> slot = slot(i);
            if (slot.get() == null && slot.compareAndSet(null, item)) {
                return;
            }
        }
    }

    /** Each thread starts at its own slot, and so tends to get back the item that is still in its cache. */
    private Slot<T> slot(int probe) {
        return slots[(int) Thread.currentThread().threadId() + probe & SLOTS - 1];
    }
}
