package dev.himada.trace;

import dev.himada.Operation;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether Flight Recorder is recording. The events of this package may be touched only while it is: they load
 * slowly, and a runtime may lack {@code jdk.jfr}.
 */
public final class Tracing {
    /** The one operation that stands for all while nothing is recorded. */
    public static final Operation UNTRACED = new Untraced();

    private static final boolean PRESENT =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    private static final Set<Target> TABLES = new HashSet<>();
    private static volatile boolean recording;
    private static @Nullable RecordingMonitor monitor;

    /** An engine's dispatch table, whose calls can be traced. */
    public interface Target {
        /** Traces one short call in {@code period}, which is a power of two, and every long one; or none if it is 0. */
        void trace(int period);
    }

    private static final class Untraced implements Operation {
        @Override
        public void close() {}
    }

    private Tracing() {}

    public static boolean recording() {
        return recording;
    }

    /** Returns whether the recorder has ever been started, which is quick to learn. */
    public static boolean recorderStarted() {
        return PRESENT && FlightRecorder.isInitialized();
    }

    /** Keeps a table's calls traced whenever a recording asks for that. */
    public static void attach(Target table) {
        if (PRESENT) {
            RecordingMonitor current;
            synchronized (Tracing.class) {
                TABLES.add(table);
                monitor = monitor == null ? new RecordingMonitor() : monitor;
                current = monitor;
            }
            // The recorder calls back with its own locks held, so ours are not held while calling it.
            current.refresh();
        }
    }

    /**
     * Stops tracing a table. After the last one, it removes the listener from Flight Recorder, which would keep this
     * class loader alive.
     */
    public static void detach(Target table) {
        RecordingMonitor ended = null;
        synchronized (Tracing.class) {
            if (TABLES.remove(table) && TABLES.isEmpty()) {
                ended = monitor;
                monitor = null;
                recording = false;
            }
            table.trace(0);
        }
        if (ended != null) {
            ended.close();
        }
    }

    /** Takes the recorder's state, in which one short call in {@code sample} is traced, or none if that is 0. */
    static synchronized void update(RecordingMonitor from, boolean running, int sample) {
        if (from == monitor) {
            if (running && !recording) {
                ThreadTrace.restartCounts();
            }
            recording = running;
            TABLES.forEach(table -> table.trace(sample));
        }
    }

    /** Runs work of the engine's own, such as verifying a GPU's kernel, which a trace should not take for the user's. */
    public static <T> T untraced(Supplier<T> work) {
        return recording ? ThreadTrace.current().untraced(work) : work.get();
    }
}
