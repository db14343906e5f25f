package dev.himada.analysis.trace;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A recording, in memory. Each list is in the order of its starts.
 *
 * @param origin the time of its first event, from which views count
 * @param sample one short call in so many was traced; 0 if none was
 * @param caveats warnings that every answer must repeat, such as that the trace is sampled
 */
public record Trace(
        long origin,
        String cpu,
        int sample,
        List<TracedCall> calls,
        List<OperationSpan> spans,
        List<GpuActivity.Launch> launches,
        List<GpuActivity.Transfer> transfers,
        List<DeviceAllocation> allocations,
        History history,
        List<String> caveats) {
    /** Returns a trace with no calls, as can be made from a profile and a log. */
    public static Trace of(long origin, String cpu, History history) {
        return new Trace(origin, cpu, 0, List.of(), List.of(), List.of(), List.of(), List.of(), history, List.of());
    }

    /** Returns this trace without the calls, launches and transfers of other kernels. */
    public Trace only(KernelFilter filter) {
        Map<Kernel, Boolean> verdicts = new HashMap<>();
        return new Trace(
                origin,
                cpu,
                sample,
                calls.stream()
                        .filter(call -> verdicts.computeIfAbsent(call.kernel(), filter::matches))
                        .toList(),
                spans,
                launches.stream()
                        .filter(launch ->
                                filter.matches(launch.family(), launch.config().kernel()))
                        .toList(),
                transfers.stream()
                        .filter(one -> filter.matches(one.family(), ""))
                        .toList(),
                allocations,
                history,
                caveats);
    }

    /** Returns the time from the start of the first call to the end of the last. */
    public long busySpan() {
        return calls.isEmpty()
                ? 0
                : calls.stream().mapToLong(TracedCall::end).max().orElseThrow()
                        - calls.getFirst().start();
    }
}
