package dev.himada.engine;

import dev.himada.policy.Timing;
import dev.himada.race.Contender;
import dev.himada.spi.device.DeviceFailure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Takes buckets from a GPU that has run out of memory, and offers them back later. */
final class Sidelines {
    /** Memory that was short tends to stay so, and every return that fails costs a call its transfers twice. */
    private static final int TICKS = 300;

    private record Absence(Route<?> route, String variant, Timing timing, long until) {}

    private final Rules rules;
    private final Selector selector;
    private final Referee referee;
    private final Deque<Absence> absences = new ArrayDeque<>();
    private final Set<Route<?>> warned = new HashSet<>();
    private long tick;

    Sidelines(Rules rules, Selector selector, Referee referee) {
        this.rules = rules;
        this.selector = selector;
        this.referee = referee;
    }

    /** Acts on a call that the variant could not finish. One that is pinned keeps its bucket, and tries every call. */
    void send(Route<?> route, Contender<?> contender, DeviceFailure failure) {
        String name = contender.name();
        if (warned.add(route)) {
            Log.warn("The CPU finished a call of " + route.key() + " for " + name + ": " + failure.getMessage());
        }
        Timing timing = route.timings.get(name);
        if (timing != null && !rules.pinned(route, name)) {
            absences.add(new Absence(route, name, timing, tick + TICKS));
            route.forget(name);
            selector.crown(route, Cause.online(String.valueOf(failure.getMessage())));
        }
    }

    void tick() {
        recall(++tick);
    }

    /** Brings every variant back now. */
    void clear() {
        recall(Long.MAX_VALUE);
    }

    private void recall(long due) {
        while (!absences.isEmpty() && absences.getFirst().until <= due) {
            Absence absence = absences.removeFirst();
            // A race since then knows better.
            if (!absence.route.timings.containsKey(absence.variant)) {
                absence.route.merge(Map.of(absence.variant, absence.timing));
                referee.review(absence.route);
            }
        }
    }
}
