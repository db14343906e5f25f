package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.CallGroup;
import dev.himada.analysis.stats.OrderStatistics;
import dev.himada.analysis.stats.Series;
import dev.himada.analysis.stats.ShapeGroups;
import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.KernelFilter;
import dev.himada.analysis.trace.OperationSpan;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares two kernels of a trace, or two traces. Medians are compared only within one shape or bucket. */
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

    private record Times(double median, long count) {
        static final Times ABSENT = new Times(Double.NaN, 0);
    }

    private Changes() {}

    static ViewAnswer compare(Trace trace, Query query) {
        List<CallGroup> sides = query.names.stream()
                .map(name -> CallGroup.of(
                        View.narrowed(trace, new KernelFilter(List.of(name))).calls()))
                .toList();
        if (sides.stream().anyMatch(side -> side.all.isEmpty())) {
            throw new IllegalArgumentException(
                    "compare takes the names that 'top' lists, and a routine within a call is not one");
        }
        ShapeGroups groups = ShapeGroups.acrossFamilies(joined(sides.getFirst().all, sides.getLast().all));
        Function<TracedCall, String> size =
                call -> call.onHost() ? groups.key(call).shape() : call.kernel().shape();
        Map<String, CallGroup> second = CallGroup.by(sides.getLast().all, size);
        List<AtShape> shapes = new ArrayList<>();
        CallGroup.by(sides.getFirst().all, size).forEach((key, first) -> {
            CallGroup other = second.get(key);
            if (other != null) {
                Series both = new Series(CallGroup.of(joined(first.all, other.all)));
                double a = both.times(first.all).median();
                double b = both.times(other.all).median();
                shapes.add(new AtShape(first.all.getFirst().onHost() ? both.shape() : key, a, b, b / a - 1));
            }
        });
        return ViewAnswer.of(
                        Section.of(
                                "kernels",
                                Side.class,
                                List.of(
                                        side(query.names.getFirst(), sides.getFirst()),
                                        side(query.names.getLast(), sides.getLast()))),
                        Section.ranked("shapes", AtShape.class, shapes.stream(), AtShape::firstNanos))
                .noting(groups.notes());
    }

    private static List<TracedCall> joined(List<TracedCall> first, List<TracedCall> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static Side side(String name, CallGroup calls) {
        OrderStatistics times = new OrderStatistics(calls.all.stream().mapToDouble(TracedCall::nanos));
        return new Side(
                name, calls.count(), calls.nanos(), times.median(), times.percentile(90), calls.gflops(), calls.gbs());
    }

    static ViewAnswer regressions(Trace trace, Query query) {
        Trace whole = Objects.requireNonNull(query.baseline);
        if (whole.calls().isEmpty()) {
            return ViewAnswer.lacking("The baseline has no kernel calls. Record it with 'himada record'.");
        }
        Trace baseline = whole.only(query.kernels);
        ShapeGroups groups = ShapeGroups.byFamily(joined(trace.calls(), baseline.calls()));
        List<Change> kernels = kernels(baseline, trace, groups, query);
        List<Change> operations = query.kernels.words().isEmpty() ? operations(baseline, trace, query) : List.of();
        if (Stream.concat(kernels.stream(), operations.stream()).allMatch(change -> Double.isNaN(change.addedNanos))) {
            return ViewAnswer.lacking(
                    "The traces have no kernel, shape or operation in common. Record the same program twice.");
        }
        List<String> notes = new ArrayList<>(groups.notes());
        baseline.caveats().forEach(caveat -> notes.add(caveat.replace("This trace", "The baseline")));
        if (!baseline.cpu().equals(trace.cpu())) {
            notes.add("The traces are from different processors.");
        }
        return new ViewAnswer(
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

    private static List<Change> kernels(Trace baseline, Trace trace, ShapeGroups groups, Query query) {
        Map<Kernel.Work, CallGroup> before = CallGroup.by(baseline.calls(), groups::key);
        Map<Kernel.Work, CallGroup> after = CallGroup.by(trace.calls(), groups::key);
        return ranked(Stream.concat(after.keySet().stream(), before.keySet().stream())
                .distinct()
                .map(work -> {
                    CallGroup old = before.getOrDefault(work, new CallGroup());
                    CallGroup now = after.getOrDefault(work, new CallGroup());
                    Series both = new Series(CallGroup.of(joined(old.all, now.all)));
                    return change(both.family(), both.shape(), times(old, both), times(now, both), query);
                }));
    }

    private static Times times(CallGroup side, Series both) {
        return side.all.isEmpty()
                ? Times.ABSENT
                : new Times(both.times(side.all).median(), side.count());
    }

    private static List<Change> operations(Trace baseline, Trace trace, Query query) {
        Map<String, Times> before = operations(baseline);
        Map<String, Times> after = operations(trace);
        return ranked(Stream.concat(after.keySet().stream(), before.keySet().stream())
                .distinct()
                .map(name -> change(
                        name,
                        "",
                        before.getOrDefault(name, Times.ABSENT),
                        after.getOrDefault(name, Times.ABSENT),
                        query)));
    }

    private static Map<String, Times> operations(Trace trace) {
        Map<String, Times> times = new TreeMap<>();
        trace.spans().stream()
                .collect(Collectors.groupingBy(OperationSpan::name))
                .forEach((name, runs) -> times.put(
                        name,
                        new Times(
                                new OrderStatistics(runs.stream().mapToDouble(OperationSpan::wall)).median(),
                                runs.size())));
        return times;
    }

    private static List<Change> ranked(Stream<Change> changes) {
        return changes.sorted(Comparator.comparing(Changes::regressed)
                        .thenComparingDouble(
                                change -> Double.isNaN(change.addedNanos) ? -1 : Math.abs(change.addedNanos))
                        .reversed())
                .toList();
    }

    private static Change change(String name, String shape, Times before, Times after, Query query) {
        double added = after.median - before.median;
        String verdict = before.count == 0 ? "new" : after.count == 0 ? "gone" : "same";
        if (Math.abs(added) > query.slowerByNanos && Math.abs(added) > query.slowerBy * before.median) {
            verdict = added > 0 ? "regressed" : "improved";
        }
        return new Change(
                name, shape, before.median, after.median, added / before.median, added * after.count, verdict);
    }
}
