package dev.himada.tune;

import dev.himada.custom.CustomDescriptor;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.Choice;
import dev.himada.dispatch.LiveRace;
import dev.himada.dispatch.Router;
import dev.himada.internal.Shape;
import dev.himada.policy.Budget;
import dev.himada.policy.Measurement;
import dev.himada.policy.RetuneSchedule;
import dev.himada.race.Effort;
import dev.himada.settings.Settings;
import dev.himada.trace.Tracing;
import dev.himada.trace.TuningEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Spends the budget on races where the program's time is, in order of expected gain. */
final class RacePlanner {
    /** No race costs less, so a bucket that has cost the program less is not looked at. */
    private static final double CHEAPEST_NANOS = 2e7;

    /** What an engine's first race costs on top, in opening back ends and loading the code that races and saves. */
    static final double FIRST_RACE_NANOS = 3e8;

    /**
     * A race that is due. Its worth is the time that the bucket's calls have taken since its last race, divided by the
     * cost.
     */
    private record Proposal<K>(BucketMonitor<K> monitor, String trigger, double cost, double worth) {}

    /** A live race, with the estimate of its cost that the budget was charged at its start. */
    private static final class Running<K> {
        final BucketMonitor<K> monitor;
        final LiveRace<K> race;
        final Shape shape;
        final RaceCoordinator.SwitchRule rule;
        final String trigger;
        final double paid;
        final @Nullable Measurement measurementAtStart;
        boolean loaded;

        Running(
                BucketMonitor<K> monitor,
                LiveRace<K> race,
                Shape shape,
                RaceCoordinator.SwitchRule rule,
                String trigger,
                double paid) {
            this.monitor = monitor;
            this.race = race;
            this.shape = shape;
            this.rule = rule;
            this.trigger = trigger;
            this.paid = paid;
            this.measurementAtStart = monitor.bucket.measurement();
        }
    }

    private final TuningContext engine;
    private final Router router;
    private final RaceCandidates raceCandidates;
    private final RaceCoordinator coordinator;
    private final ProfileCache profile;
    private final ThermalState thermal;
    private final LoadHistory load;
    private final Budget budget;
    private final Runnable checkpoint;
    private final RetuneSchedule.Limits limits;
    private final Map<Bucket<?>, BucketMonitor<?>> monitors = new HashMap<>();
    private final List<Proposal<?>> proposals = new ArrayList<>();
    private final List<Running<?>> running = new ArrayList<>();
    private boolean racedBefore;
    private long tick;

    RacePlanner(
            TuningContext engine,
            RaceCoordinator coordinator,
            ProfileCache profile,
            ThermalState thermal,
            LoadHistory load,
            Budget budget,
            Runnable checkpoint) {
        Settings settings = engine.settings();
        this.engine = engine;
        this.router = engine.router();
        this.raceCandidates = new RaceCandidates(router);
        this.coordinator = coordinator;
        this.profile = profile;
        this.thermal = thermal;
        this.load = load;
        this.budget = budget;
        this.checkpoint = checkpoint;
        this.limits =
                new RetuneSchedule.Limits(settings.driftThreshold, settings.driftSamples, settings.driftObservations);
    }

    private Measurement.Conditions conditions() {
        return Measurement.Conditions.of(thermal.hot(), load.loaded());
    }

    /** Takes in a tick's timed calls and finished live races, and lists the races that are due. An idle bucket has none. */
    void tick() {
        tick++;
        proposals.clear();
        monitors.keySet().removeIf(bucket -> CustomDescriptor.unloaded(bucket.family));
        for (Running<?> race : List.copyOf(running)) {
            race.loaded |= load.loaded();
            if (race.race.over()) {
                running.remove(race);
                finish(race);
            }
        }
        boolean mayRace = budget.affords(CHEAPEST_NANOS) && load.settled();
        for (Bucket<?> bucket : router.buckets()) {
            if (bucket.used() && bucket.choice().metered().fresh() > 0) {
                BucketMonitor<?> monitor = monitor(bucket);
                monitor.observe(conditions());
                if (mayRace && monitor.spentSinceRaceNanos >= CHEAPEST_NANOS && bucket.state() != Bucket.State.RACING) {
                    propose(monitor);
                }
            }
        }
    }

    /** Counts the time of the calls since the last tick, but keeps them from being taken for drift. */
    void discardSamples() {
        for (Bucket<?> bucket : router.buckets()) {
            if (bucket.used() && bucket.choice().metered().fresh() > 0) {
                monitor(bucket).observe(null);
            }
        }
    }

    private BucketMonitor<?> monitor(Bucket<?> bucket) {
        return monitors.computeIfAbsent(bucket, key -> new BucketMonitor<>(key, limits));
    }

    private <K> void propose(BucketMonitor<K> monitor) {
        Bucket<K> bucket = monitor.bucket;
        if (bucket.choice().awaits() == Choice.Awaits.PRIMARY_BACKEND) {
            return;
        }
        List<Candidate<K>> candidates = candidates(monitor, bucket.recentShape());
        Optional<String> trigger = monitor.trigger(tick, candidates, conditions());
        boolean backendDue = !thermal.hot()
                && router.eligibility.pin(bucket) == null
                && (engine.backends().cpuPending(bucket.family, bucket.recentShape()) || deviceDue(monitor));
        double cost = RaceCandidates.cost(candidates, monitor.callNanos) + (racedBefore ? 0 : FIRST_RACE_NANOS);
        if (backendDue && trigger.isEmpty()) {
            trigger = Optional.of("");
        }
        boolean contested = candidates.size() > 1 || backendDue || bucket.measurement() == null;
        if (trigger.isPresent() && contested && monitor.spentSinceRaceNanos >= cost) {
            proposals.add(new Proposal<>(
                    monitor, trigger.get(), cost, monitor.spentSinceRaceNanos / Math.max(cost, CHEAPEST_NANOS)));
        }
    }

    private boolean deviceDue(BucketMonitor<?> monitor) {
        return monitor.spentNanos >= Preparer.DEVICE_NANOS
                && !engine.backends().deviceProbed()
                && router.eligibility.wantsDevice(monitor.bucket, monitor.bucket.recentShape());
    }

    private <K> List<Candidate<K>> candidates(BucketMonitor<K> monitor, Shape shape) {
        List<Candidate<K>> candidates =
                new ArrayList<>(raceCandidates.likely(monitor.bucket, shape, monitor.spentNanos, load.loaded()));
        Candidate<K> retry = monitor.retry(candidates);
        if (retry != null) {
            return List.of(candidates.getFirst(), retry);
        } else if (monitor.misfit) {
            return raceCandidates.withOtherBounds(monitor.bucket, shape, candidates.getFirst());
        }
        Candidate<K> formerBest = monitor.formerBest();
        if (formerBest != null && formerBest.ready() && !candidates.contains(formerBest)) {
            candidates.add(formerBest);
        }
        return candidates;
    }

    /** Returns whether a bucket in use is waiting for the budget to allow its race. */
    boolean waiting() {
        return !proposals.isEmpty();
    }

    /** Starts the race that is worth most, if the budget allows. Returns whether it did. */
    boolean step() {
        Proposal<?> best = null;
        for (Proposal<?> proposal : proposals) {
            best = best == null || proposal.worth > best.worth ? proposal : best;
        }
        if (best == null || !budget.affords(best.cost)) {
            return false;
        }
        proposals.remove(best);
        begin(best);
        return true;
    }

    private <K> void begin(Proposal<K> proposal) {
        BucketMonitor<K> monitor = proposal.monitor;
        Bucket<K> bucket = monitor.bucket;
        racedBefore = true;
        engine.backends().openCpu(bucket.family, bucket.recentShape());
        if (deviceDue(monitor)) {
            engine.backends().openDevice();
        }
        profile.refresh();
        Shape shape = bucket.recentShape();
        List<Candidate<K>> candidates = candidates(monitor, shape);
        // A back end that has just opened may have brought no rival, or the cause for a race.
        String trigger = proposal.trigger.isEmpty()
                ? monitor.trigger(tick, candidates, conditions()).orElse("")
                : proposal.trigger;
        if (!trigger.isEmpty()) {
            boolean live = RaceCandidates.live(candidates, monitor.callNanos);
            boolean trusted = live || candidates.stream().noneMatch(Candidate::threaded);
            boolean first = bucket.state() == Bucket.State.PREDICTED;
            race(
                    monitor,
                    shape,
                    candidates,
                    first && trusted
                            ? RaceCoordinator.SwitchRule.CLEAR_MARGIN
                            : RaceCoordinator.SwitchRule.CONFIRMED_MARGIN,
                    trigger);
        }
    }

    private <K> void race(
            BucketMonitor<K> monitor,
            Shape shape,
            List<Candidate<K>> candidates,
            RaceCoordinator.SwitchRule rule,
            String trigger) {
        Bucket<K> bucket = monitor.bucket;
        if (RaceCandidates.live(candidates, monitor.callNanos)) {
            candidates.forEach(candidate -> candidate.check(checkpoint));
            double cost = RaceCandidates.cost(candidates, monitor.callNanos);
            budget.spend(cost);
            engine.stats().tuned(0, true);
            LiveRace<K> race = LiveRace.start(
                    bucket, shape, candidates.stream().filter(Candidate::ready).toList());
            running.add(new Running<>(monitor, race, shape, rule, trigger, cost));
            return;
        }
        RaceCoordinator.Outcome outcome =
                coordinator.raceOnScratch(bucket, shape, candidates, Effort.NORMAL, false, checkpoint);
        // A race loads the machine itself, so the load that counts is the one measured before it.
        conclude(monitor, outcome == null ? null : outcome.loaded(load.loaded()), rule, trigger);
    }

    private <K> void finish(Running<K> race) {
        LiveRace.Result result = race.race.result();
        Bucket<K> bucket = race.monitor.bucket;
        budget.spend((result == null ? 0 : result.lostNanos()) - race.paid);
        // If the user has called tune() during the race, that measurement is kept.
        if (result == null || bucket.measurement() != race.measurementAtStart) {
            return;
        }
        if (Tracing.recording()) {
            TuningEvent event = TuningEvent.begin(bucket.family, bucket.label(), race.shape, true);
            event.found(result.timings(), false);
            event.commit();
        }
        // A race during which load came or went says little of either state.
        boolean steady = race.loaded == load.loaded() && load.settled();
        conclude(
                race.monitor,
                steady
                        ? new RaceCoordinator.Outcome(
                                race.shape,
                                result.timings(),
                                false,
                                false,
                                race.loaded,
                                RaceCoordinator.Method.LIVE,
                                result.misfits())
                        : null,
                race.rule,
                race.trigger);
    }

    private <K> void conclude(
            BucketMonitor<K> monitor,
            RaceCoordinator.@Nullable Outcome outcome,
            RaceCoordinator.SwitchRule rule,
            String trigger) {
        Bucket<K> bucket = monitor.bucket;
        Candidate<K> before = bucket.choice().candidate();
        List<Candidate<K>> confirmation =
                outcome == null ? List.of() : coordinator.decide(bucket, outcome, rule, trigger);
        if (outcome != null && !confirmation.isEmpty()) {
            race(monitor, outcome.shape(), confirmation, RaceCoordinator.SwitchRule.CLEAR_MARGIN, trigger);
        } else {
            monitor.raced(tick, bucket.choice().candidate() != before, outcome == null ? Set.of() : outcome.misfits());
        }
    }
}
