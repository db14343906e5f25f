package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Roofline;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.CallGroup;
import dev.himada.analysis.stats.Series;
import dev.himada.analysis.trace.GpuActivity;
import dev.himada.analysis.trace.KernelFilter;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import dev.himada.tools.terminal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The findings of the other views that call for action, most costly first. */
final class Summary {
    /** A finding is worth a line from this share of the time in kernels. */
    private static final double NOTABLE = 0.02;

    /** On a slow or busy machine, tracing a call may take this long beyond its estimate. */
    private static final double TRACING_NANOS = 10_000;

    /** The most findings of one kind. */
    private static final int EACH = 3;

    private static final int MANY = 100;

    /** A finding's cost is the time that it concerns, which is the most that acting on it could save. */
    record Finding(double costNanos, String finding, String advice, String view) {}

    private final Trace trace;
    private final double total;
    private final List<SmallCalls.Row> smallCalls;
    private final List<Finding> findings = new ArrayList<>();

    private Summary(Trace trace) {
        this.trace = trace;
        this.total = trace.calls().stream().mapToDouble(TracedCall::cost).sum();
        this.smallCalls =
                SmallCalls.rows(trace).filter(row -> row.calls() >= MANY).toList();
    }

    static ViewAnswer answer(Trace whole, Query query) {
        Summary summary = new Summary(View.narrowed(whole, query.kernels));
        summary.kernels();
        if (whole.sample() == 1) {
            summary.fusion(Fusion.rows(whole, query.kernels));
        }
        summary.tuning(new TuningTime(whole, query.kernels));
        summary.steadiness();
        if (query.kernels.words().isEmpty()) {
            summary.operations();
        }
        summary.device();
        summary.switches(query.kernels);
        if (summary.findings.isEmpty()) {
            return ViewAnswer.lacking(View.NO_CALLS);
        }
        return ViewAnswer.of(Section.ranked(
                "findings",
                Finding.class,
                summary.findings.stream(),
                one -> Double.isNaN(one.costNanos) ? -1 : one.costNanos));
    }

    private void notable(Stream<Finding> candidates) {
        candidates
                .filter(one -> one.costNanos > NOTABLE * total)
                .sorted(Comparator.comparingDouble(Finding::costNanos).reversed())
                .limit(EACH)
                .forEach(findings::add);
    }

    private void kernels() {
        CallGroup.rows(trace.calls(), call -> call.kernel().family(), this::family)
                .max(Comparator.comparingDouble(Finding::costNanos))
                .ifPresent(findings::add);
        notable(smallCalls.stream()
                .map(row -> new Finding(
                        row.totalNanos(),
                        row.calls() + " calls of " + row.kernel() + " at " + row.shape() + " are mostly overhead",
                        "Instead, " + row.advice() + ".",
                        "small")));
    }

    /** Reports the costliest family. It points to the roofline only if that covers most of the family's calls. */
    private Finding family(String family, CallGroup calls) {
        String finding = family + " takes " + Text.percent(calls.nanos() / total) + " of the time in kernels";
        double placed = calls.all.stream()
                .filter(call -> Roofline.covers(call.kernel()) && !call.kernel().fallback())
                .mapToDouble(TracedCall::cost)
                .sum();
        return placed >= calls.nanos() / 2
                ? new Finding(
                        calls.nanos(),
                        finding,
                        "See whether compute or memory limits it, and how near the limit it is.",
                        "bound")
                : new Finding(calls.nanos(), finding, "See which of its variants took that time.", "top");
    }

    private void tuning(TuningTime time) {
        TuningTime.Totals totals = time.totals();
        double cost = time.fallbacks.stream()
                .mapToDouble(row -> Double.isNaN(row.lostNanos()) ? row.totalNanos() : row.lostNanos())
                .sum();
        String avoid = "Call engine.tune(family, storage, shape) before traffic, or set himada.startup.wait=true."
                + " A saved profile does not shorten this.";
        boolean neverReplaced = time.fallbacks.stream()
                .allMatch(
                        row -> row.variant().equals("scalar") && row.successor().isEmpty());
        notable(Stream.of(
                new Finding(
                        cost,
                        count(totals.fallbackCalls(), "call") + " ran on a fallback variant, for "
                                + Text.percent(totals.fallbackShare()) + " of the time in kernels",
                        neverReplaced
                                ? "No other variant took over in these buckets. If the native back end is unavailable, 'himada info'"
                                        + " says why. Otherwise it was still loading. " + avoid
                                : avoid,
                        "tuning"),
                new Finding(
                        totals.tuningNanos(),
                        "The tuner ran " + count(totals.races(), "race"),
                        "Unless engine.tune asked for them, they ran in the background and cost the program only"
                                + " where no core was idle. himada.budget bounds those, and himada.frozen=true stops them.",
                        "tuning")));
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Leaves out a pair that is part of a sequence, and a run that is reported as small calls. */
    private void fusion(Stream<Fusion.Row> all) {
        List<Fusion.Row> rows = all.filter(row -> !row.replacement().isEmpty() && row.times() > 1)
                .toList();
        Set<String> small = smallCalls.stream().map(SmallCalls.Row::kernel).collect(Collectors.toSet());
        notable(rows.stream()
                .filter(row -> !small.contains(row.calls()))
                .filter(row -> !row.kind().equals("pair")
                        || rows.stream()
                                .noneMatch(other -> other.kind().equals("sequence")
                                        && other.calls().contains(row.calls())))
                .map(row -> new Finding(
                        row.totalNanos(),
                        row.calls() + (row.kind().equals("run") ? " is called in runs, " : " repeats ") + row.times()
                                + " times",
                        "Try " + row.replacement()
                                + ", which does several of these calls in one, if they share their data.",
                        "fuse")));
    }

    private void steadiness() {
        // Calls on a fallback have a finding of their own.
        List<Series> series = Variability.series(
                trace.calls().stream().filter(call -> !call.kernel().fallback()).toList());
        notable(series.stream().map(Summary::warmup));
        Outliers outliers = new Outliers(trace.history());
        notable(Stream.of(new Finding(
                series.stream().mapToDouble(outliers::lostToGc).sum(),
                "Garbage collections stall calls",
                "Reuse arrays and views, or choose a collector with short pauses.",
                "outliers")));
    }

    /** Reports a slow start. It advises tuning ahead only if the series changed its variant, and a saved profile only if
     * the series was not waiting for the native kernels to load.
     */
    private static Finding warmup(Series series) {
        Variability.Warmup row = Variability.warmup(series);
        String first = series.all().getFirst().kernel().variant();
        String advice;
        if (first.equals(series.all().getLast().kernel().variant())) {
            advice = "It ends on the variant that it began on, so the JIT, cold caches or other load slowed it."
                    + " Make some calls before traffic.";
        } else if (first.equals("scalar")) {
            advice = "Call engine.tune for this shape before traffic.";
        } else {
            advice = "Call engine.tune for this shape before traffic, or save a profile with 'himada calibrate'.";
        }
        return new Finding(
                row.costNanos(),
                row.kernel() + " at " + row.shape() + " is slow for its first " + count(row.callsUntilStable(), "call"),
                advice,
                "warmup");
    }

    private void operations() {
        notable(OperationTimes.paths(trace).stream()
                .filter(path -> path.outsideNanos() > Math.max(path.tracingNanos(), TRACING_NANOS * path.calls()))
                .filter(path -> path.kernelShare() < 0.5 && path.deviceNanos() < path.totalNanos() / 2)
                .map(path -> new Finding(
                        path.outsideNanos(),
                        "Operation '" + path.operation() + "' spends " + Text.percent(1 - path.kernelShare())
                                + " of its time outside kernels",
                        path.deviceNanos() + path.transferNanos() > 0
                                ? "That includes setting up the GPU and waiting for it, as well as its own code."
                                        + " Mission Control shows which."
                                : "Faster kernels will help it little: profile its own code in Mission Control.",
                        "hotpath")));
    }

    private void device() {
        double moving =
                trace.transfers().stream().mapToDouble(GpuActivity::wall).sum();
        if (moving > trace.launches().stream().mapToDouble(GpuActivity::wall).sum()) {
            notable(Stream.of(new Finding(
                    moving,
                    "The GPU spends longer on transfers than in kernels",
                    "Upload what is reused once, with engine.device(), and chain operations there.",
                    "bandwidth")));
        }
        DeviceMemory.Totals memory = new DeviceMemory(trace).totals();
        if (memory.leaks() > 0) {
            findings.add(new Finding(
                    Double.NaN,
                    memory.leaks() + " device buffers, of " + memory.leakedBytes()
                            + " bytes in all, were never closed during the recording",
                    "Close resident buffers, with try-with-resources.",
                    "memory"));
        }
    }

    private void switches(KernelFilter filter) {
        Map<String, Long> kinds = trace.history().switches().stream()
                .filter(one -> filter.matches(one.family(), one.after()))
                .collect(Collectors.groupingBy(one -> one.reason().split("\\(", -1)[0], Collectors.counting()));
        report(
                kinds.get("quarantine"),
                "Variants found wrong or failing",
                "See why with 'adapt-log --reason quarantine', and run 'himada selftest'.");
        report(
                kinds.get("thermal"),
                "Switches to a cooler variant",
                "Improve the cooling, or set himada.thermal.policy=performance.");
        report(
                kinds.get("online"),
                "Switches after a later race",
                "If 'adapt-log --summary' shows them being undone, pin the family.");
    }

    private void report(@Nullable Long count, String finding, String advice) {
        if (count != null) {
            findings.add(new Finding(Double.NaN, finding + ": " + count, advice, ""));
        }
    }
}
