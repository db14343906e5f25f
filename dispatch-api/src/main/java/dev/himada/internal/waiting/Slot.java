package dev.himada.internal.waiting;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** An atomic reference with a cache line to itself. */
public abstract class Slot<T> extends Padded {
    @SuppressWarnings("rawtypes") // A class literal has no type arguments.
    private static final AtomicReferenceFieldUpdater<Slot, @Nullable Object> VALUE =
            AtomicReferenceFieldUpdater.newUpdater(Slot.class, Object.class, "value");

    private volatile @Nullable T value;

    /** The JVM lays out a subclass's fields last, so these come after the value. */
    @SuppressWarnings("unused") // They only take up room.
    private static final class Whole<T> extends Slot<T> {
        private long q0;
        private long q1;
        private long q2;
        private long q3;
        private long q4;
        private long q5;
        private long q6;
    }

    private Slot() {}

    public static <T> Slot<T> empty() {
        return new Whole<>();
    }

    public final @Nullable T get() {
        return value;
    }

    public final void clear() {
        value = null;
    }

    public final boolean compareAndSet(@Nullable T expected, @Nullable T next) {
        return VALUE.compareAndSet(this, expected, next);
    }
}
