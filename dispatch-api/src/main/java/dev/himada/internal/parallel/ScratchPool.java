package dev.himada.internal.parallel;

import dev.himada.internal.waiting.Slot;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Scratch objects that calls borrow without a lock. It grows with the number of calls running at once, which the
 * processors bound, and not with the number of threads, as thread-locals would under virtual threads.
 */
public final class ScratchPool<T> {
    private static final int SLOTS = Integer.highestOneBit(Runtime.getRuntime().availableProcessors() * 4);

    private static final List<ScratchPool<?>> SHARED = new CopyOnWriteArrayList<>();

    private final Slot<T>[] slots;
    private final Supplier<T> factory;
    private final @Nullable Consumer<T> free;

    /** What the slots had no room for. It is reused until it is collected, so a crowd of callers makes no more garbage. */
    private final Queue<WeakReference<T>> surplus = new ConcurrentLinkedQueue<>();

    public ScratchPool(Supplier<T> factory) {
        this(SLOTS, factory, null);
    }

    /**
     * Makes a pool that holds on to at most {@code most} idle items.
     *
     * @param free frees an item's native memory, if it has any
     */
    @SuppressWarnings("unchecked") // Only slots of T are put in the array.
    public ScratchPool(int most, Supplier<T> factory, @Nullable Consumer<T> free) {
        this.factory = factory;
        this.free = free;
        this.slots = (Slot<T>[]) new Slot<?>[Integer.highestOneBit(most)];
        for (int i = 0; i < slots.length; i++) {
            slots[i] = Slot.empty();
        }
    }

    /** Returns a pool for a static field, which all engines use and {@link #clearShared} empties. */
    public static <T> ScratchPool<T> shared(Supplier<T> factory, @Nullable Consumer<T> free) {
        ScratchPool<T> pool = new ScratchPool<>(SLOTS, factory, free);
        SHARED.add(pool);
        return pool;
    }

    /** Empties every shared pool. Engines that are still open fill them again as they need. */
    public static void clearShared() {
        for (ScratchPool<?> pool : SHARED) {
            pool.clear();
        }
    }

    public T take() {
        T item = poll();
        return item != null ? item : factory.get();
    }

    private @Nullable T poll() {
        for (int i = 0; i < slots.length; i++) {
            Slot<T> slot = slot(i);
            T item = slot.get();
            if (item != null && slot.compareAndSet(item, null)) {
                return item;
            }
        }
        for (WeakReference<T> spare; (spare = surplus.poll()) != null; ) {
            T item = spare.get();
            if (item != null) {
                return item;
            }
        }
        return null;
    }

    public void give(T item) {
        for (int i = 0; i < slots.length; i++) {
            Slot<T> slot = slot(i);
            if (slot.get() == null && slot.compareAndSet(null, item)) {
                return;
            }
        }
        surplus.add(new WeakReference<>(item));
    }

    /** Drops and frees the idle items. */
    public void clear() {
        // Callers may be giving items back meanwhile, so this takes no more than there can be now.
        for (int left = slots.length + surplus.size(); left > 0; left--) {
            T item = poll();
            if (item != null && free != null) {
                free.accept(item);
            }
        }
    }

    /** Each thread starts at its own slot, and so tends to get back the item that is still in its cache. */
    private Slot<T> slot(int probe) {
        return slots[(int) Thread.currentThread().threadId() + probe & slots.length - 1];
    }
}
