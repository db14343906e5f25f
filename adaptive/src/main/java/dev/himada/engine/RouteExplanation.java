package dev.himada.engine;

import dev.himada.Explanation;
import dev.himada.policy.Timing;
import dev.himada.race.Contender;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** A route, copied into an immutable value. */
record RouteExplanation(
        String family,
        String bucket,
        String shape,
        String selected,
        String reason,
        boolean extrapolated,
        List<Explanation.Candidate> candidates)
        implements Explanation {
    private record Standing(
            String name,
            OptionalDouble nanos,
            double spread,
            boolean estimated,
            int heatRank,
            Optional<String> exclusion)
            implements Explanation.Candidate {}

    static Explanation of(Route<?> route, Rules rules) {
        Route.Choice<?> choice = route.choice;
        String selected = (choice != null ? choice.contender() : rules.guess(route, true)).name();
        String guessed = rules.pinned(route, selected) ? Reasons.PINNED : Reasons.UNMEASURED;
        List<Explanation.Candidate> candidates = route.lineup.contenders().stream()
                .map(contender -> standing(route, contender, rules))
                .sorted(Comparator.comparingDouble(standing -> standing.nanos().orElse(Double.MAX_VALUE)))
                .toList();
        String reason = choice != null ? choice.reason() : guessed;
        boolean outrun = candidates.stream()
                .takeWhile(candidate -> !candidate.name().equals(selected))
                .anyMatch(candidate -> candidate.exclusion().isEmpty());
        return new RouteExplanation(
                route.family.name(),
                route.label(),
                route.family.sizing().describe(route.shape),
                selected,
                outrun && reason.equals(Reasons.FASTEST) ? Reasons.NEARLY_FASTEST : reason,
                route.extrapolated,
                candidates);
    }

    private static Explanation.Candidate standing(Route<?> route, Contender<?> contender, Rules rules) {
        Timing timing = route.timings.get(contender.name());
        String exclusion = rules.exclusion(route, contender);
        if (exclusion == null && contender.needsCompiling() && !contender.ready(route.storage)) {
            exclusion = "the JIT has not compiled it yet";
        }
        return new Standing(
                contender.name(),
                timing == null ? OptionalDouble.empty() : OptionalDouble.of(timing.nanos()),
                timing == null ? 0 : timing.spread(),
                timing != null && timing.estimated(),
                contender.traits().heatRank(),
                Optional.ofNullable(exclusion));
    }
}
