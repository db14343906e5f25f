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
import org.jspecify.annotations.Nullable;

/**
 * Spends the budget on races where the program's time is, in order of expected gain. In a program that is busy with Himada's calls, a
 * race that should repay itself within seconds is outside the budget.
 */
final class RacePlanner {
    /** No race costs less, so a bucket that has cost the program less is not looked at. */
    private static final double CHEAPEST_NANOS = 2e7;

    /** What an engine's first race costs on top, in opening back ends and loading the code that races and saves. */
    static final double FIRST_RACE_NANOS = 3e8;

    /**
     * A race that is due. Its worth is the time that the bucket's calls have taken since its last race, divided by the
     * cost.
     */
    private record Proposal<K>(BucketMonitor<K> monitor, String trigger, double cost, double worth, boolean repays) {}

    /** The candidates of a race, and why it is due. The trigger is empty if it is not. */
    private record Plan<K>(List<Candidate<K>> candidates, String trigger) {}

    /** A program is busy if its calls take this share of the time. */
    static final double BUSY_SHARE = 0.2;

    /** A bucket is expected to be used for as long again as it has been, but for this long at most. */
    private static final double PAYBACK_NANOS = 1e10;

    /** The rivals in a live race serve real calls, so only about this share of their turns is lost. */
    private static final double LOST_SHARE = 0.3;

    /** The shares of a bucket's time that a neighbour is expected to save, and that may go to seeing whether the data has changed. */
    private static final double NEIGHBOUR_GAIN = 0.04;

    private static final double DATA_CHECK_GAIN = 0.05;

    private static final String NEIGHBOURS = "neighbouring parameters";

    /** A live race, with the estimate of its cost that the budget was charged at its start. */
    private static final class Running<K> {
        final BucketMonitor<K> monitor;
        final LiveRace<K> race;
        final Shape shape;
        final RaceCoordinator.SwitchRule rule;
        final String trigger;
        final double paid;
        final boolean repays;
        final @Nullable Measurement measurementAtStart;
        boolean loaded;

        Running(
                BucketMonitor<K> monitor,
                LiveRace<K> race,
                Shape shape,
                RaceCoordinator.SwitchRule rule,
                String trigger,
                double paid,
                boolean repays) {
            this.monitor = monitor;
            this.race = race;
            this.shape = shape;
            this.rule = rule;
            this.trigger = trigger;
            this.paid = paid;
            this.repays = repays;
            this.measurementAtStart = monitor.bucket.measurement();
        }
    }

    private final TuningContext engine;
    private final Router router;
    private final RaceCandidates raceCandidates;
    private final Measurer measurer;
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
    private boolean busy;
    private long tick;
    private long tickedAt;

    RacePlanner(
            TuningContext engine,
            Measurer measurer,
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
        this.measurer = measurer;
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

    /** Takes in a tick's timed calls, and lists the races that are due. An idle bucket has none. */
    void tick() {
        long ageNanos = measurer.ageNanos();
        double elapsed = Math.max(1, ageNanos - tickedAt);
        tickedAt = ageNanos;
        tick++;
        proposals.clear();
        monitors.keySet().removeIf(bucket -> CustomDescriptor.unloaded(bucket.family));
        running.forEach(race -> race.loaded |= load.loaded());
        finishRaces();
        List<BucketMonitor<?>> active = new ArrayList<>();
        double spent = 0;
        for (Bucket<?> bucket : router.buckets()) {
            if (bucket.used() && bucket.choice().metered().fresh() > 0) {
                active.add(monitor(bucket));
                active.getLast().observe(conditions());
                spent += active.getLast().latestNanos;
            }
        }
        // The calls that a live race takes are not seen here, so a busy program stays so while one runs.
        busy = budget.rate() > 0 && (spent >= BUSY_SHARE * elapsed || (busy && !running.isEmpty()));
        for (BucketMonitor<?> monitor : active) {
            if ((busy || budget.affords(CHEAPEST_NANOS))
                    && load.settled()
                    && monitor.spentSinceRaceNanos >= CHEAPEST_NANOS
                    && monitor.bucket.state() != Bucket.State.RACING) {
                propose(
                        monitor,
                        busy ? Math.min(monitor.spentNanos, PAYBACK_NANOS * monitor.latestNanos / elapsed) : 0);
            }
        }
    }

    private boolean finishRaces() {
        boolean any = false;
        for (Running<?> race : List.copyOf(running)) {
            if (race.race.over()) {
                running.remove(race);
                finish(race);
                any = true;
            }
        }
        return any;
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

    /** Takes the time that the bucket's calls are expected to take soon, or 0 if the program is not busy. */
    private <K> void propose(BucketMonitor<K> monitor, double comingNanos) {
        Bucket<K> bucket = monitor.bucket;
        if (bucket.choice().awaits() == Choice.Awaits.PRIMARY_BACKEND) {
            return;
        }
        Plan<K> plan = plan(monitor, bucket.recentShape());
        boolean backendDue = !thermal.hot()
                && router.eligibility.pin(bucket) == null
                && (engine.backends().cpuPending(bucket.family, bucket.recentShape()) || deviceDue(monitor));
        double race = RaceCandidates.cost(plan.candidates, monitor.callNanos);
        double overhead = racedBefore ? 0 : FIRST_RACE_NANOS;
        double lost = overhead + race * (RaceCandidates.live(plan.candidates, monitor.callNanos) ? LOST_SHARE : 1);
        boolean repays = gain(monitor, plan, comingNanos) > lost;
        boolean contested = plan.candidates.size() > 1 || backendDue || bucket.measurement() == null;
        if ((backendDue || !plan.trigger.isEmpty())
                && contested
                && (repays || budget.affords(CHEAPEST_NANOS))
                && monitor.spentSinceRaceNanos >= (repays ? lost : race + overhead)) {
            double worth = monitor.spentSinceRaceNanos / Math.max(race + overhead, CHEAPEST_NANOS);
            proposals.add(new Proposal<>(monitor, plan.trigger, race + overhead, worth, repays));
        }
    }

    /** Returns the time that a race is expected to save soon. One that only repeats an earlier race has no such claim. */
    private static <K> double gain(BucketMonitor<K> monitor, Plan<K> plan, double comingNanos) {
        return switch (plan.trigger) {
            case BucketMonitor.FIRST, BucketMonitor.NEW_VARIANTS ->
                comingNanos
                        * (plan.candidates.stream().anyMatch(Candidate::ownJava)
                                ? Preparer.UNKNOWN_GAIN
                                : RaceCandidates.EXPECTED_GAIN);
            case NEIGHBOURS -> comingNanos * NEIGHBOUR_GAIN;
            case BucketMonitor.MISFIT, BucketMonitor.DATA_CHANGED ->
                Math.min(comingNanos, monitor.spentSinceRaceNanos) * DATA_CHECK_GAIN;
            default -> 0;
        };
    }

    private <K> Plan<K> plan(BucketMonitor<K> monitor, Shape shape) {
        List<Candidate<K>> candidates = candidates(monitor, shape);
        String trigger = monitor.trigger(tick, candidates, conditions()).orElse("");
        if (trigger.isEmpty() && monitor.maySearch(tick, conditions())) {
            List<Candidate<K>> neighbours = raceCandidates.neighbours(monitor.bucket, shape);
            if (neighbours.size() > 1) {
                return new Plan<>(neighbours, NEIGHBOURS);
            }
            Candidate<K> first = monitor.firstChoiceToCheck();
            if (first != null
                    && router.eligibility.pin(monitor.bucket) == null
                    && raceCandidates.possible(monitor.bucket, shape).contains(first)) {
                return new Plan<>(List.of(monitor.bucket.choice().candidate(), first), "the first choice again");
            }
        }
        return new Plan<>(candidates, trigger);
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

    /** Concludes the live races that are over, or else starts the race that is worth most if it may. Returns whether it did either. */
    boolean step() {
        if (finishRaces()) {
            return true;
        }
        Proposal<?> best = null;
        for (Proposal<?> proposal : proposals) {
            boolean better =
                    best == null || (proposal.repays == best.repays ? proposal.worth > best.worth : proposal.repays);
            best = better ? proposal : best;
        }
        if (best == null || !(best.repays || budget.affords(best.cost))) {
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
        // A back end that has just opened may have brought no rival, or the cause for a race.
        Plan<K> plan = plan(monitor, shape);
        String trigger = plan.trigger.isEmpty() ? proposal.trigger : plan.trigger;
        if (!trigger.isEmpty()) {
            boolean live = RaceCandidates.live(plan.candidates, monitor.callNanos);
            boolean trusted = live || plan.candidates.stream().noneMatch(Candidate::threaded);
            boolean first = bucket.state() == Bucket.State.PREDICTED || trigger.equals(NEIGHBOURS);
            RaceCoordinator.SwitchRule rule = !first || !trusted
                    ? RaceCoordinator.SwitchRule.CONFIRMED_MARGIN
                    : live ? RaceCoordinator.SwitchRule.SEARCH_MARGIN : RaceCoordinator.SwitchRule.CLEAR_MARGIN;
            race(monitor, shape, plan.candidates, rule, trigger, proposal.repays);
        }
    }

    private <K> void race(
            BucketMonitor<K> monitor,
            Shape shape,
            List<Candidate<K>> candidates,
            RaceCoordinator.SwitchRule rule,
            String trigger,
            boolean repays) {
        Bucket<K> bucket = monitor.bucket;
        if (RaceCandidates.live(candidates, monitor.callNanos)) {
            candidates.forEach(candidate -> measurer.check(candidate, checkpoint));
            double cost = repays ? 0 : RaceCandidates.cost(candidates, monitor.callNanos);
            budget.spend(cost);
            LiveRace<K> race = LiveRace.start(
                    bucket, shape, candidates.stream().filter(Candidate::ready).toList());
            running.add(new Running<>(monitor, race, shape, rule, trigger, cost, repays));
            return;
        }
        RaceCoordinator.Outcome outcome =
                coordinator.raceOnScratch(bucket, shape, candidates, Effort.NORMAL, false, checkpoint);
        // A race loads the machine itself, so the load that counts is the one measured before it.
        conclude(monitor, outcome == null ? null : outcome.loaded(load.loaded()), rule, trigger, repays);
    }

    private <K> void finish(Running<K> race) {
        LiveRace.Result result = race.race.result();
        Bucket<K> bucket = race.monitor.bucket;
        budget.spend((result == null || race.repays ? 0 : result.lostNanos()) - race.paid);
        // If the user has called tune() during the race, that measurement is kept.
        if (result == null || bucket.measurement() != race.measurementAtStart) {
            return;
        }
        engine.stats().tuned(bucket, 0, true);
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
                race.trigger,
                race.repays);
    }

    private <K> void conclude(
            BucketMonitor<K> monitor,
            RaceCoordinator.@Nullable Outcome outcome,
            RaceCoordinator.SwitchRule rule,
            String trigger,
            boolean repays) {
        Bucket<K> bucket = monitor.bucket;
        Candidate<K> before = bucket.choice().candidate();
        List<Candidate<K>> confirmation =
                outcome == null ? List.of() : coordinator.decide(bucket, outcome, rule, trigger);
        if (outcome != null && !confirmation.isEmpty()) {
            race(monitor, outcome.shape(), confirmation, RaceCoordinator.SwitchRule.CLEAR_MARGIN, trigger, repays);
        } else {
            monitor.raced(tick, bucket.choice().candidate() != before, outcome);
        }
    }
}
