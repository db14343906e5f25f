package dev.himada.analysis.view;

import dev.himada.analysis.trace.Call;
import dev.himada.analysis.trace.Kernel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Some calls, in the order of their starts, with their totals. */
final class Calls {
    final List<Call> all = new ArrayList<>();
    private long count;
    private double nanos;
    private double flops;
    private double bytes;

    /** Groups calls, in the order in which the groups first appear. */
    static <K> Map<K, Calls> by(List<Call> calls, Function<Call, K> key) {
        Map<K, Calls> groups = new LinkedHashMap<>();
        calls.forEach(call ->
                groups.computeIfAbsent(key.apply(call), _ -> new Calls()).add(call));
        return groups;
    }

    /** Returns a row for each group of calls. */
    static <K, R> Stream<R> rows(List<Call> calls, Function<Call, K> key, BiFunction<K, Calls, R> row) {
        return by(calls, key).entrySet().stream().map(group -> row.apply(group.getKey(), group.getValue()));
    }

    static Calls of(List<Call> calls) {
        Calls group = new Calls();
        calls.forEach(group::add);
        return group;
    }

    void add(Call call) {
        all.add(call);
        count += call.weight();
        nanos += call.cost();
        flops += (double) call.kernel().flops() * call.weight();
        bytes += (double) call.kernel().bytes() * call.weight();
    }

    /** Returns the first call's kernel, for what all in the group share. */
    Kernel kernel() {
        return all.getFirst().kernel();
    }

    long count() {
        return count;
    }

    double nanos() {
        return nanos;
    }

    double bytes() {
        return bytes;
    }

    double gflops() {
        return flops > 0 ? flops / nanos : Double.NaN;
    }

    double gbs() {
        return bytes > 0 ? bytes / nanos : Double.NaN;
    }
}
