package dev.himada.cli.tuning;

import dev.himada.cli.status.SavedProfile;
import dev.himada.engine.EngineRuntime;
import dev.himada.engine.Thresholds;
import dev.himada.store.Profile;
import dev.himada.tools.terminal.Progress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Races the variants at a workload's own shapes, and reports which choices that changes. */
record Calibration(List<Cost> costs, List<Shift> thresholds, List<Profile.Entry> entries) {
    /** The old choice and the new, both timed now. The old one's time is NaN if it could not be. */
    record Cost(Profile.Entry entry, String shape, long calls, String before, double beforeNanos, double afterNanos) {
        double change() {
            return afterNanos / beforeNanos - 1;
        }
    }

    /** The least work at which a variant is chosen, or NaN if it is not. */
    record Shift(String family, String kind, String variant, double before, double after) {
        double change() {
            return before == after ? 0 : after / before - 1;
        }
    }

    private record Place(String family, String kind, String variant) {}

    /** Races each use on an engine that saves nothing. */
    static Calibration run(EngineRuntime core, List<UsedBuckets.Use> uses, Progress progress) {
        List<Profile.Entry> entries = new ArrayList<>();
        for (UsedBuckets.Use use : uses) {
            progress.step(use.family() + " " + use.family().sizing().describe(use.shape()));
            entries.add(core.calibrate(use.family(), use.storage(), use.shape()));
        }
        // The profile is read now, since a GPU that the races started has its own timings there.
        List<Profile.Entry> saved = SavedProfile.of(core).entries();
        Thresholds before = new Thresholds(core, saved);
        Thresholds after = new Thresholds(
                core, Stream.concat(saved.stream(), entries.stream()).toList());
        List<Cost> costs = new ArrayList<>();
        for (int i = 0; i < uses.size(); i++) {
            UsedBuckets.Use use = uses.get(i);
            Profile.Entry entry = entries.get(i);
            String old = before.at(use.family(), use.storage(), use.shape()).variant();
            ToDoubleFunction<String> nanos = variant -> core.cost(use.family(), use.storage(), use.shape(), variant);
            costs.add(new Cost(
                    entry,
                    use.family().sizing().describe(use.shape()),
                    use.calls(),
                    old,
                    nanos.applyAsDouble(old),
                    nanos.applyAsDouble(entry.race().winner())));
        }
        List<Shift> shifts = uses.stream()
                .map(UsedBuckets.Use::family)
                .distinct()
                .flatMap(family -> shifts(starts(before.of(family)), starts(after.of(family))))
                .toList();
        return new Calibration(
                costs,
                shifts,
                entries.stream()
                        .filter(entry -> !entry.race().timings().isEmpty())
                        .toList());
    }

    private static Map<Place, Double> starts(List<Thresholds.Step> steps) {
        Map<Place, Double> starts = new LinkedHashMap<>();
        steps.forEach(step ->
                starts.putIfAbsent(new Place(step.family(), step.kind(), step.variant()), (double) step.from()));
        return starts;
    }

    private static Stream<Shift> shifts(Map<Place, Double> before, Map<Place, Double> after) {
        return Stream.concat(after.keySet().stream(), before.keySet().stream())
                .distinct()
                .map(place -> new Shift(
                        place.family,
                        place.kind,
                        place.variant,
                        before.getOrDefault(place, Double.NaN),
                        after.getOrDefault(place, Double.NaN)));
    }

    /** Returns the change in the time of all the calls, as a fraction. */
    double change() {
        List<Cost> known =
                costs.stream().filter(cost -> !Double.isNaN(cost.change())).toList();
        return known.stream().mapToDouble(cost -> cost.afterNanos * cost.calls).sum()
                        / known.stream()
                                .mapToDouble(cost -> cost.beforeNanos * cost.calls)
                                .sum()
                - 1;
    }
}
