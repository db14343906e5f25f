package dev.himada.observe;

import dev.himada.call.DispatchTable;
import dev.himada.log.Log;
import dev.himada.store.Telemetry;
import dev.himada.trace.Tracing;
import java.io.IOException;
import java.nio.file.Path;
import javax.management.MBeanServerFactory;
import org.jspecify.annotations.Nullable;

/** Publishes the engine's state to Flight Recorder, JMX and the telemetry file. */
public final class MetricsExporters {
    private final DispatchTable table;
    private final EngineStats stats;
    private final @Nullable Path telemetry;
    private @Nullable Thread exitHook;
    private @Nullable Runnable removeBean;
    private boolean beanWanted;
    private boolean running;
    private boolean closed;

    public MetricsExporters(DispatchTable table, EngineStats stats, boolean jmx, @Nullable Path telemetry) {
        this.table = table;
        this.stats = stats;
        this.telemetry = telemetry;
        this.beanWanted = jmx;
    }

    /**
     * Starts what must be in place before the first call. The MXBean loads many classes, so the tuning thread registers
     * it later.
     */
    public synchronized void start() {
        if (running || closed) {
            return;
        }
        running = true;
        if (Tracing.recorderStarted()) {
            trace();
        }
        if (telemetry != null) {
            Thread hook = new Thread(null, this::writeTelemetry, "himada-telemetry", 0, false);
            try {
                Runtime.getRuntime().addShutdownHook(hook);
                exitHook = hook;
            } catch (IllegalStateException e) {
                // The JVM is exiting already, so only close() can write it.
            }
        }
    }

    /** Has calls traced whenever a recording wants them. Repeating it picks up changes to a running recording. */
    public synchronized void trace() {
        if (running) {
            Tracing.attach(table);
        }
    }

    /** Returns whether the MXBean has yet to be registered. */
    public synchronized boolean beanWanted() {
        return beanWanted && running;
    }

    /**
     * Registers the MXBean.
     *
     * @param startServer whether to do so even if the JVM has no MBean server yet, which takes tenths of a second to start
     */
    public synchronized void publishBean(boolean startServer) {
        if (beanWanted()) {
            try {
                if (startServer || !MBeanServerFactory.findMBeanServer(null).isEmpty()) {
                    beanWanted = false;
                    removeBean = EngineBean.register(stats::snapshot, stats::reset);
                }
            } catch (LinkageError | RuntimeException e) {
                beanWanted = false;
                Log.debug("The engine has no MXBean: " + e);
            }
        }
    }

    public synchronized void close() {
        closed = true;
        stop();
    }

    /** Writes the telemetry, and withdraws from the JVM until {@link #start} is called again. */
    public synchronized void stop() {
        if (!running) {
            return;
        }
        running = false;
        Tracing.detach(table);
        if (removeBean != null) {
            removeBean.run();
            removeBean = null;
            beanWanted = true;
        }
        writeTelemetry();
        try {
            if (exitHook != null) {
                Runtime.getRuntime().removeShutdownHook(exitHook);
                exitHook = null;
            }
        } catch (IllegalStateException e) {
            // Another hook is closing the engine.
        }
    }

    private void writeTelemetry() {
        try {
            if (telemetry != null) {
                Telemetry.write(stats.snapshot(), telemetry);
            }
        } catch (IOException e) {
            Log.warn("Cannot write the telemetry to " + telemetry + ": " + e);
        }
    }
}
