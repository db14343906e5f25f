package dev.himada.engine;

import dev.himada.call.Selection;
import dev.himada.policy.Option;
import dev.himada.policy.Policy;
import dev.himada.policy.Timing;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Corrects an extrapolated race: its best few variants, all verified, take turns on the program's own calls. */
final class LiveRace<K> {
    private static final int ENTRANTS = 3;
    private static final double PLAUSIBLE = 2;
    private static final int CALLS_EACH = 3;

    private final Route<K> route;
    private final Deque<String> waiting = new ArrayDeque<>();
    private final Map<String, Timing> results = new HashMap<>();

    LiveRace(Route<K> route, List<Option> options) {
        this.route = route;
        double best = Policy.fastest(options).nanos();
        options.stream()
                .filter(option -> option.nanos() <= best * PLAUSIBLE)
                .sorted(Comparator.comparingDouble(Option::nanos))
                .limit(ENTRANTS)
                .forEach(option -> waiting.add(option.name()));
        // Transfers grow more slowly than the work, so a GPU's time is overestimated by a race at a smaller shape.
        options.stream()
                .filter(option -> route.lineup.named(option.name()).onDevice() && !waiting.contains(option.name()))
                .filter(option -> option.nanos() <= best * PLAUSIBLE * PLAUSIBLE)
                .forEach(option -> waiting.add(option.name()));
    }

    /** Takes in the calls timed since the last step. Returns the variant that should run next, or null at the end. */
    @Nullable
    String step() {
        Route.Choice<K> choice = Objects.requireNonNull(route.choice);
        if (choice.contender().name().equals(waiting.peek())
                && choice.selection().fresh() >= CALLS_EACH) {
            Timing cost = Timing.of(choice.selection().drain());
            results.put(
                    waiting.remove(),
                    new Timing(cost.nanos() * Selection.units(route.shape.work()), cost.spread(), false));
        }
        waiting.removeIf(name -> !route.lineup.named(name).ready(route.storage));
        return waiting.peek();
    }

    /** Returns the corrected timings. Variants that did not run keep their place behind those that did. */
    Map<String, Timing> timings() {
        double correction = results.entrySet().stream()
                .mapToDouble(live -> live.getValue().nanos()
                        / route.timings
                                .getOrDefault(live.getKey(), live.getValue())
                                .nanos())
                .max()
                .orElse(1);
        Map<String, Timing> timings = new HashMap<>(route.timings);
        timings.replaceAll((name, estimate) -> results.getOrDefault(name, estimate.scaled(correction)));
        return timings;
    }
}
