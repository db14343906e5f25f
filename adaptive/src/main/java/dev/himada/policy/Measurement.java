package dev.himada.policy;

import dev.himada.internal.Shape;
import dev.himada.settings.BackendNames;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * What races have found in one bucket.
 *
 * @param shape the shape that the timings are for
 * @param winner the variant that has earned the bucket on speed; it runs unless a pin or heat says otherwise
 * @param extrapolated whether even the best variants were timed only at a smaller shape
 */
public record Measurement(
        Shape shape, Map<String, Timing> timings, String winner, boolean extrapolated, Conditions conditions) {
    /** The state of the machine during a race. A result from any but a quiet one is taken again when that ends. */
    public enum Conditions {
        QUIET,
        LOADED,
        HOT;

        public static Conditions of(boolean hot, boolean loaded) {
            return hot ? HOT : loaded ? LOADED : QUIET;
        }
    }

    public Measurement {
        timings = Map.copyOf(timings);
    }

    public Measurement withTimings(Map<String, Timing> others) {
        return new Measurement(shape, others, winner, extrapolated, conditions);
    }

    public Measurement withWinner(String name) {
        return new Measurement(shape, timings, name, extrapolated, conditions);
    }

    /** Returns this without the timings of some back ends. */
    public Measurement without(Set<String> backends) {
        Map<String, Timing> rest = new HashMap<>(timings);
        rest.keySet().removeIf(name -> backends.contains(BackendNames.of(name)));
        return withTimings(rest);
    }
}
