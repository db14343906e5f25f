package dev.himada.dispatch;

import dev.himada.policy.Account;
import dev.himada.policy.CostModel;
import dev.himada.policy.Timing;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Works out what a bucket's calls would have taken on its first choice and on its plain Java variant. The time on each variant is
 * scaled by how the races found that to compare, so the turns of a live race's losers count against the saving. The table's lock guards
 * it.
 */
final class Savings {
    private record Use(long calls, double nanos) {}

    private final Bucket<?> bucket;

    /** The calls on each variant that have not been valued yet. */
    private final Map<String, Use> open = new HashMap<>();

    private double overFirstChoice;
    private double overPlainJava;
    private boolean plainJavaEstimated;
    private boolean leftFirstChoice;
    private long races;

    Savings(Bucket<?> bucket) {
        this.bucket = bucket;
    }

    Savings copy() {
        Savings copy = new Savings(bucket);
        copy.open.putAll(open);
        copy.overFirstChoice = overFirstChoice;
        copy.overPlainJava = overPlainJava;
        copy.plainJavaEstimated = plainJavaEstimated;
        copy.leftFirstChoice = leftFirstChoice;
        copy.races = races;
        return copy;
    }

    void add(String variant, long calls, double nanos) {
        Use earlier = open.getOrDefault(variant, new Use(0, 0));
        open.put(variant, new Use(earlier.calls + calls, earlier.nanos + nanos));
    }

    /** Counts the time that the tuning thread spent on the bucket, and a race if that ended one. */
    void tuned(double nanos, boolean raced) {
        overFirstChoice -= nanos;
        overPlainJava -= nanos;
        races += raced ? 1 : 0;
    }

    /**
     * Values calls by the bucket's present timings, which a race is about to replace.
     *
     * @param all whether to value those of variants that have no timing too
     */
    void settle(boolean all) {
        Map<String, Timing> timings = bucket.timings();
        Candidate<?> plain = bucket.knownCandidates().getFirst();
        String first = bucket.firstChoice();
        // A saved winner may be one that a pin overrides, or that this process cannot run.
        leftFirstChoice |= bucket.measurement() != null
                && !bucket.router.rules.pickIfCool(bucket).name().equals(first);
        for (Map.Entry<String, Use> entry : Map.copyOf(open).entrySet()) {
            String variant = entry.getKey();
            Use use = entry.getValue();
            if (all || timings.containsKey(variant)) {
                open.remove(variant);
                double onFirst = ratio(timings, first, variant, use);
                double onPlain = ratio(timings, plain.name(), variant, use);
                overFirstChoice += Double.isNaN(onFirst) ? 0 : use.nanos * (onFirst - 1);
                plainJavaEstimated |= Double.isNaN(onPlain) && use.calls > 0;
                overPlainJava += use.nanos * ((Double.isNaN(onPlain) ? predictedRatio(variant) : onPlain) - 1);
            }
        }
    }

    /** Returns plain Java's predicted time over a variant's, or 1 if nothing predicts that one's. */
    private double predictedRatio(String variant) {
        Candidate<?> candidate = bucket.candidate(variant);
        return candidate == null || !candidate.predictable()
                ? 1
                : CostModel.plainNanos(bucket.family, bucket.shape())
                        / CostModel.nanos(bucket.family, candidate.variant(), bucket.shape());
    }

    /** Returns one variant's time over that of some calls on another, or NaN if no race has compared them. */
    private double ratio(Map<String, Timing> timings, String one, String other, Use use) {
        Timing above = timings.get(one);
        Timing below = timings.get(other);
        if (one.equals(other) || above == null || below == null) {
            return one.equals(other) ? 1 : Double.NaN;
        }
        // A user's variant may have been raced before the JIT had finished with it.
        Candidate<?> candidate = bucket.candidate(other);
        boolean warming = candidate != null && candidate.ownJava() && use.nanos > 0;
        return above.nanos() / (warming ? Math.min(below.nanos(), use.nanos / use.calls) : below.nanos());
    }

    /** Values all calls, and returns the account of a bucket with these totals. */
    Account close(BucketStats.Total total) {
        settle(true);
        return new Account(
                total.calls(),
                Duration.ofNanos((long) total.nanos()),
                Duration.ofNanos((long) overFirstChoice),
                Duration.ofNanos((long) overPlainJava),
                plainJavaEstimated,
                races,
                leftFirstChoice);
    }
}
