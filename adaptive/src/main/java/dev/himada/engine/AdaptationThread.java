package dev.himada.engine;

import dev.himada.tune.Cancelled;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one thread of an engine that measures and decides. Other threads hand it tasks, so its state needs no locks. */
final class AdaptationThread extends Thread {
    /** A program that is over sooner than this should not wait at exit for libraries that it never used to load. */
    private static final long GRACE_NANOS = 100_000_000;

    private record Task(Consumer<Adapter> action, CompletableFuture<Boolean> done) {}

    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();
    private final Core core;
    private final long intervalNanos;
    private volatile boolean closed;
    private @Nullable Adapter adapter;

    AdaptationThread(Core core, Duration interval) {
        super(null, null, "himada-adapt", 0, false);
        this.core = core;
        this.intervalNanos = interval.toNanos();
        setDaemon(true);
        setContextClassLoader(AdaptationThread.class.getClassLoader());
    }

    @Override
    public void run() {
        long nextTick = System.nanoTime() + Math.min(GRACE_NANOS, intervalNanos);
        while (!closed && tasks.isEmpty() && nextTick - System.nanoTime() > 0) {
            LockSupport.parkNanos(nextTick - System.nanoTime());
        }
        while (!closed) {
            try {
                Task task = tasks.poll();
                if (task != null) {
                    perform(task);
                } else if (System.nanoTime() - nextTick >= 0) {
                    nextTick = System.nanoTime() + intervalNanos;
                    adapter().tick();
                    adapter().work();
                } else if (!adapter().work()) {
                    idle(nextTick);
                }
            } catch (Throwable e) {
                survive(e, nextTick);
            }
        }
        tasks.forEach(task -> task.done().complete(false));
    }

    /** The work just done may have used up the permit of a wake-up, so this looks again before it parks. */
    private void idle(long until) {
        Thread.interrupted();
        if (!closed && tasks.isEmpty() && !core.hasPending()) {
            LockSupport.parkNanos(until - System.nanoTime());
        }
    }

    private void survive(Throwable failure, long nextTick) {
        if (!(failure instanceof Cancelled)) {
            try {
                Log.warn("Adaptation failed, and goes on at the next tick", failure);
            } catch (Throwable e) {
                // Logging needs memory too, and this thread must outlive the lack of it.
            }
            idle(nextTick);
        }
    }

    private Adapter adapter() {
        if (adapter == null) {
            adapter = core.newAdapter(this::checkpoint);
        }
        return adapter;
    }

    private void checkpoint() {
        if (closed) {
            throw new Cancelled();
        }
    }

    private void perform(Task task) {
        try {
            task.action().accept(adapter());
            task.done().complete(true);
        } catch (Cancelled e) {
            task.done().complete(false);
        } catch (OutOfMemoryError e) {
            // The tuner's lack of memory is not the caller's. The buckets keep their defaults.
            task.done().complete(true);
        } catch (Throwable e) {
            task.done().completeExceptionally(e);
        }
    }

    /** Runs an action on this thread and waits for it. An interrupt neither ends the wait nor is lost. */
    void call(Consumer<Adapter> action) {
        if (Thread.currentThread() == this) {
            throw new IllegalStateException("a listener or a kernel cannot wait for the engine that is running it");
        }
        Task task = new Task(action, new CompletableFuture<>());
        tasks.add(task);
        wake();
        if (closed || !task.done().join()) {
            tasks.remove(task);
            throw new IllegalStateException("the engine is closed, so it tunes no more");
        }
    }

    void wake() {
        LockSupport.unpark(this);
    }

    /** Abandons the work in progress and waits for the thread to end. */
    void close() {
        closed = true;
        wake();
        if (Thread.currentThread() != this) {
            Threads.join(this);
        }
    }
}
