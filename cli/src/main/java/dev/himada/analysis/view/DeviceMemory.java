package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.trace.DeviceAllocation;
import dev.himada.analysis.trace.Trace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The peak, the leaks and the churn of device buffers. */
final class DeviceMemory {
    record Totals(
            long peakBytes,
            long peakAtNanos,
            long allocations,
            long allocatedBytes,
            double pooledShare,
            long leaks,
            long leakedBytes) {}

    record Leak(String operation, long buffers, long sizeBytes, long totalBytes, long firstAtNanos) {}

    record Churn(String operation, long sizeBytes, long allocations, long totalBytes, double pooledShare) {}

    private record Key(String operation, long bytes) {}

    private final Trace trace;
    private final List<DeviceAllocation> taken = new ArrayList<>();
    private final Map<Long, DeviceAllocation> held = new LinkedHashMap<>();
    private long peak;
    private long peakAt;

    DeviceMemory(Trace trace) {
        this.trace = trace;
        long bytes = 0;
        for (DeviceAllocation event : trace.allocations()) {
            if (event.released()) {
                // A buffer from before the recording was never counted.
                bytes -= held.remove(event.id()) == null ? 0 : event.bytes();
            } else {
                taken.add(event);
                held.put(event.id(), event);
                bytes += event.bytes();
                peakAt = bytes > peak ? event.time() - trace.origin() : peakAt;
                peak = Math.max(peak, bytes);
            }
        }
    }

    static ViewAnswer answer(Trace trace, Query query) {
        DeviceMemory memory = new DeviceMemory(trace);
        if (memory.taken.isEmpty()) {
            return ViewAnswer.lacking(
                    "The trace has no device allocations. Record a program that uses engine.device(), or a GPU.");
        }
        ViewAnswer answer = ViewAnswer.of(
                        Section.of("totals", Totals.class, List.of(memory.totals())),
                        Section.ranked("leaks", Leak.class, memory.leaks(), Leak::totalBytes),
                        Section.ranked("churn", Churn.class, memory.churn(), Churn::totalBytes))
                .noting(
                        "A leak is a buffer that was still open when the recording ended. Sizes are as the pool rounds them.");
        return query.kernels.words().isEmpty()
                ? answer
                : answer.noting("Buffers belong to no kernel, so all are counted.");
    }

    Totals totals() {
        return new Totals(peak, peakAt, taken.size(), bytes(taken), pooled(taken), held.size(), bytes(held.values()));
    }

    private Stream<Leak> leaks() {
        return groups(held.values())
                .map(all -> new Leak(
                        all.getFirst().within().name(),
                        all.size(),
                        all.getFirst().bytes(),
                        bytes(all),
                        all.getFirst().time() - trace.origin()));
    }

    private Stream<Churn> churn() {
        return groups(taken)
                .filter(all -> all.size() > 1)
                .map(all -> new Churn(
                        all.getFirst().within().name(), all.getFirst().bytes(), all.size(), bytes(all), pooled(all)));
    }

    private static Stream<List<DeviceAllocation>> groups(Collection<DeviceAllocation> events) {
        return events.stream()
                .collect(Collectors.groupingBy(
                        one -> new Key(one.within().name(), one.bytes()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream();
    }

    private static long bytes(Collection<DeviceAllocation> events) {
        return events.stream().mapToLong(DeviceAllocation::bytes).sum();
    }

    private static double pooled(List<DeviceAllocation> events) {
        return (double) events.stream().filter(DeviceAllocation::fromPool).count() / events.size();
    }
}
