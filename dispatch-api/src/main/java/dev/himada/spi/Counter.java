package dev.himada.spi;

import java.util.concurrent.atomic.AtomicIntegerArray;

/** An atomic count with a cache line to itself, so that changing it takes nothing else from other cores' caches. */
final class Counter {
    private static final int MIDDLE = 16;

    private final AtomicIntegerArray cells = new AtomicIntegerArray(2 * MIDDLE);

    int get() {
        return cells.get(MIDDLE);
    }

    void reset() {
        cells.setRelease(MIDDLE, 0);
    }

    /** Returns the count before the change. */
    int add(int change) {
        return cells.getAndAdd(MIDDLE, change);
    }

    /** Adds as much of {@code wanted} as keeps the count within {@code limit}, and returns how much that is. */
    int addUpTo(int wanted, int limit) {
        while (true) {
            int count = get();
            int granted = Math.min(wanted, limit - count);
            if (granted <= 0) {
                return 0;
            } else if (cells.compareAndSet(MIDDLE, count, count + granted)) {
                return granted;
            }
        }
    }
}
