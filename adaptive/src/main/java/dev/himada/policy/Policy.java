package dev.himada.policy;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses among measured variants. Every method is a pure function, and takes at least one option. */
public final class Policy {
    /** The least gain that is worth a switch. The spread of the two timings is added to it. */
    private static final double MARGIN = 0.05;

    private Policy() {}

    /** Returns the fastest option. An estimate counts only if nothing has been measured. */
    public static Option fastest(List<Option> options) {
        Option best = options.getFirst();
        for (Option option : options) {
            if (option.estimated() == best.estimated() ? option.nanos() < best.nanos() : best.estimated()) {
                best = option;
            }
        }
        return best;
    }

    /** Returns the coolest option that takes at most {@code maxSlowdown} times the best time; the faster of equals. */
    public static Option coolest(List<Option> options, double maxSlowdown) {
        double limit = fastest(options).nanos() * maxSlowdown;
        return options.stream()
                .filter(option -> !(option.nanos() > limit))
                .min(Comparator.comparingInt(Option::heatRank).thenComparingDouble(Option::nanos))
                .orElseThrow();
    }

    /** Returns whether a challenger is faster than the incumbent by more than noise could explain. An estimate never beats a measurement. */
    public static boolean beats(Option challenger, Option incumbent) {
        return (incumbent.estimated() || !challenger.estimated())
                && incumbent.nanos()
                        > challenger.nanos() * (1 + MARGIN + (challenger.spread() + incumbent.spread()) / 2);
    }

    /** Returns how many times slower the incumbent may become before another variant would beat it. */
    public static double lead(List<Option> options, Option incumbent) {
        return options.stream()
                .filter(option -> !option.equals(incumbent))
                .mapToDouble(option -> option.nanos() * (1 + MARGIN) / incumbent.nanos())
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    public static Optional<Option> named(List<Option> options, @Nullable String name) {
        return options.stream().filter(option -> option.name().equals(name)).findAny();
    }
}
