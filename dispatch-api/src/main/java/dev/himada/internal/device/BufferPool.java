package dev.himada.internal.device;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps released buffers for reuse, since allocating device or pinned memory takes up to milliseconds.
 *
 * @param <T> a handle of the memory
 */
public final class BufferPool<T> {
    private static final long SMALLEST = 4096;

    /**
     * A buffer in use.
     *
     * @param bytes at least what was asked for
     */
    public record Lease<T>(T memory, long bytes, long id) {}

    /** Shared by all pools, since one trace may hold several. */
    private static final AtomicLong IDS = new AtomicLong();

    private final LongFunction<T> allocate;
    private final Consumer<T> free;
    private final long limit;
    private final long idleLimit;
    private final @Nullable DeviceObserver observer;
    private final Set<Lease<T>> leased = new HashSet<>();

    /** The longest idle first. */
    private final Deque<Lease<T>> idle = new ArrayDeque<>();

    private long leasedBytes;
    private long idleBytes;

    /**
     * Makes an empty pool.
     *
     * @param free must not throw
     * @param limit the most bytes, in use or idle
     */
    public BufferPool(
            LongFunction<T> allocate, Consumer<T> free, long limit, long idleLimit, @Nullable DeviceObserver observer) {
        this.allocate = allocate;
        this.free = free;
        this.limit = limit;
        this.idleLimit = idleLimit;
        this.observer = observer;
    }

    /** Returns the size of the buffer that a request gets. Eight sizes to each doubling waste at most an eighth. */
    public static long rounded(long bytes) {
        long step = Math.max(SMALLEST, Long.highestOneBit(bytes) / 8);
        return Math.ceilDiv(Math.max(bytes, 1), step) * step;
    }

    public synchronized Lease<T> take(long wanted) {
        long bytes = rounded(wanted);
        T reused = reuse(bytes);
        Lease<T> lease = new Lease<>(reused != null ? reused : fresh(bytes), bytes, IDS.incrementAndGet());
        leased.add(lease);
        leasedBytes += bytes;
        if (observer != null) {
            observer.allocated(lease.id, bytes, reused != null);
        }
        return lease;
    }

    private @Nullable T reuse(long bytes) {
        for (Iterator<Lease<T>> each = idle.descendingIterator(); each.hasNext(); ) {
            Lease<T> candidate = each.next();
            if (candidate.bytes == bytes) {
                each.remove();
                idleBytes -= bytes;
                return candidate.memory;
            }
        }
        return null;
    }

    private T fresh(long bytes) {
        if (bytes > limit - leasedBytes) {
            throw new DeviceFailure(
                    DeviceFailure.Kind.OUT_OF_MEMORY,
                    bytes + " bytes are needed, with " + leasedBytes + " in use of a limit of " + limit);
        }
        trim(limit - leasedBytes - bytes);
        try {
            return allocate.apply(bytes);
        } catch (DeviceFailure e) {
            if (!e.outOfMemory() || idle.isEmpty()) {
                throw e;
            }
            trim(0);
            return allocate.apply(bytes);
        }
    }

    /** Takes a buffer back. One that is not on lease, as after {@link #drain}, is ignored. */
    public synchronized void give(Lease<T> lease) {
        if (leased.remove(lease)) {
            leasedBytes -= lease.bytes;
            if (observer != null) {
                observer.released(lease.id, lease.bytes);
            }
            if (lease.bytes > idleLimit) {
                free.accept(lease.memory);
            } else {
                idle.add(lease);
                idleBytes += lease.bytes;
                trim(idleLimit);
            }
        }
    }

    private void trim(long keep) {
        while (idleBytes > keep) {
            Lease<T> oldest = idle.remove();
            idleBytes -= oldest.bytes;
            free.accept(oldest.memory);
        }
    }

    /** Returns what could be taken, given what the device itself has free. */
    public synchronized long available(long unallocated) {
        return Math.min(limit - leasedBytes, Math.min(unallocated, Long.MAX_VALUE - idleBytes) + idleBytes);
    }

    /** Frees every buffer, those on lease too. The observer does not hear of those, since they have leaked. */
    public synchronized void drain() {
        trim(0);
        leased.forEach(lease -> free.accept(lease.memory));
        leased.clear();
        leasedBytes = 0;
    }
}
