package dev.himada.dispatch;

import dev.himada.api.Storage;
import dev.himada.backend.Backends;
import dev.himada.backend.Catalog;
import dev.himada.call.DispatchTable;
import dev.himada.call.MeteredKernel;
import dev.himada.custom.CustomDescriptor;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.policy.Measurement;
import dev.himada.settings.Settings;
import dev.himada.trace.Subject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Keeps an engine's buckets, and publishes their choices to the dispatch table. Any thread may use it. */
public final class Router implements DispatchTable.Resolver {
    /** One call is timed for about this much work, so that the clock costs a short call nothing and sees every long one. */
    private static final long WORK_PER_SAMPLE = 1 << 19;

    private static final int LONGEST_PERIOD = 1024;

    /** Calls that wait for the primary back end are timed more often, so that their wait is noticed soon. */
    private static final int WAITING_PERIOD = 16;

    /** What the router tells the rest of the engine, on any thread. */
    public interface Listener {
        /** There is work for the tuning thread that should not wait for its next tick. */
        void wake();

        /** A GPU has failed a call, which the CPU is about to finish. */
        void deviceFailed(Candidate<?> candidate, DeviceFailure failure);
    }

    public final DispatchTable table = new DispatchTable(this);
    public final Eligibility eligibility;
    public final ChoiceRules rules;

    /** The variants that have been quarantined, each in the bucket where that happened, until the tuner takes them. */
    public final Queue<Candidate<?>> quarantined = new ConcurrentLinkedQueue<>();

    /** The variants that are deferred, until the tuner takes them. */
    public final Queue<Candidate<?>> deferred = new ConcurrentLinkedQueue<>();

    final long scratchBytes;

    private final Backends backends;
    final Catalog catalog;
    private final Listener listener;
    private final PrimaryLoader primary;
    private final Map<Family<?>, FamilyVariants<?>> families = new ConcurrentHashMap<>();
    private final Map<String, Bucket<?>> byKey = new HashMap<>();
    private volatile List<Bucket<?>> buckets = List.of();
    private volatile SavedResults saved = SavedResults.NONE;

    public Router(Settings settings, Backends backends, Catalog catalog, Listener listener) {
        this.backends = backends;
        this.catalog = catalog;
        this.listener = listener;
        this.scratchBytes = settings.scratchBytes;
        this.eligibility = new Eligibility(settings, catalog);
        this.rules = new ChoiceRules(settings, eligibility);
        this.primary = new PrimaryLoader(backends, listener);
    }

    @Override
    public <K> MeteredKernel<K> firstUse(Family<K> family, Storage storage, Shape shape) {
        primary.beforeFirstCall(family, shape);
        Bucket<K> bucket = use(family, storage, shape);
        Choice.Awaits awaits = bucket.choice().awaits();
        if (awaits == Choice.Awaits.PREPARATION
                || (awaits != Choice.Awaits.NOTHING && eligibility.pin(bucket) != null)) {
            listener.wake();
        }
        return bucket.choice().metered();
    }

    /** Returns a shape's bucket, marked as used and with a choice. */
    public <K> Bucket<K> use(Family<K> family, Storage storage, Shape shape) {
        Bucket<K> bucket = bucket(family, storage, shape);
        table.lock.lock();
        try {
            bucket.stats.saw(shape);
            if (!bucket.used) {
                bucket.firstShape = Bucket.notEmpty(shape);
            }
        } finally {
            table.lock.unlock();
        }
        refresh(bucket, true);
        return bucket;
    }

    /** Gives a bucket the best variant that is ready or nearly so, as things stand. */
    public <K> Choice<K> refresh(Bucket<K> bucket) {
        return refresh(bucket, false);
    }

    private <K> Choice<K> refresh(Bucket<K> bucket, boolean using) {
        while (true) {
            // Checks load classes and link native code, so they are made without the lock.
            boolean primaryPending = backends.primaryPending();
            bucket.candidates();
            Candidate<K> best =
                    rules.pick(bucket, ChoiceRules.Readiness.NEARLY_READY).candidate();
            best.check(null);
            table.lock.lock();
            try {
                ChoiceRules.Pick<K> pick = rules.pick(bucket, ChoiceRules.Readiness.NEARLY_READY);
                if (pick.candidate() == best && best.state() != VariantState.UNCHECKED) {
                    return choose(bucket, pick, awaits(bucket, best, primaryPending), using);
                }
            } finally {
                table.lock.unlock();
            }
        }
    }

    private Choice.Awaits awaits(Bucket<?> bucket, Candidate<?> running, boolean primaryPending) {
        if (eligibility.pinned(running)) {
            return Choice.Awaits.NOTHING;
        }
        boolean wantsSpeed = !(bucket.family instanceof CustomDescriptor)
                && !running.variant().traits().inlined();
        Measurement measured = bucket.measurement;
        String pin = eligibility.pin(bucket);
        String named = named(bucket);
        if (primaryPending && (wantsSpeed || pin != null)) {
            return Choice.Awaits.PRIMARY_BACKEND;
        } else if (awaitsPreparation(
                rules.pick(bucket, ChoiceRules.Readiness.ANY).candidate())) {
            return Choice.Awaits.PREPARATION;
        } else if (backends.cpuPending(named) || (wantsSpeed && measured == null && backends.substitutePending())) {
            return Choice.Awaits.CPU_BACKEND;
        }
        return bucket.candidate(named) == null && backends.devicePending(named)
                ? Choice.Awaits.DEVICE
                : Choice.Awaits.NOTHING;
    }

    /** Returns the variant that a pin or a measurement names for a bucket, or else an empty text. */
    public String named(Bucket<?> bucket) {
        String pin = eligibility.pin(bucket);
        Measurement measured = bucket.measurement;
        return pin != null ? pin : measured != null ? measured.winner() : "";
    }

    private static boolean awaitsPreparation(Candidate<?> best) {
        return !best.nearlyReady()
                && (best.state() == VariantState.UNCHECKED || best.state() == VariantState.COMPILING);
    }

    private <K> Choice<K> choose(Bucket<K> bucket, ChoiceRules.Pick<K> pick, Choice.Awaits awaits, boolean using) {
        Choice<K> before = bucket.choice;
        MeteredKernel<K> metered;
        if (before != null && before.candidate() == pick.candidate() && before.awaits() == awaits) {
            metered = before.metered();
        } else {
            int period = Math.clamp(WORK_PER_SAMPLE / bucket.maxWork(), 1, LONGEST_PERIOD);
            metered = awaits == Choice.Awaits.PRIMARY_BACKEND
                    ? meter(pick.candidate(), true, Math.min(period, WAITING_PERIOD), new Waiting(bucket))
                    : meter(pick.candidate(), awaits != Choice.Awaits.NOTHING, period, null);
            bucket.liveRace = null;
        }
        Choice<K> choice = new Choice<>(
                pick.candidate(), metered, awaits == Choice.Awaits.NOTHING ? pick.reason() : Reasons.FALLBACK, awaits);
        bucket.choice = choice;
        if (using) {
            bucket.used = true;
        }
        if (bucket.liveRace == null) {
            publish(bucket, metered);
        }
        return choice;
    }

    /** Moves a bucket off its fallback from within its own calls, once the primary back end has been tried. */
    private final class Waiting implements MeteredKernel.Observer {
        private final Bucket<?> bucket;
        private double previousNanos;

        Waiting(Bucket<?> bucket) {
            this.bucket = bucket;
        }

        @Override
        public void timed(MeteredKernel<?> metered, double nanos, double units) {
            // One call that loaded classes or met a pause must not stand for all the calls that were not timed.
            double untimed = Math.min(nanos, previousNanos) * (metered.period() - 1);
            previousNanos = nanos;
            if (primary.waited((long) (nanos + untimed))) {
                refresh(bucket);
            }
        }
    }

    <K> MeteredKernel<K> meter(
            Candidate<K> candidate, boolean fallback, int period, MeteredKernel.@Nullable Observer observer) {
        Bucket<K> bucket = candidate.bucket;
        K kernel = candidate.kernel();
        if (candidate.onDevice()) {
            kernel = bucket.family.withFallback(kernel, failure -> {
                listener.deviceFailed(candidate, failure);
                return rules.cpuFallback(bucket).kernel();
            });
        }
        Subject subject = new Subject(
                bucket.family, bucket.storage, bucket.label(), candidate.name(), candidate.onDevice(), fallback);
        return new MeteredKernel<>(kernel, subject, period, observer);
    }

    /** Only a used bucket enters the table, so that its first call is noticed. The lock must be held. */
    void publish(Bucket<?> bucket, MeteredKernel<?> metered) {
        bucket.stats.follow(metered);
        if (bucket.used) {
            table.publish(bucket.index, metered);
        }
    }

    /** Gives a bucket a new measurement, and the choice that follows from it. */
    public <K> Choice<K> record(Bucket<K> bucket, Measurement measurement) {
        bucket.stats.settle();
        bucket.measurement = measurement;
        return refresh(bucket);
    }

    /** Gives the profile's measurements to the buckets that have none, now and when they are made. */
    public void restore(SavedResults results) {
        saved = results;
        for (Bucket<?> bucket : lockedBuckets()) {
            Measurement measurement = results.of(bucket);
            if (measurement != null && bucket.measurement == null) {
                record(bucket, measurement);
            }
        }
    }

    /** The lock makes sure that a bucket which is being made is either in the list or sees the new results. */
    private List<Bucket<?>> lockedBuckets() {
        table.lock.lock();
        try {
            return buckets;
        } finally {
            table.lock.unlock();
        }
    }

    SavedResults saved() {
        return saved;
    }

    void wake() {
        listener.wake();
    }

    void quarantined(Candidate<?> candidate) {
        quarantined.add(candidate);
        listener.wake();
    }

    /** Returns the bucket of a shape, and makes it if it is new. */
    public <K> Bucket<K> bucket(Family<K> family, Storage storage, Shape shape) {
        return find(family, storage, shape, true);
    }

    /** Returns the bucket of a shape, or a new one that is not kept. */
    public <K> Bucket<K> peek(Family<K> family, Storage storage, Shape shape) {
        return find(family, storage, shape, false);
    }

    /** Returns a bucket that is not kept, and has this measurement whatever the engine's own has. */
    public <K> Bucket<K> detached(Family<K> family, Storage storage, Shape shape, @Nullable Measurement measurement) {
        Bucket<K> bucket = new Bucket<>(this, variants(family), storage, shape);
        bucket.measurement = measurement;
        bucket.candidates();
        return bucket;
    }

    @SuppressWarnings("unchecked") // The key starts with the family's id.
    private <K> Bucket<K> find(Family<K> family, Storage storage, Shape shape, boolean keep) {
        Bucket<K> made = detached(family, storage, shape, null);
        String key = family.id() + " " + made.label();
        table.lock.lock();
        try {
            Bucket<?> known = byKey.get(key);
            if (known != null) {
                return (Bucket<K>) known;
            }
            made.measurement = saved.of(made);
            if (keep) {
                List<Bucket<?>> more = new ArrayList<>(buckets);
                more.add(made);
                byKey.put(key, made);
                buckets = more;
            }
            return made;
        } finally {
            table.lock.unlock();
        }
    }

    @SuppressWarnings("unchecked") // Each family's variants are filed under that family.
    private <K> FamilyVariants<K> variants(Family<K> family) {
        if (!families.containsKey(family)) {
            catalog.register(family);
            families.putIfAbsent(family, new FamilyVariants<>(family, backends, catalog));
        }
        return (FamilyVariants<K>) Objects.requireNonNull(families.get(family));
    }

    /** Returns the buckets, in the order in which they were made. */
    public List<Bucket<?>> buckets() {
        return Collections.unmodifiableList(buckets);
    }

    /** Drops the buckets of users' families whose classes have been unloaded. */
    public void removeUnloaded() {
        for (Family<?> family : catalog.removeUnloaded()) {
            table.lock.lock();
            try {
                families.remove(family);
                table.remove(family);
                byKey.values().removeIf(bucket -> bucket.family == family);
                buckets = buckets.stream()
                        .filter(bucket -> bucket.family != family)
                        .toList();
            } finally {
                table.lock.unlock();
            }
        }
    }
}
