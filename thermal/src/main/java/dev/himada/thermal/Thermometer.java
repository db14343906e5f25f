package dev.himada.thermal;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads a sensor on a thread of its own, so that one that hangs costs its reader only a short wait. */
public final class Thermometer implements AutoCloseable {
    /** A reading that takes longer is picked up by a later call. */
    private static final long PATIENCE_MILLIS = 50;

    /** A reading that has been awaited for this long is hanging. Starting OSHI takes a fraction of it. */
    private static final long HANGING_NANOS = 2_000_000_000L;

    private static final long CLOSE_MILLIS = 1000;

    /** The thread ends when no reading has been asked for in this long. */
    private static final long IDLE_SECONDS = 2;

    private final Sensor sensor;
    private final LongSupplier nanoClock;
    private final PressureEstimator estimator = new PressureEstimator();
    private final ExecutorService reader =
            new ThreadPoolExecutor(0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), this::newThread);
    private volatile @Nullable Thread thread;
    private @Nullable Future<Sensor.Reading> awaited;
    private long asked;
    private Pressure latest = Pressure.unknown("the sensor has not answered yet");

    public Thermometer(Sensor sensor) {
        this(sensor, System::nanoTime);
    }

    Thermometer(Sensor sensor, LongSupplier nanoClock) {
        this.sensor = sensor;
        this.nanoClock = nanoClock;
    }

    private Thread newThread(Runnable task) {
        Thread made = Thread.ofPlatform()
                .name("himada-sensor")
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(task);
        thread = made;
        return made;
    }

    /** Returns the pressure now, or the last one if the sensor is slow. One thread calls this. */
    public Pressure read() {
        long patience = 0;
        if (awaited == null) {
            awaited = reader.submit(sensor::read);
            asked = nanoClock.getAsLong();
            patience = PATIENCE_MILLIS;
        }
        try {
            latest = estimator.judge(awaited.get(patience, TimeUnit.MILLISECONDS), nanoClock.getAsLong());
            awaited = null;
        } catch (ExecutionException e) {
            latest = Pressure.unknown("the sensor failed: " + e.getCause());
            awaited = null;
        } catch (TimeoutException e) {
            if (nanoClock.getAsLong() - asked > HANGING_NANOS) {
                latest = Pressure.unknown("the sensor does not answer");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return latest;
    }

    /** Ends the thread. One that hangs where no interrupt reaches it is a daemon, and is left behind. */
    @Override
    public void close() {
        reader.shutdownNow();
        Thread running = thread;
        try {
            if (running != null) {
                running.join(CLOSE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
