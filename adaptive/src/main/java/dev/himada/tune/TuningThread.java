package dev.himada.tune;

import dev.himada.dispatch.Cancelled;
import dev.himada.internal.waiting.Threads;
import dev.himada.log.Log;
import dev.himada.race.LoadProbe;
import dev.himada.settings.Settings;
import dev.himada.trace.ThreadTrace;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one thread of an engine that measures and decides. Other threads hand it tasks, so its state needs no locks.
 *
 * <p>An engine that nobody can close must not keep its class loader alive. So when it has no calls it becomes dormant: it ends its
 * threads and withdraws from the JVM's registries. Its next call starts a new thread, which goes on where the last one stopped.
 */
public final class TuningThread {
    /**
     * The thread idles this long at first, so that a very short program can exit without waiting for it to load
     * libraries.
     */
    private static final long GRACE_NANOS = 100_000_000;

    private record Task(Consumer<TuningLoop> action, CompletableFuture<Boolean> done) {}

    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();
    private final TuningContext engine;
    private final long intervalNanos;
    private final long started = System.nanoTime();
    private volatile boolean closed;
    private volatile boolean paused;
    private volatile boolean woken;
    private @Nullable TuningLoop loop;
    private @Nullable RealMeasurer measurer;
    private @Nullable Thermometers thermometers;

    /** Null while the engine is dormant. */
    private final AtomicReference<@Nullable Thread> thread = new AtomicReference<>(new Runner());

    private final @Nullable IdleTimeout timeout;

    private final class Runner extends Thread implements ThreadTrace.UntracedThread {
        Runner() {
            super(null, null, "himada-adapt", 0, false);
            setDaemon(true);
            setContextClassLoader(TuningThread.class.getClassLoader());
        }

        @Override
        public void run() {
            serve();
            if (closed) {
                finish();
            } else {
                handOver();
            }
        }
    }

    /** Takes an engine, and whether it is one that is never closed. */
    public TuningThread(TuningContext engine, boolean shared) {
        this.engine = engine;
        this.intervalNanos = engine.settings().interval.toNanos();
        this.timeout = shared ? new IdleTimeout(this::calls, started) : null;
    }

    private long calls() {
        return engine.router().buckets().stream()
                .mapToLong(bucket -> bucket.usage().calls())
                .sum();
    }

    public void start() {
        Objects.requireNonNull(thread.get()).start();
    }

    /** Works until the engine is closed, or has prepared to become dormant. */
    private void serve() {
        restartTimeout();
        idle(started + Math.min(GRACE_NANOS, intervalNanos));
        long nextTick = started + intervalNanos;
        engine.workers().keepIdleThreads(true);
        engine.router().table.beforeNextCall(null);
        while (!closed) {
            try {
                woken = false;
                engine.exporters().start();
                Task task = tasks.poll();
                if (task != null) {
                    perform(task);
                    restartTimeout();
                } else if (timeout != null && timeout.expired(System.nanoTime())) {
                    withdraw(timeout);
                    return;
                } else if (paused) {
                    engine.exporters().trace();
                    loop().whilePaused();
                    idle(System.nanoTime() + intervalNanos);
                } else if (System.nanoTime() - nextTick >= 0) {
                    nextTick = System.nanoTime() + intervalNanos;
                    loop().tick();
                    loop().work();
                } else if (!loop().work()) {
                    idle(nextTick);
                }
            } catch (Throwable e) {
                logAndWait(e, nextTick);
            }
        }
    }

    private void restartTimeout() {
        if (timeout != null) {
            timeout.restart(System.nanoTime());
        }
    }

    /**
     * Prepares for dormancy: it leaves JMX and Flight Recorder and ends the workers, any of which would keep the
     * engine's class loader reachable. The loader may be closed by now, so nothing here may load a class, except the
     * flush, which may fail.
     */
    private void withdraw(IdleTimeout timeout) {
        flush();
        engine.exporters().stop();
        engine.workers().keepIdleThreads(false);
        engine.router().table.beforeNextCall(() -> {
            wake();
            engine.exporters().start();
        });
        if (timeout.called()) {
            woken = true;
        }
    }

    /**
     * Marks the engine as dormant, just before this thread ends. If something has woken it in the meantime, a successor
     * starts at once.
     */
    private void handOver() {
        if (measurer != null) {
            measurer.threadEnds();
        }
        thread.set(null);
        if (woken) {
            wake();
        }
    }

    private void finish() {
        try {
            if (loop != null) {
                loop.stopRaces();
            }
            flush();
        } finally {
            for (Task task : tasks) {
                task.done().complete(false);
            }
            if (thermometers != null) {
                thermometers.close();
            }
        }
    }

    private void flush() {
        try {
            if (loop != null) {
                loop.finish();
            }
        } catch (RuntimeException | Error e) {
            warn("The last events could not be written", e);
        }
    }

    private static void warn(String message, Throwable failure) {
        try {
            Log.warn(message, failure);
        } catch (Throwable e) {
            // Logging needs memory and classes too, and this thread must outlive the lack of them.
        }
    }

    /**
     * Parks until a time or a wake-up. It tests {@code woken} because a park in earlier work may have consumed the
     * unpark.
     */
    private void idle(long until) {
        long end = timeout != null && timeout.deadline() - until < 0 ? timeout.deadline() : until;
        while (!woken && !closed && end - System.nanoTime() > 0) {
            Thread.interrupted();
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    private void logAndWait(Throwable failure, long nextTick) {
        if (!closed) {
            warn("Adaptation failed, and goes on at the next tick", failure);
            idle(nextTick);
        }
    }

    private TuningLoop loop() {
        if (loop == null) {
            engine.exporters().trace();
            thermometers = new Thermometers(engine);
            Settings settings = engine.settings();
            LoadProbe probe = new LoadProbe(engine.workers(), engine.ownWorkers());
            measurer = new RealMeasurer(started, settings.scratchBytes, probe, engine.stats());
            loop = new TuningLoop(
                    engine,
                    measurer,
                    new ThermalState(settings.thermalPolicy, thermometers::readCpu, thermometers::readDevice),
                    this::checkpoint);
        }
        return loop;
    }

    private void checkpoint() {
        if (closed) {
            throw new Cancelled();
        }
    }

    private void perform(Task task) {
        try {
            task.action().accept(loop());
            task.done().complete(true);
        } catch (Cancelled e) {
            task.done().complete(false);
        } catch (OutOfMemoryError e) {
            // The tuner's lack of memory is not the caller's. The buckets keep their choices.
            task.done().complete(true);
        } catch (Throwable e) {
            task.done().completeExceptionally(e);
        }
    }

    /** Runs an action on this thread and waits for it. An interrupt neither ends the wait nor is lost. */
    public void call(Consumer<TuningLoop> action) {
        if (Thread.currentThread() == thread.get()) {
            throw new IllegalStateException("a listener or a kernel cannot wait for the engine that is running it");
        }
        Task task = new Task(action, new CompletableFuture<>());
        tasks.add(task);
        rouse();
        if (closed || !task.done().join()) {
            tasks.remove(task);
            throw new IllegalStateException("the engine is closed, so it tunes no more");
        }
    }

    /** Runs an action on this thread, without waiting for it. */
    public void post(Consumer<TuningLoop> action) {
        if (!closed) {
            tasks.add(new Task(action, new CompletableFuture<>()));
            wake();
        }
    }

    /** Sets whether ticks and background tuning are suspended. A race on scratch data is finished first. */
    public void pause(boolean suspend) {
        paused = suspend;
        wake();
    }

    /** Has the thread look for work now. */
    public void wake() {
        try {
            rouse();
        } catch (OutOfMemoryError e) {
            // No thread can be started. Calls keep their variants, and need none.
        }
    }

    private void rouse() {
        woken = true;
        Thread running = thread.get();
        if (running != null) {
            LockSupport.unpark(running);
            return;
        }
        Thread made = new Runner();
        if (thread.compareAndSet(null, made)) {
            try {
                made.start();
            } catch (OutOfMemoryError e) {
                thread.set(null);
                throw e;
            }
        }
    }

    /** Abandons the work in progress and waits for the thread to end. */
    public void close() {
        closed = true;
        wake();
        Thread running = thread.get();
        if (running != null && running != Thread.currentThread()) {
            Threads.join(running);
        }
    }
}
