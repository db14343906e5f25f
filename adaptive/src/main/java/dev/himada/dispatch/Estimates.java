package dev.himada.dispatch;

import dev.himada.internal.Shape;
import dev.himada.policy.CostModel;
import dev.himada.policy.Timing;
import dev.himada.policy.VariantCost;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Each variant's time in a bucket, as choices weigh it: measured where it has been, and else predicted. */
public final class Estimates {
    private final Bucket<?> bucket;
    private final Shape shape;
    private final Map<String, Timing> timings;

    /** Takes the bucket's own timings. */
    public Estimates(Bucket<?> bucket) {
        this(bucket, bucket.shape(), bucket.timings());
    }

    public Estimates(Bucket<?> bucket, Shape shape, Map<String, Timing> timings) {
        this.bucket = bucket;
        this.shape = shape;
        this.timings = timings;
    }

    /** Returns the cost model's time for a variant, which is infinite if the model does not know such code. */
    public double predicted(Candidate<?> candidate) {
        return candidate.predictable()
                ? CostModel.weigh(
                        CostModel.nanos(bucket.family, candidate.variant(), shape), candidate.variant(), bucket.storage)
                : Double.POSITIVE_INFINITY;
    }

    /** Returns the variant with the least predicted time, and the first of equals. The list is not empty. */
    public <K> Candidate<K> predictedBest(List<Candidate<K>> candidates) {
        Candidate<K> best = candidates.getFirst();
        double least = Double.POSITIVE_INFINITY;
        for (Candidate<K> candidate : candidates) {
            double nanos = predicted(candidate);
            if (nanos < least) {
                best = candidate;
                least = nanos;
            }
        }
        return best;
    }

    /** Returns a cost for each of the variants that has a timing. */
    public <K> List<VariantCost> timed(List<Candidate<K>> candidates) {
        return timed(candidates, false);
    }

    /** Does the same. Timings of live calls need no handicap, since they have met what those stand for. */
    public <K> List<VariantCost> timed(List<Candidate<K>> candidates, boolean live) {
        List<VariantCost> costs = new ArrayList<>();
        for (Candidate<K> candidate : candidates) {
            Timing timing = timings.get(candidate.name());
            if (timing != null) {
                costs.add(new VariantCost(
                        candidate.name(),
                        live ? timing.nanos() : CostModel.weigh(timing.nanos(), candidate.variant(), bucket.storage),
                        timing.spread(),
                        timing.estimated()));
            }
        }
        return costs;
    }

    /** Returns those costs, and one for each other variant that can be predicted. Predictions are scaled to fit them. */
    public <K> List<VariantCost> all(List<Candidate<K>> candidates) {
        List<VariantCost> costs = timed(candidates);
        double scale = 1;
        double least = Double.POSITIVE_INFINITY;
        for (VariantCost cost : costs) {
            double predicted = predicted(Objects.requireNonNull(bucket.candidate(cost.name())));
            if (predicted < least) {
                least = predicted;
                scale = cost.nanos() / predicted;
            }
        }
        for (Candidate<K> candidate : candidates) {
            if (candidate.predictable() && !timings.containsKey(candidate.name())) {
                costs.add(new VariantCost(candidate.name(), scale * predicted(candidate), 0, true));
            }
        }
        return costs;
    }
}
