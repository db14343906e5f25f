package dev.himada.store;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.ops.Families;
import dev.himada.policy.Measurement;
import dev.himada.policy.Timing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The saved measurements of one machine. */
public record Profile(Fingerprint fingerprint, List<Entry> entries) {
    /**
     * The measurement of one bucket. Its names are only ever compared with those of registered variants.
     *
     * @param measured when the race ran
     */
    public record Entry(String family, Storage storage, String bucket, Measurement race, Instant measured) {

        /** Returns what no other entry of a profile has. */
        public String key() {
            return family + " " + bucket;
        }

        public Entry withTimings(Map<String, Timing> others) {
            return new Entry(family, storage, bucket, race.withTimings(others), measured);
        }
    }

    /** Returns the name of a shape's bucket, such as {@code heap:2^10}. */
    public static String label(Sizing sizing, Storage storage, Shape shape) {
        return storage.name().toLowerCase(Locale.ROOT).replace('_', '-') + ":" + sizing.label(sizing.bucket(shape));
    }

    /**
     * Returns this profile with each entry in the bucket that its shape is in now. The first release had fewer classes
     * of product. An entry that no call of its family could have made is left as it is.
     */
    Profile rebucketed() {

        Map<String, Entry> moved = new LinkedHashMap<>();
        for (Entry saved : entries) {
            Family<?> family = Families.find(saved.family);
            Entry entry = family == null
                            || family.sizing().dimensions() != 3
                            || !family.sizing().fits(saved.race.shape())
                    ? saved
                    : new Entry(
                            saved.family,
                            saved.storage,
                            label(family.sizing(), saved.storage, saved.race.shape()),
                            saved.race,
                            saved.measured);
            Entry other = moved.get(entry.key());
            if (other == null || other.measured.isBefore(entry.measured)) {
                moved.put(entry.key(), entry);
            }
        }
        return new Profile(fingerprint, List.copyOf(moved.values()));
    }

    /** Returns this profile as {@code current} may use it: without the timings of back ends that have changed. */
    public Profile adoptedBy(Fingerprint current) {
        Set<String> changed = current.changedBackends(fingerprint);
        List<Entry> valid = new ArrayList<>();
        for (Entry entry : rebucketed().entries) {
            Map<String, Timing> timings = entry.race.without(changed).timings();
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
                        new HashMap<>(old.race.shape().equals(fresh.race.shape()) ? old.race.timings() : Map.of());
                timings.putAll(fresh.race.timings());
                return fresh.withTimings(timings);
            });
        }
        return new Profile(fingerprint, List.copyOf(merged.values()));
    }
}
