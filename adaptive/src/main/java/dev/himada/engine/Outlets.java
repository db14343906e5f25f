package dev.himada.engine;

import dev.himada.status.Bean;
import dev.himada.store.Telemetry;
import dev.himada.trace.Tracing;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where an engine shows its state unasked: Flight Recorder, JMX and the telemetry file. */
final class Outlets {
    private final EngineRuntime core;
    private final @Nullable Path telemetry;
    private @Nullable Thread exitHook;
    private @Nullable Runnable removeBean;
    private boolean beanTried;
    private boolean closed;

    Outlets(EngineRuntime core, @Nullable Path telemetry) {
        this.core = core;
        this.telemetry = telemetry;
    }

    /** Does what the first call must find done. The rest loads classes, and is left to the engine's thread. */
    synchronized void start() {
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
    synchronized void trace() {
        if (!closed) {
            Tracing.attach(core.table());
        }
    }

    synchronized void publishBean() {
        if (!beanTried && !closed && core.settings.jmx) {
            beanTried = true;
            try {
                removeBean = Bean.register(core::snapshot, core::resetSnapshot);
            } catch (LinkageError | RuntimeException e) {
                Log.debug("The engine has no MXBean: " + e);
            }
        }
    }

    synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        Tracing.detach(core.table());
        if (removeBean != null) {
            removeBean.run();
        }
        writeTelemetry();
        try {
            if (exitHook != null) {
                Runtime.getRuntime().removeShutdownHook(exitHook);
            }
        } catch (IllegalStateException e) {
            // Another hook is closing the engine.
        }
    }

    private void writeTelemetry() {
        try {
            if (telemetry != null) {
                Telemetry.write(core.snapshot(), telemetry);
            }
        } catch (IOException e) {
            Log.warn("Cannot write the telemetry to " + telemetry + ": " + e);
        }
    }
}
