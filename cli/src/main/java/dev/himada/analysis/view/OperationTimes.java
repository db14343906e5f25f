package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.OrderStatistics;
import dev.himada.analysis.trace.EnclosingSpan;
import dev.himada.analysis.trace.GpuActivity;
import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.OperationSpan;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Where the time of the user's operations goes. An operation's figures include those of the ones within it. */
final class OperationTimes {
    static final String NO_OPERATIONS =
            "The trace has no operations. Name yours with try (var op = engine.span(\"name\")), and record again.";

    record Total(String operation, long runs, double totalNanos, double meanNanos, double kernelNanos, double share) {}

    record Part(String operation, String kernel, String variant, long calls, double totalNanos, double share) {}

    record Path(
            String operation,
            long runs,
            long calls,
            double totalNanos,
            double kernelNanos,
            double outsideNanos,
            double kernelShare,
            double hostNanos,
            double deviceNanos,
            double transferNanos,
            double tracingNanos) {}

    record Idle(String after, String before, long gaps, double totalNanos, double medianNanos, double maxNanos) {}

    private final Map<Long, OperationSpan> spans = new HashMap<>();

    private OperationTimes(Trace trace) {
        trace.spans().stream()
                .sorted(Comparator.comparingLong(OperationSpan::id))
                .forEach(this::add);
    }

    /** Adds a span under its nearest true parent. Spans come in order of id, so parents come first. A parent that ended
     * before its child only overlapped it, and one that was still open left no event.
     */
    private void add(OperationSpan span) {
        OperationSpan parent = spans.get(span.parent());
        while (parent != null && parent.end() < span.end()) {
            parent = spans.get(parent.parent());
        }
        long id = parent == null ? 0 : parent.id();
        spans.putIfAbsent(span.id(), id == span.parent() ? span : span.under(id));
    }

    /** Returns the names of an operation and those around it, each once. */
    private Set<String> around(long id) {
        Set<String> names = new LinkedHashSet<>();
        for (OperationSpan span = spans.get(id);
                span != null;
                span = span.parent() < span.id() ? spans.get(span.parent()) : null) {
            names.add(span.name());
        }
        return names;
    }

    private <T> Map<String, Double> sums(
            List<? extends T> events, Function<T, EnclosingSpan> within, ToDoubleFunction<T> nanos) {
        Map<String, Double> sums = new HashMap<>();
        for (T event : events) {
            around(within.apply(event).id()).forEach(name -> sums.merge(name, nanos.applyAsDouble(event), Double::sum));
        }
        return sums;
    }

    private Map<String, Double> tracing(Trace trace) {
        List<OperationSpan> ordered = spans.values().stream()
                .sorted(Comparator.comparingLong(OperationSpan::start))
                .toList();
        TracingCost cost = new TracingCost(trace.calls(), ordered);
        return sums(ordered, span -> new EnclosingSpan(span.id(), span.name()), cost::within);
    }

    /** Returns each operation's time. A run within a run of the same name adds none. */
    static List<Path> paths(Trace trace) {
        OperationTimes all = new OperationTimes(trace);
        Map<String, Double> kernels =
                all.sums(trace.calls(), TracedCall::within, call -> call.onHost() ? call.cost() : 0);
        Map<String, Double> host = all.sums(
                trace.calls(), TracedCall::within, call -> call.kernel().place() == Kernel.Place.CPU ? call.cost() : 0);
        Map<String, Double> calls = all.sums(trace.calls(), TracedCall::within, TracedCall::weight);
        Map<String, Double> device = all.sums(trace.launches(), GpuActivity::within, GpuActivity::wall);
        Map<String, Double> moved = all.sums(trace.transfers(), GpuActivity::within, GpuActivity::wall);
        Map<String, Double> tracing = all.tracing(trace);
        List<Path> paths = new ArrayList<>();
        all.spans.values().stream()
                .collect(Collectors.groupingBy(OperationSpan::name, TreeMap::new, Collectors.toList()))
                .forEach((name, runs) -> {
                    double total = runs.stream()
                            .filter(run -> !all.around(run.parent()).contains(name))
                            .mapToDouble(OperationSpan::wall)
                            .sum();
                    double inside = kernels.getOrDefault(name, 0.0);
                    double traced = Math.min(tracing.getOrDefault(name, 0.0), Math.max(0, total - inside));
                    paths.add(new Path(
                            name,
                            runs.size(),
                            calls.getOrDefault(name, 0.0).longValue(),
                            total,
                            inside,
                            Math.max(0, total - inside - traced),
                            inside / (total - traced),
                            host.getOrDefault(name, 0.0),
                            device.getOrDefault(name, 0.0),
                            moved.getOrDefault(name, 0.0),
                            traced));
                });
        return paths;
    }

    static ViewAnswer top(Trace trace) {
        if (trace.spans().isEmpty()) {
            return ViewAnswer.lacking(NO_OPERATIONS);
        }
        double outermost = new OperationTimes(trace)
                .spans.values().stream()
                        .filter(span -> span.parent() == 0)
                        .mapToDouble(OperationSpan::wall)
                        .sum();
        return ViewAnswer.of(Section.ranked(
                "operations",
                Total.class,
                paths(trace).stream()
                        .map(path -> new Total(
                                path.operation,
                                path.runs,
                                path.totalNanos,
                                path.totalNanos / path.runs,
                                path.kernelNanos,
                                path.totalNanos / outermost)),
                Total::totalNanos));
    }

    static ViewAnswer hotpath(Trace trace, Query query) {
        if (trace.spans().isEmpty()) {
            return ViewAnswer.lacking(NO_OPERATIONS);
        }
        Predicate<String> wanted = wanted(trace, query.names);
        ViewAnswer answer = ViewAnswer.of(Section.ranked(
                        "operations",
                        Path.class,
                        paths(trace).stream().filter(path -> wanted.test(path.operation)),
                        Path::totalNanos))
                .noting("Tracing is an estimate of what recording the calls and setting up the first ones cost."
                        + " The time outside kernels and the kernels' share leave it out.");
        return trace.launches().isEmpty()
                ? answer
                : answer.noting(
                        "Device and transfer times are the GPU's, and overlap the thread's. A wait for resident work counts as outside.");
    }

    static ViewAnswer breakdown(Trace trace, Query query) {
        if (trace.spans().isEmpty()) {
            return ViewAnswer.lacking(NO_OPERATIONS);
        }
        Predicate<String> wanted = wanted(trace, query.names);
        OperationTimes all = new OperationTimes(trace);
        Map<String, List<TracedCall>> inside = new TreeMap<>();
        for (TracedCall call : trace.calls()) {
            all.around(call.within().id()).stream()
                    .filter(wanted)
                    .forEach(name -> inside.computeIfAbsent(name, absent -> new ArrayList<>())
                            .add(call));
        }
        return ViewAnswer.of(Section.ranked(
                "kernels",
                Part.class,
                inside.entrySet().stream()
                        .flatMap(one -> Costs.byKernel(one.getValue())
                                .map(row -> new Part(
                                        one.getKey(),
                                        row.kernel(),
                                        row.variant(),
                                        row.calls(),
                                        row.totalNanos(),
                                        row.share()))),
                Part::totalNanos));
    }

    /** Pairs each run of the second operation with the latest run of the first that ended before it, once. */
    static ViewAnswer idleBetween(Trace trace, Query query) {
        if (trace.spans().isEmpty()) {
            return ViewAnswer.lacking(NO_OPERATIONS);
        }
        var unused = wanted(trace, query.names);
        String after = query.names.getFirst();
        String before = query.names.getLast();
        long[] ends = trace.spans().stream()
                .filter(span -> span.name().equals(after))
                .mapToLong(OperationSpan::end)
                .sorted()
                .toArray();
        DoubleStream.Builder found = DoubleStream.builder();
        int passed = 0;
        for (OperationSpan span : trace.spans()) {
            if (span.name().equals(before)) {
                int used = passed;
                while (passed < ends.length && ends[passed] <= span.start()) {
                    passed++;
                }
                if (passed > used) {
                    found.add((double) (span.start() - ends[passed - 1]));
                }
            }
        }
        OrderStatistics gaps = new OrderStatistics(found.build());
        return ViewAnswer.of(Section.of(
                "gaps",
                Idle.class,
                gaps.size() == 0
                        ? List.of()
                        : List.of(new Idle(after, before, gaps.size(), gaps.sum(), gaps.median(), gaps.max()))));
    }

    private static Predicate<String> wanted(Trace trace, List<String> names) {
        for (String name : names) {
            if (trace.spans().stream().noneMatch(span -> span.name().equals(name))) {
                throw new IllegalArgumentException("the trace has no operation '" + name + "': it has "
                        + View.some(trace.spans().stream().map(OperationSpan::name)));
            }
        }
        return name -> names.isEmpty() || names.contains(name);
    }
}
