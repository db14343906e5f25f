package dev.himada.engine;

import dev.himada.api.Storage;
import dev.himada.call.Selection;
import dev.himada.spi.Family;
import dev.himada.spi.Shape;
import dev.himada.tune.Contender;
import dev.himada.tune.Timing;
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

    /** The shape that is raced: the first that the bucket saw. */
    final Shape shape;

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
    }

    /** Returns the bucket's name, such as {@code heap:2^10}. */
    String label() {
        return label(family, storage, bucket);
    }

    static String label(Family<?> family, Storage storage, int bucket) {
        return storage.name().toLowerCase(Locale.ROOT).replace('_', '-') + ":"
                + family.sizing().label(bucket);
    }

    /** Takes in new timings, and keeps those of the variants that did not run. */
    void merge(Map<String, Timing> fresh) {
        Map<String, Timing> merged = new HashMap<>(timings);
        merged.putAll(fresh);
        timings = Map.copyOf(merged);
    }
}
