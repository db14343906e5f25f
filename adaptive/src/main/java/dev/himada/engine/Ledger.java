package dev.himada.engine;

import dev.himada.AdaptationEvent;
import dev.himada.Snapshot;
import dev.himada.device.DeviceMeter;
import dev.himada.status.EngineSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/** An engine's totals since its start or its last reset. Any thread may read them. */
final class Ledger {
    private static final int DECISIONS = 100;

    private final EngineRuntime core;
    private final DeviceMeter meter;
    private final Deque<AdaptationEvent> decisions = new ArrayDeque<>();
    private long sinceMillis = System.currentTimeMillis();
    private long tuningNanos;
    private long races;

    Ledger(EngineRuntime core, DeviceMeter meter) {
        this.core = core;
        this.meter = meter;
    }

    synchronized void decided(AdaptationEvent event) {
        if (decisions.size() == DECISIONS) {
            decisions.removeFirst();
        }
        decisions.addLast(event);
    }

    synchronized void tuned(long nanos, boolean raced) {
        tuningNanos += nanos;
        races += raced ? 1 : 0;
    }

    synchronized void reset() {
        sinceMillis = System.currentTimeMillis();
        tuningNanos = 0;
        races = 0;
        decisions.clear();
        meter.reset();
        core.router.routes().forEach(route -> route.takings.reset());
    }

    synchronized Snapshot snapshot() {
        return new EngineSnapshot(
                Instant.ofEpochMilli(sinceMillis),
                Instant.now(),
                core.backends.tried(),
                core.router.routes().stream()
                        .filter(route -> route.used)
                        .map(Ledger::bucket)
                        .toList(),
                core.pressure().level(),
                List.copyOf(decisions),
                meter.read(),
                Duration.ofNanos(tuningNanos),
                races);
    }

    private static Snapshot.Bucket bucket(Route<?> route) {
        Route.Choice<?> choice = Objects.requireNonNull(route.choice);
        Takings.Total total = route.takings.read();
        return new EngineSnapshot.Row(
                route.family.name(),
                route.label(),
                route.storage,
                route.family.sizing().describe(total.shape()),
                choice.contender().name(),
                choice.reason(),
                total.calls(),
                Duration.ofNanos((long) total.nanos()));
    }
}
