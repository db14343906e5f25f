package dev.himada.trace;

import dev.himada.Operation;
import dev.himada.internal.Shape;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one thread is in the middle of while it is traced: operations, and calls. */
public final class ThreadTrace {
    /**
     * Calls nest only through users' own families. A call that throws never frees its slot, so the slots are reused as
     * a ring.
     */
    private static final int SLOTS = 16;

    /** A thread that held its state strongly would keep this class loader alive, so the class holds it instead. */
    private static final ThreadLocal<WeakReference<ThreadTrace>> CURRENT = ThreadLocal.withInitial(ThreadTrace::create);

    private static final Map<Thread, ThreadTrace> ALL = Collections.synchronizedMap(new WeakHashMap<>());
    private static final AtomicLong OPERATION_IDS = new AtomicLong();
    private static final AtomicInteger EPOCH = new AtomicInteger();

    /** A thread of the engine's own. What it does on a device is tuning, and is traced only as that. */
    public interface UntracedThread {}

    private final @Nullable CallEvent[] calls = new CallEvent[SLOTS];
    private int depth;
    private @Nullable Scope scope;
    private boolean offloading;
    private boolean untraced = Thread.currentThread() instanceof UntracedThread;
    private int epoch;
    private long sequence;

    private static final class Scope implements Operation {
        final OperationEvent event = new OperationEvent();

        @Nullable
        Scope parent;

        final long id = OPERATION_IDS.incrementAndGet();
        final String name;
        volatile boolean closed;

        Scope(String name, @Nullable Scope parent) {
            this.name = name;
            this.parent = parent;
            event.name = name;
            event.id = id;
            event.parentId = parent == null ? 0 : parent.id;
            event.begin();
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                // Closed parents are skipped, or a chain of overlapping operations would keep every earlier one
                // reachable.
                parent = firstOpen(parent);
                event.commit();
            }
        }
    }

    private ThreadTrace() {}

    private static WeakReference<ThreadTrace> create() {
        return new WeakReference<>(ALL.computeIfAbsent(Thread.currentThread(), absent -> new ThreadTrace()));
    }

    public static ThreadTrace current() {
        return Objects.requireNonNull(CURRENT.get().get());
    }

    /** Has each thread number its calls from 0 again, for a new recording. */
    static void restartCounts() {
        EPOCH.incrementAndGet();
    }

    public Operation open(String name) {
        Scope opened = new Scope(name, scope());
        scope = opened;
        return opened;
    }

    /** Returns the innermost operation that is open. They may have been closed in any order, and by any thread. */
    private @Nullable Scope scope() {
        scope = firstOpen(scope);
        return scope;
    }

    private static @Nullable Scope firstOpen(@Nullable Scope from) {
        Scope found = from;
        while (found != null && found.closed) {
            found = found.parent;
        }
        return found;
    }

    /** Begins the event of a call, and returns what {@link #end} needs to find it. */
    public int begin(Subject subject, int weight) {
        CallEvent event = new CallEvent();
        event.weight = weight;
        int slot = depth;
        depth = (slot + 1) % SLOTS;
        calls[slot] = event;
        offloading = subject.onDevice();
        event.begin();
        return slot;
    }

    public void end(int slot, Subject subject, Shape shape) {
        CallEvent event = calls[slot];
        calls[slot] = null;
        depth = slot;
        offloading = false;
        if (event != null && !untraced) {
            event.end();
            if (epoch != EPOCH.get()) {
                epoch = EPOCH.get();
                sequence = 0;
            }
            event.sequence = sequence++;
            Scope within = scope();
            event.operation = within == null ? null : within.name;
            event.operationId = within == null ? 0 : within.id;
            event.describe(subject, shape);
            event.commit();
        }
    }

    /** Returns on whose behalf this thread gives a device work, or null if on the engine's own. */
    public @Nullable Origin origin() {
        Scope within = scope();
        return untraced
                ? null
                : new Origin(within == null ? null : within.name, within == null ? 0 : within.id, offloading);
    }

    <T> T untraced(Supplier<T> work) {
        boolean before = untraced;
        untraced = true;
        try {
            return work.get();
        } finally {
            untraced = before;
        }
    }
}
