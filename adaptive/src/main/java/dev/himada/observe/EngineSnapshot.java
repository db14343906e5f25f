package dev.himada.observe;

import dev.himada.AdaptationEvent;
import dev.himada.BackendStatus;
import dev.himada.Snapshot;
import dev.himada.api.DeviceCounters;
import dev.himada.api.Storage;
import dev.himada.dispatch.Bucket;
import dev.himada.policy.Account;
import dev.himada.store.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** The one implementation of a snapshot. */
public record EngineSnapshot(
        Instant since,
        Instant taken,
        List<BackendStatus> backends,
        List<Snapshot.Bucket> buckets,
        OptionalInt pressure,
        List<AdaptationEvent> decisions,
        DeviceCounters device,
        Map<String, Long> solves,
        Map<String, Long> solveFallbacks,
        Duration tuningTime,
        long races)
        implements Snapshot {
    /** The one implementation of a bucket's state. */
    public record Row(
            String family,
            String bucket,
            Storage storage,
            String shape,
            String selected,
            String firstChoice,
            String reason,
            long calls,
            Duration time,
            Duration savedOverFirstChoice,
            Duration savedOverPlainJava,
            boolean plainJavaEstimated,
            long races,
            boolean leftFirstChoice)
            implements Snapshot.Bucket {}

    @Override
    public Map<String, Usage> families() {
        Map<String, Account> families = new TreeMap<>();
        for (Bucket bucket : buckets) {
            if (bucket.calls() > 0) {
                families.merge(bucket.family(), Account.of(bucket), Account::plus);
            }
        }
        return Collections.unmodifiableMap(families);
    }

    @Override
    public String toJson() {
        return Telemetry.json(this);
    }
}
