package dev.himada.engine;

import dev.himada.ThermalPolicy;
import dev.himada.race.Cancelled;
import dev.himada.spi.Threads;
import dev.himada.spi.device.Accelerator;
import dev.himada.thermal.Pressure;
import dev.himada.thermal.Sensor;
import dev.himada.thermal.Thermometer;
import dev.himada.trace.TemperatureEvent;
import dev.himada.trace.ThreadTrace;
import dev.himada.trace.Tracing;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one thread of an engine that measures and decides. Other threads hand it tasks, so its state needs no locks. */
final class AdaptationThread extends Thread implements ThreadTrace.Unseen {
    /** A program that is over sooner than this should not wait at exit for libraries that it never used to load. */
    private static final long GRACE_NANOS = 100_000_000;

    private record Task(Consumer<Adapter> action, CompletableFuture<Boolean> done) {}

    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();
    private final EngineRuntime core;
    private final long intervalNanos;
    private volatile boolean closed;
    private volatile boolean paused;
    private volatile @Nullable Pressure pressure;
    private @Nullable Adapter adapter;
    private @Nullable Thermometer thermometer;
    private @Nullable Thermometer deviceThermometer;

    AdaptationThread(EngineRuntime core, Duration interval) {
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
                core.outlets.trace();
                Task task = tasks.poll();
                if (task != null) {
                    perform(task);
                } else if (paused) {
                    idle(System.nanoTime() + intervalNanos);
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
        finish();
    }

    private void finish() {
        try {
            if (adapter != null) {
                adapter.flush();
            }
        } catch (RuntimeException | Error e) {
            Log.warn("The last events could not be written", e);
        } finally {
            for (Task task : tasks) {
                task.done().complete(false);
            }
            if (thermometer != null) {
                thermometer.close();
            }
            if (deviceThermometer != null) {
                deviceThermometer.close();
            }
        }
    }

    /** The work just done may have used up the permit of a wake-up, so this looks again before it parks. */
    private void idle(long until) {
        Thread.interrupted();
        core.outlets.publishBean();
        if (adapter != null) {
            adapter.flush();
        }
        if (!closed && tasks.isEmpty() && (paused || !core.hasPending())) {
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
            LockSupport.parkNanos(nextTick - System.nanoTime());
        }
    }

    private Adapter adapter() {
        if (adapter == null) {
            Climate climate = new Climate(core.settings.thermalPolicy, this::pressure, this::devicePressure);
            Measurer measurer = new AccountedMeasurer(Measurer.real(core.settings.scratchBytes), core.ledger);
            adapter = new Adapter(core, measurer, climate, this::checkpoint);
            adapter.tick();
        }
        return adapter;
    }

    private Pressure pressure() {
        if (core.settings.thermalPolicy != ThermalPolicy.OFF) {
            if (thermometer == null) {
                thermometer = core.newThermometer();
            }
            pressure = traced("cpu", thermometer.read());
        }
        return lastPressure();
    }

    private Pressure devicePressure() {
        Accelerator gpu = core.backends.accelerator();
        if (gpu == null || core.settings.thermalPolicy == ThermalPolicy.OFF) {
            return Pressure.unknown("no GPU is watched");
        }
        if (deviceThermometer == null) {
            deviceThermometer = new Thermometer(() -> {
                Accelerator.Heat heat = gpu.heat();
                return new Sensor.Reading(heat.celsius(), heat.limit(), heat.throttles());
            });
        }
        Pressure read = traced(gpu.residence().name(), deviceThermometer.read());
        return new Pressure(read.level(), read.celsius(), gpu.residence().name() + " " + read.detail());
    }

    private static Pressure traced(String source, Pressure reading) {
        if (Tracing.recording()) {
            TemperatureEvent.emit(source, reading);
        }
        return reading;
    }

    Pressure lastPressure() {
        Pressure last = pressure;
        return last != null ? last : Pressure.unknown("no sensor has been read");
    }

    private void checkpoint() {
        if (closed) {
            throw new Cancelled();
        }
    }

    private void perform(Task task) {
        try {
            task.action().accept(adapter());
            adapter().flush();
            core.outlets.publishBean();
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

    /** Runs an action on this thread, without waiting for it. */
    void post(Consumer<Adapter> action) {
        if (!closed) {
            tasks.add(new Task(action, new CompletableFuture<>()));
            wake();
        }
    }

    /** Sets whether ticks and background tuning are suspended. A race in progress is finished first. */
    void pause(boolean suspend) {
        paused = suspend;
        wake();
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
