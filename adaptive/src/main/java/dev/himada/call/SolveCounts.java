package dev.himada.call;

import dev.himada.ops.solve.Solver;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** An engine's solves by method, and its fallbacks by reason. */
public final class SolveCounts implements Consumer<Solver.Fallback> {
    private final Map<Solver.Method, LongAdder> methods = new ConcurrentHashMap<>();
    private final Map<Solver.Fallback, LongAdder> fallbacks = new ConcurrentHashMap<>();

    void solved(Solver.Method method) {
        methods.computeIfAbsent(method, absent -> new LongAdder()).increment();
    }

    @Override
    public void accept(Solver.Fallback fallback) {
        fallbacks.computeIfAbsent(fallback, absent -> new LongAdder()).increment();
    }

    public Map<String, Long> methods() {
        return byName(methods);
    }

    public Map<String, Long> fallbacks() {
        return byName(fallbacks);
    }

    public void reset() {
        methods.clear();
        fallbacks.clear();
    }

    private static Map<String, Long> byName(Map<? extends Enum<?>, LongAdder> counts) {
        Map<String, Long> named = new TreeMap<>();
        counts.forEach(
                (key, count) -> named.put(key.name().toLowerCase(Locale.ROOT).replace('_', '-'), count.sum()));
        return Collections.unmodifiableMap(named);
    }
}
