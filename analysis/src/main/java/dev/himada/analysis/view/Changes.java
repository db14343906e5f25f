package dev.himada.analysis.view;

import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.KernelFilter;
import dev.himada.analysis.trace.Span;
import dev.himada.analysis.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares two kernels of a trace, or two traces. Medians are compared only where the shapes are the same. */
final class Changes {
    record Side(
            String kernel,
            long calls,
            double totalNanos,
            double medianNanos,
            double p90Nanos,
            double gflops,
            double gbs) {}

    record AtShape(String shape, double firstNanos, double secondNanos, double change) {}

    record Change(
            String name,
            String shape,
            double beforeNanos,
            double afterNanos,
            double change,
            double addedNanos,
            String verdict) {}

    private record Times(double median, long count) {}

    private Changes() {}

    static Answer compare(Trace trace, Query query) {
        List<Calls> sides = query.names.stream()
                .map(name -> Calls.of(
                        View.narrowed(trace, new KernelFilter(List.of(name))).calls()))
                .toList();
        if (sides.stream().anyMatch(side -> side.all.isEmpty())) {
            throw new IllegalArgumentException(
                    "compare takes the names that 'top' lists, and a routine within a call is not one");
        }
        Map<String, Calls> second =
                Calls.by(sides.getLast().all, call -> call.kernel().shape());
        List<AtShape> shapes = new ArrayList<>();
        Calls.by(sides.getFirst().all, call -> call.kernel().shape()).forEach((shape, first) -> {
            Calls other = second.get(shape);
            if (other != null) {
                double a = first.times().median();
                double b = other.times().median();
                shapes.add(new AtShape(shape, a, b, b / a - 1));
            }
        });
        return Answer.of(
                Section.of(
                        "kernels",
                        Side.class,
                        List.of(
                                side(query.names.getFirst(), sides.getFirst()),
                                side(query.names.getLast(), sides.getLast()))),
                Section.ranked("shapes", AtShape.class, shapes.stream(), AtShape::firstNanos));
    }

    private static Side side(String name, Calls calls) {
        return new Side(
                name,
                calls.count(),
                calls.nanos(),
                calls.times().median(),
                calls.times().percentile(90),
                calls.gflops(),
                calls.gbs());
    }

    static Answer regressions(Trace trace, Query query) {
        Trace whole = Objects.requireNonNull(query.baseline);
        if (whole.calls().isEmpty()) {
            return Answer.lacking("The baseline has no kernel calls. Record it with 'himada record'.");
        }
        Trace baseline = whole.only(query.kernels);
        List<Change> kernels = changes(kernels(baseline), kernels(trace), query);
        List<Change> operations =
                query.kernels.words().isEmpty() ? changes(operations(baseline), operations(trace), query) : List.of();
        if (Stream.concat(kernels.stream(), operations.stream()).allMatch(change -> Double.isNaN(change.addedNanos))) {
            return Answer.lacking(
                    "The traces have no kernel, shape or operation in common. Record the same program twice.");
        }
        List<String> notes = new ArrayList<>();
        baseline.caveats().forEach(caveat -> notes.add(caveat.replace("This trace", "The baseline")));
        if (!baseline.cpu().equals(trace.cpu())) {
            notes.add("The traces are from different processors.");
        }
        return new Answer(
                List.of(
                        Section.of("kernels", Change.class, kernels),
                        Section.of("operations", Change.class, operations)),
                notes,
                Optional.empty(),
                Stream.concat(kernels.stream(), operations.stream()).anyMatch(Changes::regressed));
    }

    private static boolean regressed(Change change) {
        return change.verdict.equals("regressed");
    }

    private static Map<Kernel.Work, Times> kernels(Trace trace) {
        Map<Kernel.Work, Times> times = new LinkedHashMap<>();
        Calls.by(trace.calls(), call -> call.kernel().work())
                .forEach(
                        (work, group) -> times.put(work, new Times(group.times().median(), group.count())));
        return times;
    }

    private static Map<Kernel.Work, Times> operations(Trace trace) {
        Map<Kernel.Work, Times> times = new LinkedHashMap<>();
        trace.spans().stream()
                .collect(Collectors.groupingBy(Span::name, TreeMap::new, Collectors.toList()))
                .forEach((name, runs) -> times.put(
                        new Kernel.Work(name, "", ""),
                        new Times(new Sample(runs.stream().mapToDouble(Span::wall)).median(), runs.size())));
        return times;
    }

    private static List<Change> changes(Map<Kernel.Work, Times> before, Map<Kernel.Work, Times> after, Query query) {
        Times absent = new Times(Double.NaN, 0);
        return Stream.concat(after.keySet().stream(), before.keySet().stream())
                .distinct()
                .map(work -> change(work, before.getOrDefault(work, absent), after.getOrDefault(work, absent), query))
                .sorted(Comparator.comparing(Changes::regressed)
                        .thenComparingDouble(
                                change -> Double.isNaN(change.addedNanos) ? -1 : Math.abs(change.addedNanos))
                        .reversed())
                .toList();
    }

    private static Change change(Kernel.Work work, Times before, Times after, Query query) {
        double added = after.median - before.median;
        String verdict = before.count == 0 ? "new" : after.count == 0 ? "gone" : "same";
        if (Math.abs(added) > query.slowerByNanos && Math.abs(added) > query.slowerBy * before.median) {
            verdict = added > 0 ? "regressed" : "improved";
        }
        return new Change(
                work.family(),
                work.shape(),
                before.median,
                after.median,
                added / before.median,
                added * after.count,
                verdict);
    }
}
