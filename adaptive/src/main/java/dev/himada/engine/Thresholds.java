package dev.himada.engine;

import dev.himada.api.Storage;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.ChoiceRules;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.store.Profile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Says, without measuring, at which sizes a family's choice changes and where each choice comes from. */
public final class Thresholds {
    /** The ladder of sizes ends at 64M elements, or a product of 8,192³. */
    private static final long LARGEST_ELEMENTS = 1 << 26;

    /** Where a choice comes from: a prediction, saved timings, or {@code himada.pin}. */
    public enum Source {
        DEFAULT,
        PROFILE,
        OVERRIDE
    }

    /**
     * A choice, which holds up to the next of its family and class.
     *
     * @param kind the storage and the class of shapes, such as {@code heap:square}
     * @param from the least work: elements, or m·k·n
     */
    public record Step(String family, String kind, long from, String variant, Source source) {}

    private final EngineRuntime runtime;
    private final Map<String, Profile.Entry> saved = new HashMap<>();

    /** Takes a profile's entries, of which a later one replaces an earlier one of its bucket. */
    public Thresholds(EngineRuntime runtime, List<Profile.Entry> entries) {
        this.runtime = runtime;
        entries.forEach(entry -> saved.put(entry.key(), entry));
    }

    /** Returns the steps of vectors or squares on the heap, and of each other class that the profile knows. */
    public List<Step> of(Family<?> family) {
        Sizing sizing = family.sizing();
        Map<String, SortedMap<Integer, Bucket<?>>> kinds = new TreeMap<>();
        Consumer<Bucket<?>> add = bucket -> kinds.computeIfAbsent(kind(bucket.label()), kind -> new TreeMap<>())
                .put(bucket.family.sizing().bucket(bucket.shape()), bucket);
        for (double side = 1; ; side *= 1.2) {
            Shape shape = sizing.shape((long) side);
            if (shape.m() * shape.n() > LARGEST_ELEMENTS) {
                break;
            }
            add.accept(bucket(family, Storage.HEAP, shape));
        }
        saved.values().stream()
                .filter(entry -> entry.family().equals(family.name())
                        && sizing.fits(entry.race().shape()))
                .forEach(entry ->
                        add.accept(bucket(family, entry.storage(), entry.race().shape())));
        List<Step> steps = new ArrayList<>();
        for (SortedMap<Integer, Bucket<?>> buckets : kinds.values()) {
            Step last = null;
            for (Bucket<?> bucket : buckets.values()) {
                Step step = step(bucket);
                if (last == null || !last.variant.equals(step.variant) || last.source != step.source) {
                    steps.add(step);
                }
                last = step;
            }
        }
        return steps;
    }

    /** Returns the choice of one shape's bucket. */
    public Step at(Family<?> family, Storage storage, Shape shape) {
        return step(bucket(family, storage, shape));
    }

    /** Returns a bucket's label without its size. */
    public static String kind(String label) {
        return label.substring(0, Math.max(0, label.lastIndexOf(':')));
    }

    private <K> Bucket<K> bucket(Family<K> family, Storage storage, Shape shape) {
        Profile.Entry entry = saved.get(family.name() + " " + Profile.label(family.sizing(), storage, shape));
        return runtime.router.detached(family, storage, shape, entry == null ? null : entry.race());
    }

    private Step step(Bucket<?> bucket) {
        Candidate<?> chosen =
                runtime.router.rules.pick(bucket, ChoiceRules.Readiness.ANY).candidate();
        Sizing sizing = bucket.family.sizing();
        return new Step(
                bucket.family.name(),
                kind(bucket.label()),
                sizing.least(sizing.bucket(bucket.shape())),
                chosen.name(),
                runtime.router.eligibility.pinned(chosen)
                        ? Source.OVERRIDE
                        : bucket.timings().containsKey(chosen.name()) ? Source.PROFILE : Source.DEFAULT);
    }
}
