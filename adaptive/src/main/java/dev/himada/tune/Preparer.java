package dev.himada.tune;

import dev.himada.backend.Backends;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.Choice;
import dev.himada.dispatch.ChoiceRules;
import dev.himada.dispatch.LiveRace;
import dev.himada.dispatch.Router;
import dev.himada.dispatch.VariantState;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.log.Log;
import dev.himada.observe.Cause;
import dev.himada.observe.SwitchNotifier;
import dev.himada.policy.Measurement;
import dev.himada.policy.Timing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes buckets off their fallback variants, and acts on variants that are quarantined or deferred. */
final class Preparer {
    /** About what it costs to open the other CPU back ends, to start a GPU, and to check or warm one variant. */
    private static final double CPU_BACKEND_NANOS = 1e8;

    static final double DEVICE_NANOS = 1.5e9;
    private static final double WARM_UP_NANOS = 2e8;
    private static final double CHECK_NANOS = 3e7;

    /** The share of a fallback's time that is taken to be lost where no timing says. */
    static final double UNKNOWN_GAIN = 0.75;

    private final Backends backends;
    private final Router router;
    private final Measurer measurer;
    private final ProfileCache profile;
    private final SwitchNotifier notifier;
    private final Runnable checkpoint;
    private final List<Candidate<?>> deferred = new ArrayList<>();
    private final Set<String> reported = new HashSet<>();

    Preparer(
            TuningContext engine,
            Measurer measurer,
            ProfileCache profile,
            SwitchNotifier notifier,
            Runnable checkpoint) {
        this.backends = engine.backends();
        this.router = engine.router();
        this.measurer = measurer;
        this.profile = profile;
        this.notifier = notifier;
        this.checkpoint = checkpoint;
    }

    /** Returns what it costs to make a variant ready. */
    static double cost(Candidate<?> candidate) {
        return candidate.nearlyReady() ? 0 : candidate.needsCompiling() ? WARM_UP_NANOS : CHECK_NANOS;
    }

    /**
     * Returns the bucket that has lost most by its fallback, if that is more than ending it would cost. A pinned bucket
     * comes first, whatever it has lost.
     */
    @Nullable
    Bucket<?> costliestFallback() {
        Bucket<?> best = null;
        double most = 0;
        for (Bucket<?> bucket : router.buckets()) {
            if (bucket.used() && bucket.choice().awaits() != Choice.Awaits.NOTHING) {
                double surplus = router.eligibility.pin(bucket) != null ? Double.POSITIVE_INFINITY : surplus(bucket);
                if (surplus > most) {
                    best = bucket;
                    most = surplus;
                }
            }
        }
        return best;
    }

    private double surplus(Bucket<?> bucket) {
        Choice<?> choice = bucket.choice();
        double spent = choice.metered().count().timedNanos() * choice.metered().period();
        if (choice.awaits() == Choice.Awaits.PRIMARY_BACKEND) {
            // Callers open the primary back end themselves, in PrimaryLoader.
            return 0;
        }
        Measurement measured = bucket.measurement();
        Timing wanted = measured == null ? null : measured.timings().get(measured.winner());
        Timing running = bucket.timings().get(choice.candidate().name());
        double gain = wanted == null || running == null ? UNKNOWN_GAIN : 1 - wanted.nanos() / running.nanos();
        if (choice.awaits() == Choice.Awaits.PREPARATION) {
            // A saved winner does not wait for the calls to add up, if one alone would repay its check.
            return gain * Math.max(spent, running == null ? 0 : running.nanos())
                    - cost(router.rules.pick(bucket, ChoiceRules.Readiness.ANY).candidate());
        }
        return gain * spent - (choice.awaits() == Choice.Awaits.DEVICE ? DEVICE_NANOS : CPU_BACKEND_NANOS);
    }

    /** Opens, checks and warms whatever a bucket is waiting for. */
    <K> void ready(Bucket<K> bucket) {
        for (Choice<K> choice = router.refresh(bucket);
                choice.awaits() != Choice.Awaits.NOTHING;
                choice = router.refresh(bucket)) {
            checkpoint.run();
            switch (choice.awaits()) {
                case PRIMARY_BACKEND -> backends.openPrimary(true);
                case CPU_BACKEND -> backends.openCpu(router.named(bucket));
                case DEVICE -> backends.openDevice();
                default ->
                    prepare(router.rules.pick(bucket, ChoiceRules.Readiness.ANY).candidate());
            }
            profile.refresh();
            reportQuarantines();
        }
        checkPin(bucket);
    }

    private <K> void prepare(Candidate<K> candidate) {
        measurer.check(candidate, checkpoint);
        try {
            if (candidate.state() == VariantState.COMPILING) {
                measurer.prepare(candidate.bucket, List.of(candidate), checkpoint);
            }
        } catch (OutOfMemoryError e) {
            candidate.fail(e);
        }
    }

    /** A pin cannot be checked at the start, before the back ends have loaded, and may be meant for other machines. */
    void checkPin(Bucket<?> bucket) {
        String pin = router.eligibility.pin(bucket);
        Choice<?> choice = bucket.choice();
        if (pin == null || choice.awaits() != Choice.Awaits.NOTHING || router.eligibility.pinned(choice.candidate())) {
            return;
        }
        List<? extends Candidate<?>> named =
                bucket.candidates().stream().filter(router.eligibility::pinned).toList();
        if (named.isEmpty() && reported.add("pin " + pin + bucket.family.builtInName())) {
            Log.warn("himada.pin asks for " + pin + ", but " + bucket.family + " has no such variant here");
        } else if (!named.isEmpty()
                && named.getFirst().state() == VariantState.UNSUPPORTED
                && reported.add("pin " + pin + bucket.family.builtInName() + bucket.label())) {
            Log.warn("himada.pin asks for " + pin + ", which cannot run " + bucket.key() + ": "
                    + named.getFirst().reason());
        }
    }

    /** Takes newly quarantined variants out of every bucket of their family, and logs that. */
    void reportQuarantines() {
        for (Candidate<?> found; (found = router.quarantined.poll()) != null; ) {
            if (reported.add(found.bucket.family + " " + found.name())) {
                Log.warn(found.name() + " is quarantined for " + found.bucket.family + ": " + found.reason());
                for (Bucket<?> bucket : router.buckets()) {
                    if (bucket.family == found.bucket.family) {
                        evict(bucket, found);
                    }
                }
            }
        }
    }

    private void evict(Bucket<?> bucket, Candidate<?> found) {
        String before = bucket.used() ? bucket.choice().candidate().name() : null;
        LiveRace.cancel(bucket);
        String now = router.refresh(bucket).candidate().name();
        if ((before != null && !before.equals(now)) || bucket == found.bucket) {
            notifier.record(bucket, before == null ? now : before, now, Cause.quarantine(found));
        }
    }

    /** Takes a bucket from a GPU that ran out of memory. One that is pinned keeps its bucket, and tries every call. */
    void deviceFailed(Candidate<?> candidate, DeviceFailure failure) {
        Bucket<?> bucket = candidate.bucket;
        LiveRace.cancel(bucket);
        reportQuarantines();
        if (failure.outOfMemory()) {
            if (reported.add("memory " + bucket.key())) {
                Log.warn("The CPU finished a call of " + bucket.key() + " for " + candidate.name() + ": "
                        + failure.getMessage());
            }
            if (!router.eligibility.pinned(candidate)) {
                candidate.fail(failure);
                refresh(bucket, Cause.online(String.valueOf(failure.getMessage())));
            }
        }
    }

    /** Counts ticks off each deferral, and gives the variants whose back-off is over another chance. */
    void countDown(int ticks) {
        for (Candidate<?> next; (next = router.deferred.poll()) != null; ) {
            deferred.add(next);
        }
        for (Iterator<Candidate<?>> all = deferred.iterator(); all.hasNext(); ) {
            Candidate<?> candidate = all.next();
            if (candidate.countDown(ticks)) {
                all.remove();
                refresh(candidate.bucket, Cause.online(candidate.name() + " is tried again"));
            }
        }
    }

    /** Gives a used bucket the choice that now follows from its state, and logs a change. */
    void refresh(Bucket<?> bucket, Cause cause) {
        if (bucket.used()) {
            String before = bucket.choice().candidate().name();
            notifier.changed(bucket, before, router.refresh(bucket).candidate().name(), cause);
        }
    }
}
