package dev.himada.tune;

import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.Router;
import dev.himada.internal.Shape;
import dev.himada.policy.Measurement;
import dev.himada.policy.Timing;
import dev.himada.race.Effort;
import dev.himada.store.Profile;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tuning that a user asks for and waits for. It is on scratch data, and outside the budget. */
public final class RequestedTuning {
    /** A bucket is raced again if a side of its recent calls differs by more than this factor from what was raced. */
    private static final int UNLIKE = 2;

    /** The most steps from a winner to a neighbour. */
    private static final int MOST_STEPS = 3;

    private final TuningContext engine;
    private final Router router;
    private final RaceCandidates raceCandidates;
    private final Preparer preparer;
    private final RaceCoordinator coordinator;
    private final ProfileCache profile;
    private final StartupBenchmark startup;
    private final ThermalState thermal;
    private final Runnable checkpoint;

    /**
     * Each bucket's measurement from its last requested race. If that was taken under load, a further {@code tune} does
     * not repeat it.
     */
    private final Map<Bucket<?>, @Nullable Measurement> raced = new HashMap<>();

    RequestedTuning(
            TuningContext engine,
            Preparer preparer,
            RaceCoordinator coordinator,
            ProfileCache profile,
            StartupBenchmark startup,
            ThermalState thermal,
            Runnable checkpoint) {
        this.engine = engine;
        this.router = engine.router();
        this.raceCandidates = new RaceCandidates(router);
        this.preparer = preparer;
        this.coordinator = coordinator;
        this.profile = profile;
        this.startup = startup;
        this.thermal = thermal;
        this.checkpoint = checkpoint;
    }

    /** Measures every bucket in use that has not been, with each variant that could win it. */
    public void tuneUsed() {
        engine.backends().openCpu();
        profile.refresh();
        preparer.countDown(Integer.MAX_VALUE);
        for (Bucket<?> bucket : router.buckets()) {
            if (bucket.used()) {
                tuneUsed(bucket);
            }
        }
    }

    private <K> void tuneUsed(Bucket<K> bucket) {
        Shape recent = bucket.recentShape();
        Shape shape = bucket.measurement() != null && alike(recent, bucket.shape()) ? bucket.shape() : recent;
        open(bucket, shape);
        complete(bucket, shape, raceCandidates.possible(bucket, shape));
    }

    private static boolean alike(Shape a, Shape b) {
        return alike(a.m(), b.m()) && alike(a.k(), b.k()) && alike(a.n(), b.n()) && alike(a.top() + 1, b.top() + 1);
    }

    private static boolean alike(long a, long b) {
        return Math.max(a, b) / (double) Math.min(a, b) <= UNLIKE;
    }

    /** Measures a bucket at this very shape with every variant, unless that has been done. */
    public <K> void tune(Bucket<K> bucket, Shape shape) {
        preparer.countDown(Integer.MAX_VALUE);
        open(bucket, shape);
        complete(bucket, shape, router.eligibility.allowed(bucket, shape));
    }

    /** Races all of a bucket's variants at a shape, whatever is known of them. Returns the result if there is one. */
    public <K> Optional<Profile.Entry> retune(Bucket<K> bucket, Shape shape, Effort effort) {
        open(bucket, shape);
        return race(
                        bucket,
                        shape,
                        router.eligibility.allowed(bucket, shape),
                        effort,
                        RaceCoordinator.SwitchRule.FASTEST,
                        "tuned again")
                .map(outcome -> ProfileCache.entry(bucket, Objects.requireNonNull(bucket.measurement()))
                        .withTimings(outcome.timings()));
    }

    /** Runs what is left of the start-up benchmark. */
    public void finishStartup() {
        engine.backends().openPrimary(true);
        profile.refresh();
        while (startup.unfinished() && !thermal.hot()) {
            startup.step(true);
        }
    }

    private void open(Bucket<?> bucket, Shape shape) {
        engine.backends().openCpu(bucket.family, shape);
        if (router.eligibility.wantsDevice(bucket, shape)) {
            engine.backends().openDevice();
        }
        profile.refresh();
        preparer.ready(bucket);
    }

    private <K> void complete(Bucket<K> bucket, Shape shape, List<Candidate<K>> candidates) {
        Measurement measured = bucket.measurement();
        if (engine.settings().frozen) {
            return;
        }
        if (measured == null
                || !measured.shape().equals(shape)
                || (measured.conditions() == Measurement.Conditions.HOT && !thermal.hot())
                || (measured.conditions() == Measurement.Conditions.LOADED && raced.get(bucket) != measured)) {
            race(bucket, shape, candidates, Effort.NORMAL, RaceCoordinator.SwitchRule.FASTEST, "tuned again");
            return;
        }
        Set<Candidate<K>> newcomers = new LinkedHashSet<>(candidates);
        newcomers.removeIf(one -> measured.timings().containsKey(one.name()));
        if (!newcomers.isEmpty()) {
            newcomers.add(router.rules.bestBySpeed(bucket));
            race(
                    bucket,
                    shape,
                    List.copyOf(newcomers),
                    Effort.NORMAL,
                    RaceCoordinator.SwitchRule.CONFIRMED_MARGIN,
                    "new variants");
        }
    }

    private <K> Optional<RaceCoordinator.Outcome> race(
            Bucket<K> bucket,
            Shape shape,
            List<Candidate<K>> candidates,
            Effort effort,
            RaceCoordinator.SwitchRule rule,
            String trigger) {
        RaceCoordinator.Outcome outcome =
                coordinator.raceOnScratch(bucket, shape, candidates, effort, true, checkpoint);
        List<Candidate<K>> confirmation =
                outcome == null ? List.of() : coordinator.decide(bucket, outcome, rule, trigger);
        if (!confirmation.isEmpty()) {
            race(bucket, shape, confirmation, effort, RaceCoordinator.SwitchRule.CLEAR_MARGIN, trigger);
        }
        if (outcome != null && rule == RaceCoordinator.SwitchRule.FASTEST && !outcome.extrapolated()) {
            outcome = searchNeighbours(bucket, outcome, effort, trigger);
        }
        raced.put(bucket, bucket.measurement());
        return bucket.measurement() == null ? Optional.empty() : Optional.ofNullable(outcome);
    }

    /** Races the winner against its neighbours for as long as one of them wins, and returns a race with their timings added. */
    private <K> RaceCoordinator.Outcome searchNeighbours(
            Bucket<K> bucket, RaceCoordinator.Outcome first, Effort effort, String trigger) {
        Map<String, Timing> timings = new HashMap<>(first.timings());
        for (int step = 0; step < MOST_STEPS; step++) {
            List<Candidate<K>> neighbours = raceCandidates.neighbours(bucket, first.shape());
            if (neighbours.size() > 1) {
                race(bucket, first.shape(), neighbours, effort, RaceCoordinator.SwitchRule.CLEAR_MARGIN, trigger)
                        .ifPresent(outcome -> timings.putAll(outcome.timings()));
            }
        }
        return first.with(timings);
    }
}
