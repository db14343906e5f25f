package dev.himada.analysis.stats;

import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.TracedCall;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Calls of one shape or of one bucket, in the order of their starts. The calls of a bucket differ in work, so their
 * times are scaled to the work of the median call before they are compared.
 */
public final class Series {
    public final CallGroup calls;
    private final Map<String, Double> work = new HashMap<>();
    private final Kernel typical;
    private @Nullable OrderStatistics times;

    /** Takes at least one call. */
    public Series(CallGroup calls) {
        this.calls = calls;
        calls.all.forEach(call -> work.computeIfAbsent(call.kernel().work().shape(), ShapeRange::work));
        typical = work.size() == 1
                ? calls.kernel()
                : calls.all.stream()
                        .map(TracedCall::kernel)
                        .sorted(Comparator.comparingDouble(this::work))
                        .toList()
                        .get(calls.all.size() / 2);
    }

    /** Splits calls by family, storage, and shape or bucket. */
    public static List<Series> of(List<TracedCall> calls) {
        return split(calls, ShapeGroups.byFamily(calls)::key);
    }

    /** Splits calls by variant too, and keeps a variant's calls as a fallback apart from its others. */
    public static List<Series> byVariant(List<TracedCall> calls) {
        ShapeGroups groups = ShapeGroups.byFamily(calls);
        return split(calls, call -> {
            Kernel kernel = call.kernel();
            return groups.byBucket(kernel) ? List.of(groups.key(call), kernel.variant(), kernel.fallback()) : kernel;
        });
    }

    public static List<Series> split(List<TracedCall> calls, Function<TracedCall, Object> key) {
        return CallGroup.by(calls, key).values().stream().map(Series::new).toList();
    }

    public List<TracedCall> all() {
        return calls.all;
    }

    public String family() {
        return typical.family();
    }

    /** Returns the shape of the calls, or the range of their shapes. */
    public String shape() {
        return ShapeRange.of(work.keySet());
    }

    /** Returns the time of all the calls. */
    public double nanos() {
        return calls.nanos();
    }

    /** Returns the kernel of the call with the median work. */
    public Kernel typical() {
        return typical;
    }

    private double work(Kernel kernel) {
        return work.getOrDefault(kernel.work().shape(), 1.0);
    }

    /** Returns the work of one of the calls as a multiple of the median work. */
    private double scale(TracedCall call) {
        return work.size() == 1 ? 1 : work(call.kernel()) / work(typical);
    }

    /** Returns the time that one of the calls would have taken at the median work. */
    public double scaledNanos(TracedCall call) {
        return call.nanos() / scale(call);
    }

    /** Returns how much longer one of the calls took than it would have at the speed of a scaled time. */
    public double excessNanos(TracedCall call, double scaledNanos) {
        return call.nanos() - scaledNanos * scale(call);
    }

    /** Returns the scaled times of all the calls. */
    public OrderStatistics times() {
        if (times == null) {
            times = times(calls.all);
        }
        return times;
    }

    /** Returns the scaled times of some of the calls. */
    public OrderStatistics times(List<TracedCall> some) {
        return new OrderStatistics(some.stream().mapToDouble(this::scaledNanos));
    }
}
