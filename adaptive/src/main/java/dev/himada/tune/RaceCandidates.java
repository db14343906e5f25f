package dev.himada.tune;

import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.ChoiceRules;
import dev.himada.dispatch.Eligibility;
import dev.himada.dispatch.Estimates;
import dev.himada.dispatch.LiveRace;
import dev.himada.dispatch.Router;
import dev.himada.internal.Parameter;
import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.policy.Measurement;
import dev.himada.policy.Policy;
import dev.himada.policy.VariantCost;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Says which variants are worth a place in a race, how the race should be run, and what it would cost. */
final class RaceCandidates {
    /** The most of Himada's own variants in a background race, and how far behind the best they may be expected. */
    private static final int MOST = 4;

    private static final double PLAUSIBLE = 2;

    /** Only in a call this short can Vector API code make up for being slower than C by needing no downcall. */
    private static final double SHORT_NANOS = 300;

    /** Calls at least this long are raced live. Timing each costs them nothing, and new code need not be compiled. */
    private static final double LIVE_NANOS = 20_000;

    /** A user's variant of calls this long is checked and then raced live, since scratch data would take many more calls. */
    private static final double LONG_NANOS = 2e6;

    /** The share of a bucket's time that a further variant is expected to save. */
    static final double EXPECTED_GAIN = 0.1;

    /** What each candidate of a scratch race costs in warming, checking and short samples, and in whole calls. */
    private static final double SCRATCH_NANOS = 1e7;

    private static final int SCRATCH_CALLS = 12;

    private final Eligibility eligibility;
    private final ChoiceRules rules;

    RaceCandidates(Router router) {
        this.eligibility = router.eligibility;
        this.rules = router.rules;
    }

    /** Returns the variants that may run this shape, less any Vector API code that is not compiled and could not win. */
    <K> List<Candidate<K>> possible(Bucket<K> bucket, Shape shape) {
        List<Candidate<K>> candidates = eligibility.allowed(bucket, shape);
        Estimates estimates = new Estimates(bucket, shape, Map.of());
        double nativeNanos = Double.POSITIVE_INFINITY;
        for (Candidate<K> candidate : candidates) {
            if (candidate.traits().code() == Traits.Code.NATIVE) {
                nativeNanos = Math.min(nativeNanos, estimates.predicted(candidate));
            }
        }
        if (nativeNanos > SHORT_NANOS && Double.isFinite(nativeNanos)) {
            candidates.removeIf(
                    one -> one.needsCompiling() && one.predictable() && !one.warmed() && !eligibility.pinned(one));
        }
        return candidates;
    }

    /**
     * Returns the variants for a background race: the one that has the bucket, the likeliest few of Himada's own, and
     * any whose time only a race can tell.
     *
     * @param spentNanos the time that the bucket's calls have taken, which must pay for making a variant ready
     * @param loaded whether the machine is loaded, so that threads may be of no use
     */
    <K> List<Candidate<K>> likely(Bucket<K> bucket, Shape shape, double spentNanos, boolean loaded) {
        List<Candidate<K>> possible = new ArrayList<>(eligibility.preferPinned(possible(bucket, shape)));
        possible.removeIf(one -> one.needsCompiling() && Preparer.cost(one) > EXPECTED_GAIN * spentNanos);
        Set<Candidate<K>> candidates = new LinkedHashSet<>(List.of(rules.pickIfCool(bucket)));
        if (possible.isEmpty()) {
            return List.copyOf(candidates);
        }
        Estimates estimates = new Estimates(bucket);
        List<VariantCost> costs = estimates.all(possible);
        costs.sort(Comparator.comparingDouble(VariantCost::nanos));
        candidates.add(estimates.predictedBest(possible));
        for (VariantCost cost : costs) {
            // The neighbours of the winner show what its other configurations can do.
            String plainName = Variant.plainName(cost.name());
            if (candidates.size() < MOST
                    && candidates.stream()
                            .noneMatch(one -> Variant.plainName(one.name()).equals(plainName))
                    && cost.nanos() <= PLAUSIBLE * costs.getFirst().nanos()) {
                candidates.add(Objects.requireNonNull(bucket.candidate(cost.name())));
            }
        }
        Measurement measured = bucket.measurement();
        for (Candidate<K> candidate : possible) {
            // Transfers grow more slowly than the work, so a race at a smaller shape overestimates a GPU's time.
            boolean underrated = candidate.onDevice() && measured != null && measured.extrapolated();
            if (underrated || (!candidate.predictable() && !bucket.timings().containsKey(candidate.name()))) {
                candidates.add(candidate);
            }
        }
        possible.removeIf(Candidate::threaded);
        if (loaded && !possible.isEmpty()) {
            candidates.add(estimates.predictedBest(possible));
        }
        return apartFromNewLibraries(List.copyOf(candidates), measured == null);
    }

    /**
     * A library that is still to be checked is raced on scratch data, where the program's own calls would spoil the timings of our threaded
     * variants. So those race live first, and the library then meets only their winner.
     */
    private static <K> List<Candidate<K>> apartFromNewLibraries(List<Candidate<K>> candidates, boolean firstRace) {
        List<Candidate<K>> own = new ArrayList<>(candidates);
        own.removeIf(one -> one.traits().code() == Traits.Code.FOREIGN && !one.nearlyReady());
        if (own.size() == candidates.size() || !candidates.getFirst().threaded()) {
            return candidates;
        }
        return firstRace
                ? own
                : candidates.stream()
                        .filter(one -> one == own.getFirst() || !own.contains(one))
                        .toList();
    }

    /**
     * Returns a bucket's variant, and those that have no timing and differ from it in one parameter, by one value. The time changes
     * little from one count of threads to the next, so those go two values each way.
     */
    <K> List<Candidate<K>> neighbours(Bucket<K> bucket, Shape shape) {
        Candidate<K> incumbent = rules.pickIfCool(bucket);
        List<Candidate<K>> candidates = new ArrayList<>(List.of(incumbent));
        boolean fixed = incumbent.name().equals(eligibility.pin(bucket));
        for (Parameter parameter :
                fixed ? List.<Parameter>of() : incumbent.variant().parameters()) {
            int reach = !parameter.matters().test(shape) ? 0 : parameter.name().equals(Parameter.THREADS) ? 2 : 1;
            addUntimed(incumbent, parameter, parameter.values().indexOf(parameter.value()), reach, candidates);
        }
        List<Candidate<K>> threaded = new ArrayList<>(eligibility.preferPinned(possible(bucket, shape)));
        threaded.removeIf(one -> !one.threaded()
                || one.variant().parameters().isEmpty()
                || !bucket.timings().containsKey(one.name()));
        if (!incumbent.threaded() && !threaded.isEmpty()) {
            // One thread lies just before the fewest that a threaded variant can have.
            Candidate<K> rival = new Estimates(bucket).predictedBest(threaded);
            addUntimed(rival, rival.variant().parameters().getFirst(), -1, 2, candidates);
        }
        return candidates;
    }

    private static <K> void addUntimed(
            Candidate<K> from, Parameter parameter, int at, int reach, List<Candidate<K>> candidates) {
        List<String> values = parameter.values();
        for (String value : values.subList(Math.max(0, at - reach), Math.min(at + reach + 1, values.size()))) {
            Candidate<K> neighbour = from.bucket.configured(from, parameter, value);
            if (!candidates.contains(neighbour)
                    && neighbour.nearlyReady()
                    && !from.bucket.timings().containsKey(neighbour.name())) {
                candidates.add(neighbour);
            }
        }
    }

    /** Returns a variant, and the likeliest one for each other width of bounds, or with none. */
    <K> List<Candidate<K>> withOtherBounds(Bucket<K> bucket, Shape shape, Candidate<K> incumbent) {
        Map<Integer, List<Candidate<K>>> byBits = new TreeMap<>();
        for (Candidate<K> candidate : eligibility.preferPinned(possible(bucket, shape))) {
            if (candidate.nearlyReady()
                    && candidate.traits().code() == incumbent.traits().code()) {
                byBits.computeIfAbsent(candidate.traits().boundBits(), bits -> new ArrayList<>())
                        .add(candidate);
            }
        }
        byBits.put(incumbent.traits().boundBits(), List.of(incumbent));
        return byBits.values().stream()
                .map(new Estimates(bucket)::predictedBest)
                .toList();
    }

    /**
     * Returns whether to race on the program's own calls. Threads are always raced so, since the tuning thread would
     * compete with the program for the cores, and so are narrow bounds, since scratch data says nothing of them. A variant that needs long preparation is raced on scratch data first.
     */
    static boolean live(List<? extends Candidate<?>> candidates, double callNanos) {
        return candidates.stream().allMatch(one -> one.nearlyReady() || (callNanos >= LONG_NANOS && one.ownJava()))
                && (callNanos >= LIVE_NANOS
                        || candidates.stream()
                                .anyMatch(one -> one.threaded() || one.traits().narrowBounds()));
    }

    /** Returns what a race would cost: the tuning thread's time, or the time that calls lose to slower candidates. */
    static double cost(List<? extends Candidate<?>> candidates, double callNanos) {
        if (live(candidates, callNanos)) {
            return (candidates.size() - 1) * Policy.MIN_ROUNDS * Math.max(LiveRace.TURN_NANOS, callNanos);
        }
        return candidates.stream()
                .mapToDouble(one -> Preparer.cost(one) + SCRATCH_NANOS + SCRATCH_CALLS * callNanos)
                .sum();
    }
}
