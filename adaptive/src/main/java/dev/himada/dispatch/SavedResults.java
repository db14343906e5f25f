package dev.himada.dispatch;

import dev.himada.internal.Sizing;
import dev.himada.policy.Measurement;
import dev.himada.policy.Timing;
import dev.himada.settings.BackendNames;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the profile holds for this machine.
 *
 * @param measurements by {@linkplain Bucket#key key}
 * @param unchanged the back ends that are known to be the very builds that were measured
 */
public record SavedResults(Map<String, Measurement> measurements, Set<String> unchanged) {
    static final SavedResults NONE = new SavedResults(Map.of(), Set.of());

    /** Returns a bucket's measurement, unless there is none or its shape is one that no call of the bucket has. */
    @Nullable
    Measurement of(Bucket<?> bucket) {
        Measurement saved = measurements.get(bucket.key());
        Sizing sizing = bucket.family.sizing();
        return saved != null
                        && bucket.savable()
                        && sizing.fits(saved.shape())
                        && (sizing.bucket(saved.shape()) == bucket.index
                                || saved.shape().equals(bucket.firstShape))
                ? saved
                : null;
    }

    /**
     * Returns whether the profile has a timing for this build of a variant. Only a variant that passed its check is
     * timed.
     */
    boolean provesVerified(Candidate<?> candidate) {
        Measurement saved = of(candidate.bucket);
        Timing timing = saved == null ? null : saved.timings().get(candidate.name());
        return timing != null && !timing.estimated() && unchanged.contains(BackendNames.of(candidate.name()));
    }
}
