package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.CallGroup;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Ranks kernels, call sites and single calls by the time that they took. */
final class Costs {
    record ByKernel(String kernel, String variant, long calls, double totalNanos, double meanNanos, double share) {}

    record BySite(String site, String kernel, long calls, double totalNanos, double share) {}

    record Single(
            long startNanos,
            String lane,
            String kernel,
            String variant,
            String shape,
            String operation,
            long durationNanos) {}

    private Costs() {}

    static ViewAnswer top(Trace trace, Query query) {
        return query.byOperation ? OperationTimes.top(trace) : ViewAnswer.of(kernels(trace.calls()));
    }

    static Section kernels(List<TracedCall> calls) {
        return Section.ranked("kernels", ByKernel.class, byKernel(calls), ByKernel::totalNanos);
    }

    static Stream<ByKernel> byKernel(List<TracedCall> calls) {
        double total = calls.stream().mapToDouble(TracedCall::cost).sum();
        return CallGroup.rows(
                calls,
                call -> List.of(call.kernel().family(), call.kernel().variant()),
                (key, group) -> new ByKernel(
                        key.getFirst(),
                        key.getLast(),
                        group.count(),
                        group.nanos(),
                        group.nanos() / group.count(),
                        group.nanos() / total));
    }

    static ViewAnswer source(Trace trace, Query query) {
        List<TracedCall> sited =
                trace.calls().stream().filter(call -> call.site() != null).toList();
        if (sited.isEmpty()) {
            return ViewAnswer.lacking("The trace has no call sites. Record it with 'himada record --call-sites'.");
        }
        double total = sited.stream().mapToDouble(TracedCall::cost).sum();
        return ViewAnswer.of(Section.ranked(
                "sites",
                BySite.class,
                CallGroup.rows(
                        sited,
                        call -> List.of(
                                String.valueOf(call.site()), call.kernel().family()),
                        (key, group) -> new BySite(
                                key.getFirst(), key.getLast(), group.count(), group.nanos(), group.nanos() / total)),
                BySite::totalNanos));
    }

    /** Lists single calls and launches, longest first. Only those within the limit become rows. */
    static ViewAnswer launches(Trace trace, Query query) {
        List<Single> rows = trace.calls().stream()
                .sorted(Comparator.comparingLong(TracedCall::nanos).reversed())
                .limit(query.limit)
                .map(call -> new Single(
                        call.start() - trace.origin(),
                        call.track().label(),
                        call.kernel().family(),
                        call.kernel().variant(),
                        call.kernel().shape(),
                        call.within().name(),
                        call.nanos()))
                .toList();
        return ViewAnswer.of(
                new Section("launches", Single.class, rows, trace.calls().size()));
    }
}
