package dev.himada.store;

import dev.himada.api.Storage;
import dev.himada.policy.Timing;
import dev.himada.spi.Shape;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The saved measurements of one machine. */
public record Profile(Fingerprint fingerprint, List<Entry> entries) {
    /**
     * The measurements of one bucket. Its names are only ever compared with those of registered variants.
     *
     * @param champion the variant that had earned the bucket
     */
    public record Entry(
            String family,
            Storage storage,
            String bucket,
            Shape shape,
            String champion,
            boolean extrapolated,
            Map<String, Timing> timings,
            Instant measured) {
        /** Returns what no other entry of a profile has. */
        public String key() {
            return family + " " + bucket;
        }

        Entry withTimings(Map<String, Timing> others) {
            return new Entry(family, storage, bucket, shape, champion, extrapolated, Map.copyOf(others), measured);
        }
    }

    /** Returns this profile as {@code current} may use it: without the timings of back ends that have changed. */
    public Profile adoptedBy(Fingerprint current) {
        Set<String> changed = current.changedBackends(fingerprint);
        List<Entry> valid = new ArrayList<>();
        for (Entry entry : entries) {
            Map<String, Timing> timings = new HashMap<>(entry.timings());
            timings.keySet().removeIf(variant -> changed.contains(variant.split("-", -1)[0]));
            if (!timings.isEmpty()) {
                valid.add(entry.withTimings(timings));
            }
        }
        Map<String, String> backends = new HashMap<>(fingerprint.backends());
        backends.putAll(current.backends());
        return new Profile(new Fingerprint(current.machine(), backends), valid);
    }

    /** Returns this profile with newer entries. Variants that one lacks keep their timings if its shape is the same. */
    Profile with(List<Entry> newer) {
        Map<String, Entry> merged = new TreeMap<>();
        entries.forEach(entry -> merged.put(entry.key(), entry));
        for (Entry entry : newer) {
            merged.merge(entry.key(), entry, (old, fresh) -> {
                Map<String, Timing> timings =
                        new HashMap<>(old.shape().equals(fresh.shape()) ? old.timings() : Map.of());
                timings.putAll(fresh.timings());
                return fresh.withTimings(timings);
            });
        }
        return new Profile(fingerprint, List.copyOf(merged.values()));
    }
}
