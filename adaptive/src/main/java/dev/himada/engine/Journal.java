package dev.himada.engine;

import dev.himada.AdaptationEvent;
import dev.himada.store.AdaptLog;
import dev.himada.store.LogEvent;
import dev.himada.thermal.Pressure;
import dev.himada.trace.SwitchEvent;
import dev.himada.trace.Tracing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Tells listeners of each change at once, and writes the changes to the log in batches. */
final class Journal {
    private record Event(
            Instant timestamp, String family, String bucket, String kernelBefore, String kernelAfter, String reason)
            implements AdaptationEvent {}

    private final List<Consumer<? super AdaptationEvent>> listeners;
    private final Ledger ledger;
    private final Disk disk;
    private final List<LogEvent> unwritten = new ArrayList<>();

    Journal(List<Consumer<? super AdaptationEvent>> listeners, Ledger ledger, Disk disk) {
        this.ledger = ledger;
        this.listeners = listeners;
        this.disk = disk;
    }

    void record(Route<?> route, String before, String after, Cause cause, Pressure pressure) {
        Event event = new Event(Instant.now(), route.family.name(), route.label(), before, after, cause.reason());
        Map<String, Object> evidence = new LinkedHashMap<>();
        evidence.put("shape", route.family.sizing().describe(route.shape));
        Map<String, Double> nanos = new TreeMap<>();
        route.timings.forEach((name, timing) -> nanos.put(name, Math.rint(timing.nanos() * 10) / 10));
        evidence.put("nanos", nanos);
        evidence.put("extrapolated", route.extrapolated);
        pressure.level().ifPresent(level -> evidence.put("pressure", level));
        if (disk.settings.persist) {
            unwritten.add(LogEvent.of(event, evidence));
        }
        ledger.decided(event);
        if (Tracing.recording()) {
            SwitchEvent.emit(event);
        }
        for (Consumer<? super AdaptationEvent> listener : listeners) {
            try {
                listener.accept(event);
            } catch (Throwable e) {
                Log.warn("A listener failed on " + event, e);
            }
        }
    }

    void flush() {
        if (!unwritten.isEmpty()) {
            List<LogEvent> batch = List.copyOf(unwritten);
            unwritten.clear();
            disk.write(home -> new AdaptLog(home).append(batch, disk.settings.logArchives, Log::warn));
        }
    }
}
