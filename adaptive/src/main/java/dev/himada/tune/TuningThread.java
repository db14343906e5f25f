package dev.himada.tune;

import dev.himada.dispatch.Cancelled;
import dev.himada.log.Log;
import dev.himada.race.LoadProbe;
import dev.himada.settings.Settings;
import dev.himada.spi.waiting.Threads;
import dev.himada.trace.ThreadTrace;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one thread of an engine that measures and decides. Other threads hand it tasks, so its state needs no locks. */
public final class TuningThread extends Thread implements ThreadTrace.UntracedThread {
    /** A program that is over sooner than this should not wait at exit for libraries that it never used to load. */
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
    private @Nullable Thermometers thermometers;

    public TuningThread(TuningContext engine) {
        super(null, null, "himada-adapt", 0, false);
        this.engine = engine;
        this.intervalNanos = engine.settings().interval.toNanos();
        setDaemon(true);
        setContextClassLoader(TuningThread.class.getClassLoader());
    }

    @Override
    public void run() {
        idle(started + Math.min(GRACE_NANOS, intervalNanos));
        long nextTick = started + intervalNanos;
        while (!closed) {
            try {
                woken = false;
                Task task = tasks.poll();
                if (task != null) {
                    perform(task);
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
        finish();
    }

    private void finish() {
        try {
            if (loop != null) {
                loop.stopRaces();
                loop.flush();
            }
        } catch (RuntimeException | Error e) {
            Log.warn("The last events could not be written", e);
        } finally {
            for (Task task : tasks) {
                task.done().complete(false);
            }
            if (thermometers != null) {
                thermometers.close();
            }
        }
    }

    /** The work just done may have used up the permit of a wake-up, so a flag says whether there was one. */
    private void idle(long until) {
        while (!woken && !closed && until - System.nanoTime() > 0) {
            Thread.interrupted();
            LockSupport.parkNanos(until - System.nanoTime());
        }
    }

    private void logAndWait(Throwable failure, long nextTick) {
        if (!(failure instanceof Cancelled)) {
            try {
                Log.warn("Adaptation failed, and goes on at the next tick", failure);
            } catch (Throwable e) {
                // Logging needs memory too, and this thread must outlive the lack of it.
            }
            idle(nextTick);
        }
    }

    private TuningLoop loop() {
        if (loop == null) {
            engine.exporters().trace();
            thermometers = new Thermometers(engine);
            Settings settings = engine.settings();
            LoadProbe probe = new LoadProbe(engine.workers(), engine.ownWorkers());
            loop = new TuningLoop(
                    engine,
                    new RealMeasurer(started, settings.scratchBytes, probe, engine.stats()),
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
        woken = true;
        LockSupport.unpark(this);
    }

    /** Abandons the work in progress and waits for the thread to end. */
    public void close() {
        closed = true;
        wake();
        if (Thread.currentThread() != this) {
            Threads.join(this);
        }
    }
}
