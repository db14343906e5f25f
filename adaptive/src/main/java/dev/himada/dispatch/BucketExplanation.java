package dev.himada.dispatch;

import dev.himada.Explanation;
import dev.himada.internal.Shape;
import dev.himada.policy.Measurement;
import dev.himada.policy.Timing;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** A bucket, copied into an immutable value. */
public record BucketExplanation(
        String family,
        String bucket,
        String shape,
        String selected,
        String reason,
        boolean extrapolated,
        List<Explanation.Candidate> candidates)
        implements Explanation {

    public record Row(
            String name,
            OptionalDouble nanos,
            double spread,
            boolean estimated,
            int heatRank,
            Optional<String> exclusion)
            implements Explanation.Candidate {}

    /** Explains what a bucket runs, or what its first call would run. */
    public static Explanation of(Bucket<?> bucket) {
        Measurement measured = bucket.measurement();
        Shape shape = bucket.shape();
        List<Explanation.Candidate> candidates = bucket.candidates().stream()
                .map(candidate -> row(candidate, shape))
                .sorted(Comparator.comparing(
                                (Explanation.Candidate row) -> row.nanos().isEmpty() || row.estimated())
                        .thenComparingDouble(row -> row.nanos().orElse(Double.MAX_VALUE)))
                .toList();
        ChoiceRules.Pick<?> pick = bucket.used()
                ? running(bucket.choice())
                : bucket.router.rules.pick(bucket, ChoiceRules.Readiness.NEARLY_READY);
        String selected = pick.candidate().name();
        boolean fasterOneAllowed = candidates.stream()
                .takeWhile(candidate -> !candidate.name().equals(selected))
                .anyMatch(candidate -> candidate.exclusion().isEmpty());
        String reason =
                fasterOneAllowed && pick.reason().equals(Reasons.FASTEST) ? Reasons.NEARLY_FASTEST : pick.reason();
        return new BucketExplanation(
                bucket.family.name(),
                bucket.label(),
                bucket.family.sizing().describe(shape),
                selected,
                bucket.state() == Bucket.State.RACING ? Reasons.RACING : reason,
                measured != null && measured.extrapolated(),
                candidates);
    }

    private static <K> ChoiceRules.Pick<K> running(Choice<K> choice) {
        return new ChoiceRules.Pick<>(choice.candidate(), choice.reason());
    }

    private static Explanation.Candidate row(dev.himada.dispatch.Candidate<?> candidate, Shape shape) {
        Timing timing = candidate.bucket.timings().get(candidate.name());
        String exclusion = candidate.bucket.router.eligibility.exclusion(candidate, shape);
        if (exclusion == null && !candidate.nearlyReady()) {
            exclusion = candidate.needsCompiling()
                    ? "the JIT has not compiled it yet"
                    : "it has not been checked in this bucket yet";
        }
        return new Row(
                candidate.name(),
                timing == null ? OptionalDouble.empty() : OptionalDouble.of(timing.nanos()),
                timing == null ? 0 : timing.spread(),
                timing != null && timing.estimated(),
                candidate.traits().heatRank(),
                Optional.ofNullable(exclusion));
    }
}
