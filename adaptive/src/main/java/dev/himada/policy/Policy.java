package dev.himada.policy;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Chooses among measured variants. Every method is a pure function, and no list that it takes is empty. */
public final class Policy {
    /** The least gain that is worth a switch. The spread of the two timings is added to it. */
    private static final double MARGIN = 0.05;

    /** A race has this many rounds, unless it is live and is decided sooner. */
    public static final int MIN_ROUNDS = 3;

    /** A variant whose best time is this many times the leader's median has lost its race. */
    private static final double CLEAR_LOSS = 1.3;

    /** The same after each round of a live race, in which every turn of a loser costs the program time. */
    private static final double[] CLEAR_LIVE_LOSS = {1.8, 1.35, 1.15, 1.1, 1.05};

    /** The margin of a live race that is still looking for a bucket's best variant, and so cannot make it flap. */
    public static final double SEARCH_MARGIN = 0.015;

    private Policy() {}

    /** Returns whether a variant's turns so far are so far behind the leader's median that it need have no more. */
    public static boolean hasLostLive(List<Double> turns, double leader) {
        return Collections.min(turns) > CLEAR_LIVE_LOSS[Math.min(turns.size(), CLEAR_LIVE_LOSS.length) - 1] * leader;
    }

    /** Returns whether a variant's times so far are so far behind the leader's median that it need run no more. */
    public static boolean hasLost(List<Double> samples, double leader) {
        return Collections.min(samples) > CLEAR_LOSS * leader;
    }

    /** Returns the fastest variant. An estimate counts only if nothing has been measured. */
    public static VariantCost fastest(List<VariantCost> costs) {
        VariantCost best = costs.getFirst();
        for (VariantCost cost : costs) {
            if (cost.estimated() == best.estimated() ? cost.nanos() < best.nanos() : best.estimated()) {
                best = cost;
            }
        }
        return best;
    }

    /**
     * Leaves out the variants that gave up their bounds, unless one still beats all others. Such a variant does the work of its fallback
     * and a little more, which is too little for a race to see.
     */
    public static List<VariantCost> withoutMisfits(List<VariantCost> costs, Set<String> misfits) {
        List<VariantCost> others =
                costs.stream().filter(cost -> !misfits.contains(cost.name())).toList();
        return others.isEmpty() || beats(fastest(costs), fastest(others)) ? costs : others;
    }

    /** Returns the coolest variant that takes at most {@code maxSlowdown} times the best time; the faster of equals. */
    public static VariantCost coolest(
            List<VariantCost> costs, double maxSlowdown, ToIntFunction<VariantCost> heatRank) {
        double limit = fastest(costs).nanos() * maxSlowdown;
        return costs.stream()
                .filter(cost -> !(cost.nanos() > limit))
                .min(Comparator.comparingInt(heatRank).thenComparingDouble(VariantCost::nanos))
                .orElseThrow();
    }

    /** Returns whether a challenger is faster than the incumbent by more than noise could explain. An estimate never beats a measurement. */
    public static boolean beats(VariantCost challenger, VariantCost incumbent) {
        return beats(challenger, incumbent, MARGIN);
    }

    /** Does the same with another least gain. */
    public static boolean beats(VariantCost challenger, VariantCost incumbent, double margin) {
        return (incumbent.estimated() || !challenger.estimated())
                && incumbent.nanos()
                        > challenger.nanos() * (1 + margin + (challenger.spread() + incumbent.spread()) / 2);
    }

    /** Returns how many times slower the incumbent may become before another variant would beat it. */
    public static double lead(List<VariantCost> costs, VariantCost incumbent) {
        return costs.stream()
                .filter(cost -> !cost.equals(incumbent))
                .mapToDouble(cost -> cost.nanos() * (1 + MARGIN) / incumbent.nanos())
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    public static Optional<VariantCost> named(List<VariantCost> costs, @Nullable String name) {
        return costs.stream().filter(cost -> cost.name().equals(name)).findAny();
    }
}
