package dev.himada.analysis.view;

import dev.himada.analysis.trace.OperationSpan;
import dev.himada.analysis.trace.TracedCall;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Estimates the time within operations that went to tracing and to setting up first calls. An event is written after
 * its clock has stopped, so the trace does not hold that time, and it would otherwise look like the program's own.
 */
final class TracingCost {
    private static final double EVENT_NANOS = 1_000;
    private static final double EVENT_WITH_SITE_NANOS = 3_000;

    /** The first events cost this many times more, until the JIT has compiled the recorder's code. */
    private static final double COLD_FACTOR = 30;

    private static final int COLD_EVENTS = 10_000;

    /** The first traced call loads the classes of the recorder and of the engine. */
    private static final double FIRST_CALL_NANOS = 50_000_000;

    /** The first span and the first call of each family load a few more classes. */
    private static final double FIRST_OF_KIND_NANOS = 10_000_000;

    /** The figures of the events directly within each span, by its id. */
    private final Map<Long, Double> events = new HashMap<>();

    private final Map<Long, Double> setups = new HashMap<>();
    private final Map<Long, Double> measured = new HashMap<>();

    /** For each operation, the share of its unexplained time that its events account for. */
    private final Map<String, Double> shares = new HashMap<>();

    /** Takes calls and spans in the order of their starts. */
    TracingCost(List<TracedCall> calls, List<OperationSpan> spans) {
        Set<String> families = new HashSet<>();
        int traced = 0;
        for (TracedCall call : calls) {
            if (call.onHost()) {
                long span = call.within().id();
                add(span, call.site() == null ? EVENT_NANOS : EVENT_WITH_SITE_NANOS, traced, call.cost());
                if (families.add(call.kernel().family())) {
                    setups.merge(span, traced == 0 ? FIRST_CALL_NANOS : FIRST_OF_KIND_NANOS, Double::sum);
                }
                traced++;
            }
        }
        for (int i = 0; i < spans.size(); i++) {
            // A span is written after it ends, which is within its parent.
            add(spans.get(i).parent(), EVENT_NANOS, i, (double) spans.get(i).wall());
        }
        if (!spans.isEmpty()) {
            setups.merge(spans.getFirst().parent(), FIRST_OF_KIND_NANOS, Double::sum);
        }
        spans.stream().collect(Collectors.groupingBy(OperationSpan::name)).forEach(this::pool);
    }

    private void add(long span, double warmNanos, int earlier, double measuredNanos) {
        events.merge(span, earlier < COLD_EVENTS ? COLD_FACTOR * warmNanos : warmNanos, Double::sum);
        measured.merge(span, measuredNanos, Double::sum);
    }

    /** Spreads the estimate over all runs of an operation, because a few events cost far more than the rest. */
    private void pool(String operation, List<OperationSpan> runs) {
        double estimate = runs.stream()
                .mapToDouble(run -> events.getOrDefault(run.id(), 0.0))
                .sum();
        double rest =
                runs.stream().mapToDouble(run -> unexplained(run) - setup(run)).sum();
        shares.put(operation, rest > estimate ? estimate / rest : 1);
    }

    private double unexplained(OperationSpan span) {
        return Math.max(0, span.wall() - measured.getOrDefault(span.id(), 0.0));
    }

    private double setup(OperationSpan span) {
        return Math.min(unexplained(span), setups.getOrDefault(span.id(), 0.0));
    }

    /** Returns the cost of the events directly within a span. It never exceeds the time that they leave over. */
    double within(OperationSpan span) {
        return setup(span) + (unexplained(span) - setup(span)) * shares.getOrDefault(span.name(), 0.0);
    }
}
