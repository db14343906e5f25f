package dev.himada.internal.parallel;

import dev.himada.internal.waiting.Padded;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** An atomic count with a cache line to itself, so that changing it takes nothing else from other cores' caches. */
abstract class Counter extends Padded {
    private static final AtomicIntegerFieldUpdater<Counter> VALUE =
            AtomicIntegerFieldUpdater.newUpdater(Counter.class, "value");

    private volatile int value;

    /** The JVM lays out a subclass's fields last, so these come after the value. */
    @SuppressWarnings("unused") // They only take up room.
    private static final class Whole extends Counter {
        private long q0;
        private long q1;
        private long q2;
        private long q3;
        private long q4;
        private long q5;
        private long q6;
    }

    private Counter() {}

    static Counter zero() {
        return new Whole();
    }

    final int get() {
        return value;
    }

    final void reset(int count) {
        VALUE.lazySet(this, count);
    }

    /** Returns the count before the change. */
    final int add(int change) {
        return VALUE.getAndAdd(this, change);
    }

    /** Adds as much of {@code wanted} as keeps the count within {@code limit}, and returns how much that is. */
    final int addUpTo(int wanted, int limit) {
        while (true) {
            int count = get();
            int granted = Math.min(wanted, limit - count);
            if (granted <= 0) {
                return 0;
            } else if (VALUE.compareAndSet(this, count, count + granted)) {
                return granted;
            }
        }
    }
}
