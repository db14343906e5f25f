package dev.himada.analysis.stats;

import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.TracedCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** A group of calls in the order of their starts, with their total time, flops and bytes. */
public final class CallGroup {
    public final List<TracedCall> all = new ArrayList<>();
    private long count;
    private double nanos;
    private double flops;
    private double bytes;

    /** Groups calls, in the order in which the groups first appear. */
    public static <K> Map<K, CallGroup> by(List<TracedCall> calls, Function<TracedCall, K> key) {
        Map<K, CallGroup> groups = new LinkedHashMap<>();
        calls.forEach(call -> groups.computeIfAbsent(key.apply(call), absent -> new CallGroup())
                .add(call));
        return groups;
    }

    /** Returns a row for each group of calls. */
    public static <K, R> Stream<R> rows(
            List<TracedCall> calls, Function<TracedCall, K> key, BiFunction<K, CallGroup, R> row) {
        return by(calls, key).entrySet().stream().map(group -> row.apply(group.getKey(), group.getValue()));
    }

    public static CallGroup of(List<TracedCall> calls) {
        CallGroup group = new CallGroup();
        calls.forEach(group::add);
        return group;
    }

    public void add(TracedCall call) {
        all.add(call);
        count += call.weight();
        nanos += call.cost();
        flops += (double) call.kernel().flops() * call.weight();
        bytes += (double) call.kernel().bytes() * call.weight();
    }

    /** Returns the first call's kernel, for what all in the group share. */
    public Kernel kernel() {
        return all.getFirst().kernel();
    }

    public long count() {
        return count;
    }

    public double nanos() {
        return nanos;
    }

    public double bytes() {
        return bytes;
    }

    public double gflops() {
        return flops > 0 ? flops / nanos : Double.NaN;
    }

    public double gbs() {
        return bytes > 0 ? bytes / nanos : Double.NaN;
    }
}
