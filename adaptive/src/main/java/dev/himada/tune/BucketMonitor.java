package dev.himada.tune;

import dev.himada.call.MeteredKernel;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.Choice;
import dev.himada.dispatch.Estimates;
import dev.himada.internal.Median;
import dev.himada.internal.Shape;
import dev.himada.policy.Measurement;
import dev.himada.policy.Policy;
import dev.himada.policy.RetuneSchedule;
import dev.himada.policy.Timing;
import dev.himada.policy.VariantCost;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the timed calls of one bucket: what they have cost the program, and whether they give cause for a race. */
final class BucketMonitor<K> {
    /** A deposed incumbent is worth another look while its best time is this far ahead of the present one's. */
    private static final double FORMER_WINNER_LEAD = 1.1;

    /** What timing a live call adds to it. */
    private static final double CLOCK_NANOS = 40;

    private static final double LEAST_UNCHECKED_NANOS = 1e9;
    private static final double MOST_CHECKED_RATIO = 2;

    static final String FIRST = "first race";
    static final String NEW_VARIANTS = "new variants";
    static final String DATA_CHANGED = "the data has changed";
    static final String MISFIT = "its bounds rule out too little of the data";

    final Bucket<K> bucket;

    /** The time that the bucket's calls have taken: in all, and since its last race. */
    double spentNanos;

    double spentSinceRaceNanos;

    /** The part of that which was last taken in. */
    double latestNanos;

    /** The time of a recent call. */
    double callNanos;

    /** Whether the chosen variant gave up its bounds in most of the latest calls. */
    boolean misfit;

    /** The variants that did so in the last race. Only another race can tell that the data has changed. */
    private Set<String> misfits = Set.of();

    private boolean inVain;

    private final RetuneSchedule schedule;
    private @Nullable MeteredKernel<?> followed;
    private @Nullable Measurement followedMeasurement;

    /** The least cost that any incumbent has had, so that a deposed one can be tried again. */
    private double bestCost = Double.POSITIVE_INFINITY;

    private String bestName = "";

    BucketMonitor(Bucket<K> bucket, RetuneSchedule.Limits limits) {
        this.bucket = bucket;
        this.schedule = new RetuneSchedule(limits);
    }

    /**
     * Takes in the calls timed since the last tick. They count towards drift only if they ran as the last race did.
     *
     * @param conditions the state of the machine meanwhile, or null if the engine itself disturbed them
     */
    void observe(Measurement.@Nullable Conditions conditions) {
        Choice<K> choice = bucket.choice();
        MeteredKernel<K> metered = choice.metered();
        int count = metered.fresh();
        double[] costs = metered.drain();
        Shape latest = metered.latestShape();
        if (costs.length == 0 || latest == null) {
            return;
        }
        // The median keeps a pause, which one sample would multiply by its period, out of the total.
        callNanos = Median.of(costs) * MeteredKernel.units(Math.min(latest.work(), (double) bucket.maxWork()));
        double spent = callNanos * count * metered.period();
        misfit = 2L * metered.misfits.getAndSet(0) > (long) count * metered.period();
        latestNanos = spent;
        spentNanos += spent;
        spentSinceRaceNanos += spent;
        Measurement measured = bucket.measurement();
        Timing raced = bucket.timings().get(choice.candidate().name());
        if (measured == null
                || raced == null
                || conditions != measured.conditions()
                || conditions == Measurement.Conditions.HOT) {
            return;
        }
        double cost = (raced.nanos() + CLOCK_NANOS)
                / MeteredKernel.units(measured.shape().work());
        if (metered != followed || followedMeasurement == null || followedMeasurement.conditions() != conditions) {
            followed = metered;
            schedule.follow(cost);
        }
        followedMeasurement = measured;
        schedule.observe(count, costs);
        if (cost < bestCost) {
            bestCost = cost;
            bestName = choice.candidate().name();
        }
    }

    /**
     * Returns why the bucket should be raced now, if it should.
     *
     * @param conditions the state of the machine, which has lasted for some time
     */
    Optional<String> trigger(long tick, List<Candidate<K>> candidates, Measurement.Conditions conditions) {
        Measurement measured = bucket.measurement();
        String cause;
        if (measured == null) {
            cause = FIRST;
        } else if (conditions == Measurement.Conditions.HOT) {
            return Optional.empty();
        } else if (misfit || retry(candidates) != null) {
            return schedule.dataCheckDue(tick) ? Optional.of(misfit ? MISFIT : DATA_CHANGED) : Optional.empty();
        } else if (measured.conditions() != conditions) {
            cause = measured.conditions() == Measurement.Conditions.HOT
                    ? "last measured while hot"
                    : conditions == Measurement.Conditions.LOADED ? "lasting load" : "the load has ended";
        } else if (measured.extrapolated()) {
            cause = "timed on live calls";
        } else if (!candidates.stream().allMatch(one -> measured.timings().containsKey(one.name()))) {
            cause = NEW_VARIANTS;
        } else {
            return drifted(tick, candidates, measured);
        }
        return schedule.backOffElapsed(tick) ? Optional.of(cause) : Optional.empty();
    }

    /** Returns the variant that the data has kept from a bucket which it would otherwise have, if there is one. */
    @Nullable
    Candidate<K> retry(List<Candidate<K>> candidates) {
        Candidate<K> predicted = new Estimates(bucket).predictedBest(candidates);
        return !misfit
                        && misfits.contains(predicted.name())
                        && predicted != bucket.choice().candidate()
                ? predicted
                : null;
    }

    private Optional<String> drifted(long tick, List<Candidate<K>> candidates, Measurement measured) {
        List<VariantCost> costs = new Estimates(bucket).timed(candidates);
        String running = bucket.choice().candidate().name();
        VariantCost incumbent = Policy.named(costs, running).orElse(null);
        if (incumbent == null) {
            return Optional.empty();
        }
        boolean formerWinnerFaster = !running.equals(bestName)
                && incumbent.nanos() / MeteredKernel.units(measured.shape().work()) > FORMER_WINNER_LEAD * bestCost;
        return schedule.due(tick, Policy.lead(costs, incumbent), formerWinnerFaster);
    }

    /** Returns the deposed incumbent that was once faster than the present one is, if there is one. */
    @Nullable
    Candidate<K> formerBest() {
        return bucket.candidate(bestName);
    }

    /** Returns whether the bucket's variant may now be raced against its neighbours. That waits only after a race that was in vain. */
    boolean maySearch(long tick, Measurement.Conditions conditions) {
        Measurement measured = bucket.measurement();
        return measured != null
                && measured.conditions() == conditions
                && conditions != Measurement.Conditions.HOT
                && !misfit
                && (!inVain || schedule.backOffElapsed(tick));
    }

    /**
     * Returns the bucket's first choice if it is time to compare that with the present one again. The saving rests on their ratio, which
     * changes on a shared machine. The intervals grow, and calls are never sent back to a variant that is far slower.
     */
    @Nullable
    Candidate<K> firstChoiceToCheck() {
        Candidate<K> first = bucket.candidate(bucket.firstChoice());
        Timing then = bucket.timings().get(bucket.firstChoice());
        Timing now = bucket.timings().get(bucket.choice().candidate().name());
        boolean due = spentSinceRaceNanos >= Math.max(LEAST_UNCHECKED_NANOS, spentNanos / 3);
        return due
                        && first != null
                        && first != bucket.choice().candidate()
                        && first.ready()
                        && !misfits.contains(first.name())
                        && then != null
                        && now != null
                        && then.nanos() <= MOST_CHECKED_RATIO * now.nanos()
                ? first
                : null;
    }

    /** Takes note of a race, whose outcome is null if it could not be used. */
    void raced(long tick, boolean switched, RaceCoordinator.@Nullable Outcome outcome) {
        inVain = outcome == null;
        misfits = outcome == null ? misfits : outcome.misfits();
        misfit = false;
        spentSinceRaceNanos = 0;
        schedule.measured(tick, switched);
    }
}
