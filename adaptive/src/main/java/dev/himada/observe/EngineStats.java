package dev.himada.observe;

import dev.himada.AdaptationEvent;
import dev.himada.backend.Backends;
import dev.himada.call.SolveCounts;
import dev.himada.device.DeviceMeter;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Choice;
import dev.himada.dispatch.Router;
import dev.himada.thermal.Pressure;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's totals since its start or its last reset. Any thread may read them. */
public final class EngineStats {
    private static final int DECISIONS = 100;

    public final SolveCounts solves = new SolveCounts();

    private final Router router;
    private final Backends backends;
    private final DeviceMeter meter;
    private final AtomicReference<List<AdaptationEvent>> decisions = new AtomicReference<>(List.of());
    private final AtomicLong tuningNanos = new AtomicLong();
    private final AtomicLong races = new AtomicLong();
    private volatile long sinceMillis = System.currentTimeMillis();
    private volatile @Nullable Pressure pressure;

    public EngineStats(Router router, Backends backends, DeviceMeter meter) {
        this.router = router;
        this.backends = backends;
        this.meter = meter;
    }

    void decided(AdaptationEvent event) {
        decisions.updateAndGet(earlier -> Stream.concat(
                        earlier.stream().skip(earlier.size() < DECISIONS ? 0 : 1), Stream.of(event))
                .toList());
    }

    /** Adds time that the tuning thread spent on scratch data, and a race if one has ended. */
    public void tuned(Bucket<?> bucket, long nanos, boolean raced) {
        bucket.tuned((double) nanos, raced);
        tuningNanos.addAndGet(nanos);
        races.addAndGet(raced ? 1 : 0);
    }

    /** Returns the processor's thermal pressure at the last tick. */
    public Pressure pressure() {
        Pressure last = pressure;
        return last != null ? last : Pressure.unknown("no sensor has been read");
    }

    public void pressure(Pressure latest) {
        pressure = latest;
    }

    /** Returns the time of all calls. */
    double spentNanos() {
        double nanos = 0;
        for (Bucket<?> bucket : router.buckets()) {
            nanos += bucket.usage().nanos();
        }
        return nanos;
    }

    public void reset() {
        sinceMillis = System.currentTimeMillis();
        tuningNanos.set(0);
        races.set(0);
        decisions.set(List.of());
        meter.reset();
        solves.reset();
        router.buckets().forEach(Bucket::resetUsage);
    }

    public EngineSnapshot snapshot() {
        return new EngineSnapshot(
                Instant.ofEpochMilli(sinceMillis),
                Instant.now(),
                backends.tried(),
                router.buckets().stream()
                        .filter(Bucket::used)
                        .map(EngineStats::row)
                        .toList(),
                pressure().level(),
                Objects.requireNonNull(decisions.get()),
                meter.read(),
                solves.methods(),
                solves.fallbacks(),
                Duration.ofNanos(tuningNanos.get()),
                races.get());
    }

    private static EngineSnapshot.Row row(Bucket<?> bucket) {
        Choice<?> choice = bucket.choice();
        return new EngineSnapshot.Row(
                bucket.family.name(),
                bucket.label(),
                bucket.storage,
                bucket.family.sizing().describe(bucket.usage().shape()),
                choice.candidate().name(),
                bucket.firstChoice(),
                choice.reason(),
                bucket.account());
    }
}
