package dev.himada.analysis.view;

import dev.himada.analysis.trace.Call;
import dev.himada.analysis.trace.Trace;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What costs the most. */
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

    static Answer top(Trace trace, Query query) {
        return query.byOperation ? Operations.top(trace) : Answer.of(kernels(trace.calls()));
    }

    static Section kernels(List<Call> calls) {
        return Section.ranked("kernels", ByKernel.class, byKernel(calls), ByKernel::totalNanos);
    }

    static Stream<ByKernel> byKernel(List<Call> calls) {
        double total = calls.stream().mapToDouble(Call::cost).sum();
        return Calls.rows(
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

    static Answer source(Trace trace, Query query) {
        List<Call> sited =
                trace.calls().stream().filter(call -> call.site() != null).toList();
        if (sited.isEmpty()) {
            return Answer.lacking("The trace has no call sites. Record it with 'himada record --call-sites'.");
        }
        double total = sited.stream().mapToDouble(Call::cost).sum();
        return Answer.of(Section.ranked(
                "sites",
                BySite.class,
                Calls.rows(
                        sited,
                        call -> List.of(
                                String.valueOf(call.site()), call.kernel().family()),
                        (key, group) -> new BySite(
                                key.getFirst(), key.getLast(), group.count(), group.nanos(), group.nanos() / total)),
                BySite::totalNanos));
    }

    /** Lists single calls and launches, longest first. Only those within the limit become rows. */
    static Answer launches(Trace trace, Query query) {
        List<Single> rows = trace.calls().stream()
                .sorted(Comparator.comparingLong(Call::nanos).reversed())
                .limit(query.limit)
                .map(call -> new Single(
                        call.start() - trace.origin(),
                        call.lane().label(),
                        call.kernel().family(),
                        call.kernel().variant(),
                        call.kernel().shape(),
                        call.within().name(),
                        call.nanos()))
                .toList();
        return Answer.of(
                new Section("launches", Single.class, rows, trace.calls().size()));
    }
}
