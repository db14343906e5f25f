package dev.himada.dispatch;

import dev.himada.ThermalPolicy;
import dev.himada.internal.Parameter;
import dev.himada.policy.HotProcessors;
import dev.himada.policy.Measurement;
import dev.himada.policy.Policy;
import dev.himada.policy.VariantCost;
import dev.himada.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Says which variant a bucket should run. The rules rank: quarantine, deterministic mode, pin, heat, speed. */
public final class ChoiceRules {
    /** A variant that no race has timed displaces the fastest timed one only if it is predicted to lead by this much. */
    private static final double CLEAR_LEAD = 2;

    /** Which variants are in the running. */
    public enum Readiness {
        /** Those that are ready, or that a caller could make ready. */
        NEARLY_READY,

        /** Also those that the tuning thread could. */
        ANY
    }

    /** A variant, and the reason for it. */
    public record Pick<K>(Candidate<K> candidate, String reason) {}

    private final Eligibility eligibility;
    private final double maxSlowdown;
    private final boolean coolsAtOnce;
    private volatile HotProcessors heat = HotProcessors.NONE;

    ChoiceRules(Settings settings, Eligibility eligibility) {
        this.eligibility = eligibility;
        this.coolsAtOnce = settings.thermalPolicy == ThermalPolicy.COOL;
        this.maxSlowdown = coolsAtOnce ? Double.POSITIVE_INFINITY : settings.maxSlowdown;
    }

    /** Sets the heat that later picks go by. */
    public void heat(HotProcessors now) {
        heat = now;
    }

    public <K> Pick<K> pick(Bucket<K> bucket, Readiness readiness) {
        return pick(bucket, readiness, heat);
    }

    /** Returns what a bucket would run on a cool machine. */
    public <K> Candidate<K> pickIfCool(Bucket<K> bucket) {
        return pick(bucket, Readiness.NEARLY_READY, HotProcessors.NONE).candidate;
    }

    /** Returns what a bucket would run on speed alone, with no heat and no pin. */
    public <K> Candidate<K> bestBySpeed(Bucket<K> bucket) {
        List<Candidate<K>> candidates = eligibility.allowed(bucket, bucket.shape());
        candidates.removeIf(one -> !one.nearlyReady());
        return candidates.isEmpty() ? lastResort(bucket) : fastest(bucket, candidates, new Estimates(bucket)).candidate;
    }

    /** Returns what a bucket would run if nothing had been measured. This waits for no lock. */
    <K> Candidate<K> firstChoice(Bucket<K> bucket) {
        List<Candidate<K>> candidates = eligibility.among(bucket.knownCandidates(), bucket.firstShape);
        candidates.removeIf(one -> !one.nearlyReady());
        return candidates.isEmpty()
                ? lastResort(bucket)
                : new Estimates(bucket, bucket.firstShape, Map.of())
                        .predictedBest(eligibility.preferPinned(candidates));
    }

    private <K> Pick<K> pick(Bucket<K> bucket, Readiness readiness, HotProcessors now) {
        List<Candidate<K>> candidates = new ArrayList<>();
        for (Candidate<K> candidate : eligibility.among(bucket.knownCandidates(), bucket.shape())) {
            if (readiness == Readiness.ANY || candidate.nearlyReady()) {
                candidates.add(candidate);
            }
        }
        if (candidates.isEmpty()) {
            return new Pick<>(lastResort(bucket), Reasons.FALLBACK);
        }
        candidates = eligibility.preferPinned(candidates);
        Estimates estimates = new Estimates(bucket);
        Pick<K> fastest = fastest(bucket, candidates, estimates);
        if (eligibility.pinned(fastest.candidate)) {
            return new Pick<>(fastest.candidate, Reasons.PINNED);
        }
        if (now.any()) {
            addThreadCounts(fastest.candidate, candidates);
            int enough = coolsAtOnce ? 0 : now.allowedRank(fastest.candidate.traits());
            Candidate<K> coolest = coolest(bucket, estimates.all(candidates), now, enough);
            if (now.rank(coolest.traits()) < now.rank(fastest.candidate.traits())) {
                return new Pick<>(coolest, Reasons.coolest(now));
            }
        }
        return fastest;
    }

    /** Returns the scalar variant of this mode, which runs if nothing else can, whatever its state. */
    private <K> Candidate<K> lastResort(Bucket<K> bucket) {
        for (Candidate<K> candidate : bucket.knownCandidates()) {
            if (candidate.traits().exact()) {
                return candidate;
            }
        }
        return bucket.knownCandidates().getFirst();
    }

    private static <K> Pick<K> fastest(Bucket<K> bucket, List<Candidate<K>> candidates, Estimates estimates) {
        Candidate<K> predicted = estimates.predictedBest(candidates);
        Measurement measured = bucket.measurement();
        if (measured == null) {
            return new Pick<>(predicted, Reasons.PREDICTED);
        }
        Candidate<K> best = bucket.candidate(measured.winner());
        if (best == null || !candidates.contains(best)) {
            List<VariantCost> timed = estimates.timed(candidates);
            best = timed.isEmpty() ? null : named(bucket, Policy.fastest(timed));
        }
        // A race may have lacked a whole back end, as when native code could not be loaded that day.
        boolean overlooked = best != null
                && (!measured.timings().containsKey(predicted.name())
                        && best.predictable()
                        && predicted.traits().code() != best.traits().code()
                        && estimates.predicted(best) > CLEAR_LEAD * estimates.predicted(predicted));
        return best == null || overlooked
                ? new Pick<>(predicted, Reasons.PREDICTED)
                : new Pick<>(best, Reasons.FASTEST);
    }

    private static <K> void addThreadCounts(Candidate<K> fastest, List<Candidate<K>> candidates) {
        for (Parameter parameter : fastest.variant().parameters()) {
            for (String value : parameter.name().equals(Parameter.THREADS) ? parameter.values() : List.<String>of()) {
                Candidate<K> other = fastest.bucket.configured(fastest, parameter, value);
                if (other.nearlyReady() && !candidates.contains(other)) {
                    candidates.add(other);
                }
            }
        }
    }

    /** Returns the fastest variant whose heat rank is low enough, or else the coolest. */
    private <K> Candidate<K> coolest(Bucket<K> bucket, List<VariantCost> costs, HotProcessors now, int enough) {
        return costs.isEmpty()
                ? lastResort(bucket)
                : named(
                        bucket,
                        Policy.coolest(
                                costs,
                                maxSlowdown,
                                cost -> Math.max(
                                        enough, now.rank(named(bucket, cost).traits()))));
    }

    private static <K> Candidate<K> named(Bucket<K> bucket, VariantCost cost) {
        return Objects.requireNonNull(bucket.candidate(cost.name()));
    }

    /** Returns the variant that finishes a call which a GPU has failed: the best on the CPU. */
    <K> Candidate<K> cpuFallback(Bucket<K> bucket) {
        while (true) {
            List<Candidate<K>> candidates = eligibility.allowed(bucket, bucket.shape());
            candidates.removeIf(one -> one.onDevice() || !one.nearlyReady());
            Candidate<K> best = candidates.isEmpty()
                    ? lastResort(bucket)
                    : fastest(bucket, candidates, new Estimates(bucket)).candidate;
            best.check(null);
            if (candidates.isEmpty() || best.ready()) {
                return best;
            }
        }
    }
}
