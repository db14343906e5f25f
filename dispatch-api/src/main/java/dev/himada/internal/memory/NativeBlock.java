package dev.himada.internal.memory;

import dev.himada.internal.jdk21.Jdk21;
import dev.himada.internal.jdk21.UncountedMemory;
import dev.himada.internal.waiting.PollingLock;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Cleaner;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Native memory that is freed once its owner is unreachable. An automatic arena would do the same, but it counts against
 * {@code -XX:MaxDirectMemorySize}, which belongs to the program and is often only a few megabytes.
 */
final class NativeBlock {

    private static final Cleaner CLEANER = Cleaner.create();
    private static final MethodHandle CLOSE = closeHandle();

    /**
     * Native memory does not trigger garbage collection, so a collection is requested once at least this much more has
     * been allocated.
     */
    private static final long LEAST_GROWTH =
            Math.max(64L << 20, Runtime.getRuntime().maxMemory() / 4);

    /** The size of each block that may still be in use, by its owner. */
    private static final Map<Object, Long> SIZES = new WeakHashMap<>();

    private static final PollingLock LOCK = new PollingLock();
    private static long allocated;
    private static long limit = LEAST_GROWTH;

    private final Arena arena = Arena.ofShared();
    final MemorySegment segment;

    /** Allocates zeroed memory that starts on a cache line. */
    NativeBlock(long bytes) {
        segment = UncountedMemory.allocate(arena, bytes);
    }

    private static MethodHandle closeHandle() {
        try {
            return MethodHandles.publicLookup().findVirtual(Arena.class, "close", MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Has this freed after its owner, and returns the means to free it sooner. */
    Cleaner.Cleanable ownedBy(Object owner) {
        // The cleaner's action must not be of a class of ours. It would keep our class loader reachable, and with it
        // any owner in a static field.
        Cleaner.Cleanable cleanable = CLEANER.register(owner, Jdk21.proxy(Runnable.class, CLOSE.bindTo(arena)));
        LOCK.lock();
        try {
            account(owner);
        } finally {
            LOCK.unlock();
        }
        return cleanable;
    }

    /** Stops counting an owner's block, which has been freed, so that it does not bring on a collection. */
    static void forget(Object owner) {
        LOCK.lock();
        try {
            SIZES.remove(owner);
        } finally {
            LOCK.unlock();
        }
    }

    private void account(Object owner) {
        SIZES.put(owner, segment.byteSize());
        allocated += segment.byteSize();
        if (allocated > limit && countOwned() > limit) {
            System.gc();
            limit = countOwned() + Math.max(allocated, LEAST_GROWTH);
        }
    }

    private static long countOwned() {
        allocated = 0;
        // Iterating skips the owners that have been collected.
        for (long size : SIZES.values()) {
            allocated += size;
        }
        return allocated;
    }
}
