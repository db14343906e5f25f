package dev.himada.engine;

import dev.himada.api.Storage;
import dev.himada.race.Contender;
import dev.himada.spi.Family;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.store.Profile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Says, without measuring, at which sizes a family's choice changes and where each choice comes from. */
public final class Thresholds {
    /** The ladder of sizes ends at 64M elements, or a product of 8,192³. */
    private static final long LARGEST_ELEMENTS = 1 << 26;

    /** Where a choice comes from: a guess, saved timings, or {@code himada.pin}. */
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

    private final EngineRuntime core;
    private final Map<String, Profile.Entry> saved = new HashMap<>();

    /** Takes a profile's entries, of which a later one replaces an earlier one of its bucket. */
    public Thresholds(EngineRuntime core, List<Profile.Entry> entries) {
        this.core = core;
        entries.forEach(entry -> saved.put(entry.key(), entry));
    }

    /** Returns the steps of vectors or squares on the heap, and of each other class that the profile knows. */
    public List<Step> of(Family<?> family) {
        Sizing sizing = family.sizing();
        Map<String, SortedMap<Integer, Route<?>>> kinds = new TreeMap<>();
        Consumer<Route<?>> add = route ->
                kinds.computeIfAbsent(kind(route.label()), _ -> new TreeMap<>()).put(route.bucket, route);
        for (double side = 1; ; side *= 1.2) {
            Shape shape = sizing.shape((long) side);
            if (shape.m() * shape.n() > LARGEST_ELEMENTS) {
                break;
            }
            add.accept(route(family, Storage.HEAP, shape));
        }
        saved.values().stream()
                .filter(entry -> entry.family().equals(family.name()) && sizing.fits(entry.shape()))
                .forEach(entry -> add.accept(route(family, entry.storage(), entry.shape())));
        List<Step> steps = new ArrayList<>();
        for (SortedMap<Integer, Route<?>> routes : kinds.values()) {
            Step last = null;
            for (Route<?> route : routes.values()) {
                Step step = step(route);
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
        return step(route(family, storage, shape));
    }

    /** Returns a bucket's label without its size. */
    public static String kind(String label) {
        return label.substring(0, Math.max(0, label.lastIndexOf(':')));
    }

    private <K> Route<K> route(Family<K> family, Storage storage, Shape shape) {
        return new Route<>(core.router.lineup(family), storage, shape);
    }

    private Step step(Route<?> route) {
        String guess = core.rules.guess(route, false).name();
        boolean pinned = core.rules.pinned(route, guess);
        Profile.Entry entry = saved.get(route.key());
        Optional<String> measured = entry == null
                ? Optional.empty()
                : core.rules.allowed(route).stream()
                        .map(Contender::name)
                        .filter(name ->
                                entry.timings().containsKey(name) && (!pinned || core.rules.pinned(route, name)))
                        .min(Comparator.comparingDouble(name -> name.equals(entry.champion())
                                ? 0
                                : Objects.requireNonNull(entry.timings().get(name))
                                        .nanos()));
        return new Step(
                route.family.name(),
                kind(route.label()),
                route.family.sizing().least(route.bucket),
                measured.orElse(guess),
                pinned ? Source.OVERRIDE : measured.isPresent() ? Source.PROFILE : Source.DEFAULT);
    }
}
