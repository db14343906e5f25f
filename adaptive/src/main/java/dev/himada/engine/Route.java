package dev.himada.engine;

import dev.himada.api.Storage;
import dev.himada.call.Selection;
import dev.himada.policy.Option;
import dev.himada.policy.Timing;
import dev.himada.race.Contender;
import dev.himada.spi.Family;
import dev.himada.spi.Shape;
import dev.himada.store.Profile;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One bucket of one family on one storage kind: what has been measured, and what runs. */
final class Route<K> {
    /** What runs, and why. */
    record Choice<K>(Contender<K> contender, Selection<K> selection, String reason) {}

    final Lineup<K> lineup;
    final Family<K> family;
    final Storage storage;
    final int bucket;
    final Takings takings;

    /** The shape that is raced: the profile's, or else the first that the bucket saw. */
    volatile Shape shape;

    /** Written by the router alone. */
    volatile @Nullable Choice<K> choice;

    /** Whether a program has called this bucket or asked for it to be tuned. */
    volatile boolean used;

    // The adaptation thread alone writes the rest.

    volatile Map<String, Timing> timings = Map.of();
    volatile boolean extrapolated;

    /** The variant that has earned the bucket on speed. It runs unless a pin or heat says otherwise. */
    @Nullable
    String champion;

    /** The best that any champion has been, so that a deposed one can be tried again. */
    @Nullable
    Option formerBest;

    /** The variant that the log last gave this bucket. A live race tries others without changing it. */
    @Nullable
    String settledOn;

    /** Whether the bucket has had a measured choice, here or in the profile. */
    boolean decided;

    /** Whether any of the timings was taken while hot. */
    volatile boolean takenHot;

    /** The variants that have been given their race, even if they could not finish it. */
    final Set<String> entered = new HashSet<>();

    @Nullable
    LiveRace<K> liveRace;

    Route(Lineup<K> lineup, Storage storage, Shape shape) {
        this.lineup = lineup;
        this.family = lineup.family;
        this.storage = storage;
        this.bucket = family.sizing().bucket(shape);
        this.shape = new Shape(Math.max(1, shape.m()), Math.max(1, shape.k()), Math.max(1, shape.n()));
        this.takings = new Takings(this, shape);
    }

    /** Returns the bucket's name, such as {@code heap:2^10}. */
    String label() {
        return label(family, storage, bucket);
    }

    /** Returns what no other route of an engine has, and what its entry in a profile has too. */
    String key() {
        return family.name() + " " + label();
    }

    static String label(Family<?> family, Storage storage, int bucket) {
        return storage.name().toLowerCase(Locale.ROOT).replace('_', '-') + ":"
                + family.sizing().label(bucket);
    }

    /** Returns what a profile keeps of this route. */
    Profile.Entry entry(String winner) {
        return new Profile.Entry(family.name(), storage, label(), shape, winner, extrapolated, timings, Instant.now());
    }

    void forget(String variant) {
        Map<String, Timing> rest = new HashMap<>(timings);
        rest.remove(variant);
        timings = Map.copyOf(rest);
    }

    /** Takes in new timings, and keeps those of the variants that did not run. */
    void merge(Map<String, Timing> fresh) {
        Map<String, Timing> merged = new HashMap<>(timings);
        merged.putAll(fresh);
        timings = Map.copyOf(merged);
    }
}
