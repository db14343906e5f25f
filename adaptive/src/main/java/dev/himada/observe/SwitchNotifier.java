package dev.himada.observe;

import dev.himada.AdaptationEvent;
import dev.himada.Snapshot;
import dev.himada.dispatch.Bucket;
import dev.himada.log.Log;
import dev.himada.policy.Account;
import dev.himada.policy.Budget;
import dev.himada.policy.Measurement;
import dev.himada.settings.Settings;
import dev.himada.store.AdaptLog;
import dev.himada.store.HomeWriter;
import dev.himada.store.LogEvent;
import dev.himada.thermal.Pressure;
import dev.himada.trace.AccountEvent;
import dev.himada.trace.SwitchEvent;
import dev.himada.trace.Tracing;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells listeners of each change of variant at once, and writes the changes to the log in batches. */
public final class SwitchNotifier {
    private record Event(
            Instant timestamp, String family, String bucket, String kernelBefore, String kernelAfter, String reason)
            implements AdaptationEvent {}

    private record Unwritten(Event event, LogEvent.Evidence evidence) {}

    private static final double LEAST_ACCOUNTED_NANOS = 1e9;

    /** The calls of each family that the log has been told of. */
    private final Map<String, Long> accounted = new HashMap<>();

    private long nextAccount = Budget.EARLY_NANOS;

    private final Settings settings;
    private final List<Consumer<? super AdaptationEvent>> listeners;
    private final EngineStats stats;
    private final HomeWriter home;
    private final Supplier<Pressure> pressure;
    private final List<Unwritten> unwritten = new ArrayList<>();

    /** Events that are already JSON. They are converted only when they are first written, since that loads Jackson. */
    private final Deque<LogEvent> pending = new ArrayDeque<>();

    public SwitchNotifier(
            Settings settings,
            List<Consumer<? super AdaptationEvent>> listeners,
            EngineStats stats,
            HomeWriter home,
            Supplier<Pressure> pressure) {
        this.settings = settings;
        this.listeners = listeners;
        this.stats = stats;
        this.home = home;
        this.pressure = pressure;
    }

    /** Reports a bucket's change of variant, if these differ. */
    public void changed(Bucket<?> bucket, String before, String after, Cause cause) {
        if (!before.equals(after)) {
            record(bucket, before, after, cause);
        }
    }

    /** Reports a decision, even one that changes nothing. */
    public void record(Bucket<?> bucket, String before, String after, Cause cause) {
        Event event = new Event(Instant.now(), bucket.family.name(), bucket.label(), before, after, cause.reason());
        if (settings.persist) {
            unwritten.add(new Unwritten(event, evidence(bucket)));
        }
        stats.decided(event);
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

    private LogEvent.Evidence evidence(Bucket<?> bucket) {
        Measurement measured = bucket.measurement();
        Map<String, Double> nanos = new HashMap<>();
        bucket.timings().forEach((name, timing) -> nanos.put(name, Math.rint(timing.nanos() * 10) / 10));
        return new LogEvent.Evidence(
                bucket.family.sizing().describe(bucket.shape()),
                nanos,
                measured != null && measured.extrapolated(),
                pressure.get().level());
    }

    /** Gives a recording the totals. The log gets them after a minute, and again whenever the engine's age has doubled. */
    public void tick(long ageNanos) {
        if (ageNanos >= nextAccount) {
            nextAccount = 2 * ageNanos;
            account();
        } else if (Tracing.recording()) {
            trace(stats.snapshot());
        }
    }

    private static void trace(Snapshot snapshot) {
        snapshot.families()
                .forEach((family, usage) ->
                        AccountEvent.emit(family, snapshot.since().toString(), usage));
    }

    /** Logs the totals of the families that have had calls since the last time. A light program is spared the writing. */
    public void account() {
        double nanos = stats.spentNanos();
        if (!Tracing.recording() && (!settings.persist || nanos < LEAST_ACCOUNTED_NANOS)) {
            return;
        }
        EngineSnapshot snapshot = stats.snapshot();
        if (Tracing.recording()) {
            trace(snapshot);
        }
        convert();
        snapshot.accounts().forEach((family, usage) -> {
            boolean notable = usage.time().toNanos() >= nanos / 100 || usage.races() > 0;
            if (settings.persist
                    && nanos >= LEAST_ACCOUNTED_NANOS
                    && notable
                    && !Objects.equals(accounted.put(family, usage.calls()), usage.calls())) {
                pending.add(LogEvent.of(accountEvent(snapshot, family, usage), snapshot.since(), usage));
            }
        });
    }

    /** The variants are those of the family's busiest bucket. */
    private static Event accountEvent(Snapshot snapshot, String family, Account account) {
        Snapshot.Bucket busiest = snapshot.buckets().stream()
                .filter(bucket -> bucket.family().equals(family))
                .max(Comparator.comparing(Snapshot.Bucket::time))
                .orElseThrow();
        String detail = account.time().toMillis() + " ms in calls, "
                + (account.leftFirstChoice()
                        ? account.savedOverFirstChoice().toMillis() + " ms saved over the first choice"
                        : account.verdict());
        return new Event(
                snapshot.taken(),
                family,
                busiest.bucket(),
                busiest.selected(),
                busiest.selected(),
                new Cause(LogEvent.ACCOUNT, detail).reason());
    }

    public boolean hasUnwritten() {
        return !unwritten.isEmpty() || !pending.isEmpty();
    }

    private void convert() {
        unwritten.forEach(one -> pending.add(LogEvent.of(one.event, one.evidence)));
        unwritten.clear();
    }

    /** Writes the log. Events that cannot be written wait for the next try, up to one full log of the latest. */
    public void flush() {
        convert();
        if (!pending.isEmpty()
                && !home.write(folder -> new AdaptLog(folder).append(pending, settings.logArchives, Log::warn))) {
            while (pending.size() > AdaptLog.CAPACITY) {
                pending.remove();
            }
        }
    }
}
