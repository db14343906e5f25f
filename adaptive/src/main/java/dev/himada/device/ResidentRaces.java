package dev.himada.device;

import dev.himada.Explanation;
import dev.himada.dispatch.BucketExplanation;
import dev.himada.dispatch.Reasons;
import dev.himada.internal.Family;
import dev.himada.internal.Median;
import dev.himada.internal.Shape;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.ops.device.Residence;
import dev.himada.policy.Policy;
import dev.himada.settings.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the kernels of a resident operation, in each bucket, by racing them on the program's own calls. Resident operations
 * return before they are done, so they cannot be timed as ordinary calls are. Only a call in a race is waited for.
 */
public final class ResidentRaces {
    /** A bucket's first race starts after this many calls, and each later one after so many times as many. */
    private static final int FIRST_CALLS = 3;

    private static final int GROWTH = 16;

    /** A variant's first turn may load a kernel or make codes, so none is dropped before its second. */
    private static final int LEAST_ROUNDS = 2;

    /** A race has a round for every {@link #GROWTH} calls so far, within these limits. */
    private static final int FIRST_ROUNDS = 4;

    private static final int MOST_ROUNDS = 256;

    /**
     * A variant that is not in use launches its kernels from code that the JIT has not compiled, which costs up to this. It is not dropped
     * for so small a loss, or it would never run often enough to be compiled.
     */
    private static final double COLD_LAUNCH_NANOS = 500_000;

    private final Residence residence;
    private final BiConsumer<Family<?>, @Nullable String> requireVerified;
    private final Settings settings;
    private final Map<List<Object>, Race> buckets = new ConcurrentHashMap<>();

    ResidentRaces(Residence residence, BiConsumer<Family<?>, @Nullable String> requireVerified, Settings settings) {
        this.residence = residence;
        this.requireVerified = requireVerified;
        this.settings = settings;
    }

    /** Makes a call with the variant whose turn it is, or with null for the usual one. */
    int run(Family<?> family, Shape shape, ToIntFunction<@Nullable String> call) {
        Race race = race(family, shape);
        String turn = race.nextTurn();
        String variant = turn != null ? turn : race.selected();
        if (variant == null || !race.verified(variant)) {
            return call.applyAsInt(null);
        } else if (turn == null) {
            return call.applyAsInt(variant);
        }
        residence.synchronize();
        long start = System.nanoTime();
        int result = call.applyAsInt(variant);
        residence.synchronize();
        race.timed(variant, (double) (System.nanoTime() - start), shape.work());
        return result;
    }

    public Explanation explain(Family<?> family, Shape shape) {
        return race(family, shape).explain(shape);
    }

    /** A bucket spans shapes, so the variants that suit one are part of its key. */
    private Race race(Family<?> family, Shape shape) {
        List<String> variants = residence.variants(family, shape);
        return buckets.computeIfAbsent(
                List.of(family, family.sizing().bucket(shape), variants), absent -> new Race(family, variants));
    }

    private final class Race {
        private final Family<?> family;
        private final boolean pinned;

        /** The time of each turn of the last race, for a unit of work. The variants are in the order of the prediction. */
        private final Map<String, List<Double>> turns = new LinkedHashMap<>();

        private final Map<String, String> exclusions = new HashMap<>();
        private final List<String> remaining = new ArrayList<>();
        private @Nullable String selected;
        private long calls;
        private long due = FIRST_CALLS;
        private int rounds;

        Race(Family<?> family, List<String> variants) {
            this.family = family;
            String pin = settings.pins.get(family.name());
            this.pinned = pin != null && variants.contains(pin);
            this.selected = pinned ? pin : variants.isEmpty() ? null : variants.getFirst();
            variants.forEach(variant -> turns.put(variant, new ArrayList<>()));
        }

        synchronized @Nullable String selected() {
            return selected;
        }

        synchronized @Nullable String nextTurn() {
            if (++calls > due && turns.size() > 1 && !pinned && !settings.frozen) {
                rounds = Math.clamp(calls / GROWTH, FIRST_ROUNDS, MOST_ROUNDS);
                due = GROWTH * (calls + (long) rounds * turns.size());
                turns.values().forEach(List::clear);
                exclusions.clear();
                remaining.clear();
                remaining.addAll(turns.keySet());
            }
            return remaining.stream()
                    .min(Comparator.comparingInt(variant -> of(variant).size()))
                    .orElse(null);
        }

        /** Returns whether a variant has passed its checks, and otherwise takes it out of the race. */
        boolean verified(String variant) {
            try {
                requireVerified.accept(family, variant);
                return true;
            } catch (DeviceFailure e) {
                synchronized (this) {
                    exclusions.put(variant, String.valueOf(e.getMessage()));
                    remaining.remove(variant);
                    selected = turns.keySet().stream()
                            .filter(other -> !exclusions.containsKey(other))
                            .findFirst()
                            .orElse(null);
                }
                return false;
            }
        }

        synchronized void timed(String variant, double nanos, double work) {
            of(variant).add(nanos / work);
            int round =
                    remaining.stream().mapToInt(other -> of(other).size()).min().orElse(0);
            if (round >= LEAST_ROUNDS) {
                String leader = Collections.min(remaining, Comparator.comparingDouble(this::best));
                selected = leader;
                remaining.removeIf(other -> Policy.hasLostLive(of(other), best(leader))
                        && (best(other) - best(leader)) * work > COLD_LAUNCH_NANOS);
                if (remaining.size() == 1 || round >= rounds) {
                    remaining.clear();
                }
            }
        }

        private List<Double> of(String variant) {
            return Objects.requireNonNull(turns.get(variant));
        }

        private double best(String variant) {
            return of(variant).stream().min(Double::compare).orElse(Double.POSITIVE_INFINITY);
        }

        synchronized Explanation explain(Shape shape) {
            List<Explanation.Candidate> rows = turns.keySet().stream()
                    .sorted(Comparator.comparingDouble(this::best))
                    .<Explanation.Candidate>map(variant -> new BucketExplanation.Row(
                            variant,
                            of(variant).isEmpty()
                                    ? OptionalDouble.empty()
                                    : OptionalDouble.of(best(variant) * shape.work()),
                            of(variant).isEmpty() ? 0 : Median.relativeDeviation(of(variant)),
                            false,
                            0,
                            Optional.ofNullable(exclusions.get(variant))))
                    .toList();
            String reason = pinned
                    ? Reasons.PINNED
                    : !remaining.isEmpty() ? Reasons.RACING : due > FIRST_CALLS ? Reasons.FASTEST : Reasons.PREDICTED;
            return new BucketExplanation(
                    family.name(),
                    "resident",
                    family.sizing().describe(shape),
                    Objects.requireNonNullElse(selected, residence.name()),
                    reason,
                    false,
                    rows);
        }
    }
}
