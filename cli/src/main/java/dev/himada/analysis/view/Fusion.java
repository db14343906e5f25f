package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.CallGroup;
import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.KernelFilter;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds calls that follow each other closely, which one fused or bulk call might replace. */
final class Fusion {
    /** Calls further apart than this have other work between them. */
    private static final long ADJACENT_NANOS = 1_000_000;

    private static final int SHORTEST_RUN = 8;
    private static final int LONGEST_CYCLE = 8;
    private static final int FEWEST_CYCLES = 3;

    /** The formula of a longer chain could not be read, and might be nested too deeply. */
    private static final int LONGEST_CHAIN = 48;

    record Row(String kind, String calls, long times, double totalNanos, String replacement) {}

    /** Adjacent calls of one family, which count as one step: a bias is often added row by row. */
    private static final class Step {
        final Kernel kernel;
        long calls;
        double nanos;

        Step(Kernel kernel) {
            this.kernel = kernel;
        }

        /** Returns a step for each call, unless they are so many as to be a run. */
        List<Step> singly() {
            int count = calls < SHORTEST_RUN ? (int) calls : 1;
            Step one = new Step(kernel);
            one.nanos = nanos / count;
            return Collections.nCopies(count, one);
        }
    }

    private record Key(String kind, List<String> families) {}

    private final Map<Key, Row> rows = new LinkedHashMap<>();
    private final KernelFilter filter;

    private Fusion(KernelFilter filter) {
        this.filter = filter;
    }

    static ViewAnswer answer(Trace trace, Query query) {
        if (trace.sample() > 1) {
            return ViewAnswer.lacking(
                    "A sampled trace does not show which calls are adjacent. Record every call, with 'himada record'.");
        }
        return ViewAnswer.of(Section.ranked("candidates", Row.class, rows(trace, query.kernels), Row::totalNanos))
                .noting("A trace has no operands: check that the calls do work on each other's data.");
    }

    static Stream<Row> rows(Trace trace, KernelFilter filter) {
        Fusion fusion = new Fusion(filter);
        CallGroup.by(trace.calls(), TracedCall::track).values().forEach(lane -> fusion.scan(lane.all));
        return fusion.rows.values().stream()
                .filter(row -> row.times > 1
                        || row.kind.equals("chain")
                        || !(row.replacement.isEmpty() || row.replacement.startsWith("formula")));
    }

    private void scan(List<TracedCall> lane) {
        List<Step> chain = new ArrayList<>();
        long end = Long.MIN_VALUE;
        for (TracedCall call : lane) {
            if (!chain.isEmpty() && call.start() - end > ADJACENT_NANOS) {
                judge(chain);
                chain.clear();
            }
            if (chain.isEmpty()
                    || !chain.getLast().kernel.family().equals(call.kernel().family())) {
                chain.add(new Step(call.kernel()));
            }
            chain.getLast().calls++;
            chain.getLast().nanos += call.cost();
            end = Math.max(end, call.end());
        }
        judge(chain);
    }

    private void judge(List<Step> chain) {
        for (int i = 0; i < chain.size(); i++) {
            if (chain.get(i).calls >= SHORTEST_RUN && chain.get(i).kernel.place() != Kernel.Place.STREAM) {
                add("run", chain.subList(i, i + 1), 1, chain.get(i).calls);
            }
            if (i > 0) {
                add("pair", chain.subList(i - 1, i + 1), 2, 1);
            }
        }
        for (int at = 0; at < chain.size(); ) {
            at += cycle(chain, at);
        }
        List<Step> calls = new ArrayList<>();
        for (Step step : chain) {
            if (ChainFormula.takes(step.kernel.operation())) {
                calls.addAll(step.singly());
            } else {
                formula(calls);
                calls.clear();
            }
        }
        formula(calls);
    }

    /** Takes calls that one formula can make. If they repeat, as in a loop, it takes their shortest period. */
    private void formula(List<Step> calls) {
        List<String> families = calls.stream().map(step -> step.kernel.family()).toList();
        int size = families.size();
        int period = IntStream.rangeClosed(1, Math.min(size / 2, LONGEST_CHAIN))
                .filter(shift -> families.subList(shift, size).equals(families.subList(0, size - shift)))
                .findFirst()
                .orElse(Math.min(size, LONGEST_CHAIN));
        boolean repeats = families.subList(period, size).equals(families.subList(0, size - period));
        if (period > 2) {
            int times = repeats ? size / period : 1;
            add("chain", calls.subList(0, times * period), period, times);
        }
    }

    /** Takes the shortest cycle that repeats from here, and returns the steps that it covers, or else 1. */
    private int cycle(List<Step> chain, int at) {
        for (int period = 2; period <= LONGEST_CYCLE; period++) {
            int end = at + period;
            while (end < chain.size()
                    && chain.get(end)
                            .kernel
                            .family()
                            .equals(chain.get(end - period).kernel.family())) {
                end++;
            }
            int cycles = (end - at) / period;
            if (cycles >= FEWEST_CYCLES) {
                // A cycle of two is a pair, and one that a formula can make is a chain.
                if (period > 2
                        && !chain.subList(at, end).stream()
                                .allMatch(step -> ChainFormula.takes(step.kernel.operation()))) {
                    add("sequence", chain.subList(at, at + cycles * period), period, cycles);
                }
                return cycles * period;
            }
        }
        return 1;
    }

    private void add(String kind, List<Step> steps, int period, long times) {
        List<Kernel> found =
                steps.subList(0, period).stream().map(step -> step.kernel).toList();
        List<Kernel> kernels = kind.equals("sequence") ? turned(found) : found;
        if (kernels.stream().anyMatch(filter::matches)) {
            Key key = new Key(kind, kernels.stream().map(Kernel::family).toList());
            Row sofar = rows.computeIfAbsent(
                    key, absent -> new Row(kind, String.join(" > ", key.families), 0, 0, replacement(kernels)));
            double nanos = steps.stream().mapToDouble(step -> step.nanos).sum();
            rows.put(key, new Row(kind, sofar.calls, sofar.times + times, sofar.totalNanos + nanos, sofar.replacement));
        }
    }

    /** A cycle is the same wherever it was entered. It is named from where the longest fused family starts. */
    private static List<Kernel> turned(List<Kernel> cycle) {
        return IntStream.range(0, cycle.size())
                .mapToObj(start -> Stream.concat(
                                cycle.stream().skip(start), cycle.stream().limit(start))
                        .toList())
                .min(Comparator.<List<Kernel>>comparingInt(turn -> -FusionRules.reach(
                                turn.stream().map(Kernel::operation).toList()))
                        .thenComparing(turn ->
                                turn.stream().map(Kernel::family).toList().toString()))
                .orElseThrow();
    }

    private static String replacement(List<Kernel> kernels) {
        List<String> operations = kernels.stream().map(Kernel::operation).toList();
        if (operations.size() == 1) {
            return FusionRules.ofRun(operations.getFirst()).orElse("");
        }
        return FusionRules.reach(operations) < operations.size()
                        && operations.stream().allMatch(ChainFormula::takes)
                ? "formula \"" + ChainFormula.of(operations) + "\""
                : String.join(", ", FusionRules.within(operations));
    }
}
