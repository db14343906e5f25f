package dev.himada.analysis.view;

import dev.himada.analysis.trace.Call;
import dev.himada.analysis.trace.Kernel;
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
    final Calls calls;
    private final Map<String, Double> work = new HashMap<>();
    private final Kernel typical;
    private @Nullable Sample times;

    /** Takes at least one call. */
    Series(Calls calls) {
        this.calls = calls;
        calls.all.forEach(call -> work.computeIfAbsent(call.kernel().work().shape(), ShapeRange::work));
        typical = work.size() == 1
                ? calls.kernel()
                : calls.all.stream()
                        .map(Call::kernel)
                        .sorted(Comparator.comparingDouble(this::work))
                        .toList()
                        .get(calls.all.size() / 2);
    }

    /** Splits calls by family, storage, and shape or bucket. */
    public static List<Series> of(List<Call> calls) {
        return split(calls, ShapeGroups.byFamily(calls)::key);
    }

    /** Splits calls by variant too, and keeps a variant's calls as a fallback apart from its others. */
    static List<Series> byVariant(List<Call> calls) {
        ShapeGroups groups = ShapeGroups.byFamily(calls);
        return split(calls, call -> {
            Kernel kernel = call.kernel();
            return groups.byBucket(kernel) ? List.of(groups.key(call), kernel.variant(), kernel.fallback()) : kernel;
        });
    }

    static List<Series> split(List<Call> calls, Function<Call, Object> key) {
        return Calls.by(calls, key).values().stream().map(Series::new).toList();
    }

    public List<Call> all() {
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
    Kernel typical() {
        return typical;
    }

    private double work(Kernel kernel) {
        return work.getOrDefault(kernel.work().shape(), 1.0);
    }

    /** Returns the work of one of the calls as a multiple of the median work. */
    private double scale(Call call) {
        return work.size() == 1 ? 1 : work(call.kernel()) / work(typical);
    }

    /** Returns the time that one of the calls would have taken at the median work. */
    public double scaledNanos(Call call) {
        return call.nanos() / scale(call);
    }

    /** Returns how much longer one of the calls took than it would have at the speed of a scaled time. */
    double excessNanos(Call call, double scaledNanos) {
        return call.nanos() - scaledNanos * scale(call);
    }

    /** Returns the scaled times of all the calls. */
    Sample times() {
        if (times == null) {
            times = times(calls.all);
        }
        return times;
    }

    /** Returns the scaled times of some of the calls. */
    Sample times(List<Call> some) {
        return new Sample(some.stream().mapToDouble(this::scaledNanos));
    }
}
