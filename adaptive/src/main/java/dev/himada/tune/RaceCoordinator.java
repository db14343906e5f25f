package dev.himada.tune;

import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.Estimates;
import dev.himada.dispatch.LiveRace;
import dev.himada.dispatch.Router;
import dev.himada.internal.Shape;
import dev.himada.log.Log;
import dev.himada.observe.Cause;
import dev.himada.observe.SwitchNotifier;
import dev.himada.policy.Measurement;
import dev.himada.policy.Policy;
import dev.himada.policy.Timing;
import dev.himada.policy.VariantCost;
import dev.himada.race.Effort;
import dev.himada.race.ScratchRace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs scratch races, and decides what the result of any race changes. */
final class RaceCoordinator {
    /** What a race may change. */
    enum SwitchRule {
        /** The fastest candidate takes the bucket. This is for a race that the user asked for. */
        FASTEST,

        /** A candidate that beats the incumbent by a clear margin must do so again to take the bucket. */
        CONFIRMED_MARGIN,

        /** A candidate that beats the incumbent by a clear margin takes the bucket. */
        CLEAR_MARGIN,
        /** A smaller margin will do. This is for live races among candidates that have not met before. */
        SEARCH_MARGIN
    }

    /** How a race was run. */
    enum Method {
        /** On scratch data, while the user waited. */
        REQUESTED,
        SCRATCH,
        LIVE
    }

    /**
     * The timings of one race.
     *
     * @param disturbed whether its threaded variants were kept from the cores, as by the race itself
     * @param loaded whether its result holds only for a loaded machine
     * @param misfits the variants whose bounds ruled out too little of the program's data
     */
    record Outcome(
            Shape shape,
            Map<String, Timing> timings,
            boolean extrapolated,
            boolean disturbed,
            boolean loaded,
            Method method,
            Set<String> misfits) {
        Outcome with(Map<String, Timing> others) {
            return new Outcome(shape, others, extrapolated, disturbed, loaded, method, misfits);
        }

        Outcome loaded(boolean machineLoaded) {
            return new Outcome(shape, timings, extrapolated, disturbed, machineLoaded, method, misfits);
        }
    }

    /** How often a race that the user waits for is run while other work disturbs it. */
    private static final int TRIES = 3;

    /** A first race that ends later is not logged as part of the start. */
    private static final long STARTUP_NANOS = 15_000_000_000L;

    private final Router router;
    private final Measurer measurer;
    private final ThermalState thermal;
    private final Preparer preparer;
    private final ProfileCache profile;
    private final SwitchNotifier notifier;

    RaceCoordinator(
            Router router,
            Measurer measurer,
            ThermalState thermal,
            Preparer preparer,
            ProfileCache profile,
            SwitchNotifier notifier) {
        this.router = router;
        this.measurer = measurer;
        this.thermal = thermal;
        this.preparer = preparer;
        this.profile = profile;
        this.notifier = notifier;
    }

    /** Races variants on scratch data. Returns null if there was no memory for it, or no variant could finish. */
    <K> @Nullable Outcome raceOnScratch(
            Bucket<K> bucket,
            Shape shape,
            List<Candidate<K>> candidates,
            Effort effort,
            boolean awaited,
            Runnable checkpoint) {
        LiveRace.cancel(bucket);
        try {
            ScratchRace.Result result =
                    measurer.race(bucket, shape, candidates, effort, awaited ? TRIES : 1, checkpoint);
            return result.timings().isEmpty()
                    ? null
                    : new Outcome(
                            shape,
                            result.timings(),
                            result.extrapolated(),
                            result.loaded(),
                            result.loaded(),
                            awaited ? Method.REQUESTED : Method.SCRATCH,
                            Set.of());
        } catch (OutOfMemoryError e) {
            Log.debug("No memory to tune " + bucket.key() + "; it keeps its choice");
            return null;
        } finally {
            preparer.reportQuarantines();
        }
    }

    /**
     * Records a race in its bucket, in the profile and in the log.
     *
     * @param trigger why the race was run, for the log
     * @return the incumbent and a challenger that must beat it again; or else nothing
     */
    <K> List<Candidate<K>> decide(Bucket<K> bucket, Outcome outcome, SwitchRule rule, String trigger) {
        Measurement old = bucket.measurement();
        String before = (bucket.used() ? bucket.choice() : router.refresh(bucket))
                .candidate()
                .name();
        // A race among the variants that a pin allows says nothing of the best one, and so is not saved.
        boolean narrowed = bucket.candidates().stream()
                .filter(one -> outcome.timings.containsKey(one.name()))
                .allMatch(router.eligibility::pinned);
        Candidate<K> current = narrowed ? router.rules.pickIfCool(bucket) : router.rules.bestBySpeed(bucket);
        List<VariantCost> costs = Policy.withoutMisfits(
                new Estimates(bucket, outcome.shape, outcome.timings)
                        .timed(router.eligibility.allowed(bucket, outcome.shape), outcome.method == Method.LIVE),
                outcome.misfits);
        if (costs.isEmpty()) {
            return List.of();
        }
        VariantCost fastest = Policy.fastest(costs);
        Candidate<K> leader = Objects.requireNonNull(bucket.candidate(fastest.name()));
        VariantCost incumbent = Policy.named(costs, current.name()).orElse(null);
        // Threads that other work kept from the cores have not shown what they can do. Only live calls can say that.
        boolean unfair = outcome.disturbed && current.threaded() && !leader.threaded() && leader.predictable();
        // What was measured at full size stands until live calls have corrected an extrapolation.
        boolean inconclusive = outcome.extrapolated && old != null && !old.extrapolated() && rule != SwitchRule.FASTEST;
        boolean wins = incumbent == null || (!unfair && !inconclusive && beats(fastest, incumbent, rule));
        boolean confirm = wins && incumbent != null && rule == SwitchRule.CONFIRMED_MARGIN;
        String winner = wins && !confirm ? leader.name() : current.name();

        Measurement measured = merge(old, outcome, current, winner);
        String after = router.record(bucket, measured).candidate().name();
        // A background race under load is not saved, because its winner would mislead a later run on a quiet machine.
        // Nor is one that the data decided.
        if (!narrowed && outcome.misfits.isEmpty() && (!outcome.loaded || outcome.method == Method.REQUESTED)) {
            profile.remember(bucket, keepAbsentWinner(bucket, old, measured));
        }
        if (outcome.misfits.contains(before)) {
            notifier.changed(bucket, before, after, Cause.online(BucketMonitor.MISFIT));
        } else if (old == null) {
            String cool = router.rules.pickIfCool(bucket).name();
            String detail = "fastest of " + costs.size()
                    + (incumbent == null || cool.equals(before) ? "" : ", " + margin(fastest, incumbent));
            notifier.record(
                    bucket,
                    before,
                    cool,
                    measurer.ageNanos() < STARTUP_NANOS
                            ? Cause.startup(detail)
                            : Cause.online("first race, " + detail));
            notifier.changed(bucket, cool, after, Cause.heat(true, thermal.pressure()));
        } else if (rule == SwitchRule.FASTEST || incumbent == null) {
            notifier.changed(bucket, before, after, Cause.online(trigger + ", fastest of " + costs.size()));
        } else {
            notifier.changed(
                    bucket,
                    before,
                    after,
                    Cause.online(trigger
                            + (rule == SwitchRule.SEARCH_MARGIN ? ", " : ", confirmed ")
                            + margin(fastest, incumbent)));
        }
        return confirm ? List.of(current, leader) : List.of();
    }

    private static boolean beats(VariantCost challenger, VariantCost incumbent, SwitchRule rule) {
        return rule == SwitchRule.FASTEST
                || (rule == SwitchRule.SEARCH_MARGIN
                        ? Policy.beats(challenger, incumbent, Policy.SEARCH_MARGIN)
                        : Policy.beats(challenger, incumbent));
    }

    private static String margin(VariantCost winner, VariantCost loser) {
        return Math.rint(100 * loser.nanos() / winner.nanos()) / 100 + "x faster";
    }

    /** Variants that sat a race out keep their timings, scaled as the incumbent's were if the shape or the method differs. */
    private Measurement merge(@Nullable Measurement old, Outcome outcome, Candidate<?> current, String winner) {
        Map<String, Timing> timings = new HashMap<>();
        if (old != null) {
            Timing was = old.timings().get(current.name());
            Timing is = outcome.timings.get(current.name());
            double factor = old.shape().equals(outcome.shape)
                            && outcome.method != Method.LIVE
                            && !(outcome.method == Method.SCRATCH && current.threaded())
                    ? 1
                    : was != null && is != null
                            ? is.nanos() / was.nanos()
                            : outcome.shape.work() / old.shape().work();
            old.timings().forEach((name, timing) -> timings.put(name, timing.scaled(factor)));
        }
        timings.putAll(outcome.timings);
        Measurement.Conditions conditions = Measurement.Conditions.of(thermal.hot(), outcome.loaded);
        return new Measurement(outcome.shape, timings, winner, outcome.extrapolated, conditions);
    }

    /** A run with fewer back ends must not cost the next run a faster variant that it could not race. */
    private static Measurement keepAbsentWinner(Bucket<?> bucket, @Nullable Measurement old, Measurement measured) {
        if (old == null || bucket.candidate(old.winner()) != null) {
            return measured;
        }
        Timing absent = measured.timings().get(old.winner());
        Timing present = measured.timings().get(measured.winner());
        return absent != null && present != null && absent.nanos() < present.nanos()
                ? measured.withWinner(old.winner())
                : measured;
    }
}
