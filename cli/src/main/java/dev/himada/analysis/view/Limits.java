package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Roofline;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.Series;
import dev.himada.analysis.stats.ShapeGroups;
import dev.himada.analysis.trace.GpuActivity;
import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares each kernel's speed with the machine's peak arithmetic rate and memory bandwidth. */
public final class Limits {
    private static final String NO_ROOFLINE =
            "The trace is from another machine. Run 'himada info --json > machine.json'"
                    + " there, and give that file as --roofline.";

    private static final String CPU_ONLY =
            "Only built-in kernels on the CPU are placed against the roofline, which is measured on idle hardware.";

    /** Under this share of its ceiling, a kernel is held back by something other than compute or memory. */
    private static final double NEAR_ROOF = 0.2;

    /** A shorter call is unlikely to repay the transfers to a GPU and back. */
    private static final double GPU_CALL_NANOS = 1_000_000;

    /** One kernel at one shape or in one bucket, against the lower of its two ceilings. */
    public record Point(
            String kernel,
            String variant,
            String shape,
            double totalNanos,
            double intensity,
            double gflops,
            double ceilingGflops,
            double roofShare) {}

    record Bound(
            String kernel,
            String variant,
            String shape,
            double totalNanos,
            String bound,
            double roofShare,
            String advice) {}

    record Traffic(
            String kernel,
            String variant,
            String shape,
            double movedBytes,
            double totalNanos,
            double gbs,
            double roofShare) {}

    record Link(String direction, long transfers, long movedBytes, long totalNanos, double gbs) {}

    private Limits() {}

    private static Stream<Series> covered(Trace trace) {
        return Series.byVariant(trace.calls()).stream().filter(series -> Roofline.covers(series.typical()));
    }

    /** Places a kernel that takes {@code nanos} a call. */
    public static Point point(Kernel kernel, double nanos, Roofline roofline) {
        return point(kernel, kernel.shape(), nanos, nanos, roofline);
    }

    private static Point point(Series series, Roofline roofline) {
        return point(series.typical(), series.shape(), series.times().median(), series.nanos(), roofline);
    }

    private static Point point(Kernel kernel, String shape, double nanos, double totalNanos, Roofline roofline) {
        double least = Math.max(kernel.flops() / roofline.peak(kernel), kernel.bytes() / roofline.bandwidth(kernel));
        return new Point(
                kernel.family(),
                kernel.variant(),
                shape,
                totalNanos,
                (double) kernel.flops() / kernel.bytes(),
                kernel.flops() / nanos,
                kernel.flops() / least,
                least / nanos);
    }

    /** Places each kernel of a trace, by its median time. */
    public static Stream<Point> points(Trace trace, Roofline roofline) {
        return covered(trace).map(series -> point(series, roofline));
    }

    static ViewAnswer roofline(Trace trace, Query query) {
        return against(
                trace,
                query,
                roofline -> Section.ranked("kernels", Point.class, points(trace, roofline), Point::totalNanos));
    }

    static ViewAnswer bound(Trace trace, Query query) {
        return against(
                trace,
                query,
                roofline -> Section.ranked(
                        "kernels",
                        Bound.class,
                        covered(trace).map(series -> bound(series, roofline)),
                        Bound::totalNanos));
    }

    private static ViewAnswer against(Trace trace, Query query, Function<Roofline, Section> section) {
        return query.roofline
                .get()
                .map(roofline -> ViewAnswer.of(section.apply(roofline))
                        .noting(CPU_ONLY)
                        .noting(ShapeGroups.notes(trace.calls())))
                .orElse(ViewAnswer.lacking(NO_ROOFLINE));
    }

    private static Bound bound(Series series, Roofline roofline) {
        Kernel kernel = series.typical();
        boolean arithmetic = kernel.flops() / roofline.peak(kernel) > kernel.bytes() / roofline.bandwidth(kernel);
        String bound = SmallCalls.tiny(kernel) ? "latency" : arithmetic ? "compute" : "memory";
        double share = point(series, roofline).roofShare;
        return new Bound(
                kernel.family(),
                kernel.variant(),
                series.shape(),
                series.nanos(),
                bound,
                share,
                advice(series, bound, share));
    }

    /** Suggests a remedy. Raising a limit is suggested only for a tuned kernel that comes near that limit. */
    private static String advice(Series series, String bound, double roofShare) {
        Kernel kernel = series.typical();
        if (kernel.fallback()) {
            return "a fallback: see the tuning view";
        }
        boolean few = series.all().size() < Variability.FEWEST;
        if (bound.equals("latency")) {
            return few ? "too few calls to matter" : "make fewer, larger calls";
        }
        if (kernel.variant().equals("scalar")) {
            return "scalar code: 'himada explain' shows whether another variant is faster";
        }
        if (roofShare < NEAR_ROOF) {
            return few ? "too few calls to judge: they may be cold" : "far below its ceiling: see warmup and outliers";
        }
        if (bound.equals("memory")) {
            return kernel.family().endsWith("8")
                    ? "move fewer bytes: fuse calls"
                    : "move fewer bytes: fuse calls, or use a narrower type";
        }
        List<String> remedies = new ArrayList<>();
        if (kernel.family().endsWith(".f64")) {
            remedies.add("f32");
        }
        if (!Roofline.threaded(kernel)) {
            remedies.add("more calling threads if cores are idle");
        }
        if (series.times().median() >= GPU_CALL_NANOS) {
            remedies.add("a GPU");
        }
        return remedies.isEmpty()
                ? "only less arithmetic or more cores will help"
                : "try " + String.join(", or ", remedies);
    }

    static ViewAnswer bandwidth(Trace trace, Query query) {
        if (trace.calls().isEmpty() && trace.transfers().isEmpty()) {
            return ViewAnswer.lacking(View.NO_CALLS);
        }
        Optional<Roofline> roofline = query.roofline.get();
        Stream<Traffic> traffic = Series.byVariant(trace.calls()).stream()
                .map(series -> traffic(series, roofline))
                .filter(row -> row.movedBytes > 0);
        ViewAnswer answer = ViewAnswer.of(
                        Section.ranked("kernels", Traffic.class, traffic, Traffic::movedBytes),
                        Section.ranked("transfers", Link.class, links(trace), Link::movedBytes))
                .noting(ShapeGroups.notes(trace.calls()));
        return roofline.isPresent() ? answer : answer.noting(NO_ROOFLINE);
    }

    private static Traffic traffic(Series series, Optional<Roofline> roofline) {
        Kernel kernel = series.typical();
        double ceiling = Roofline.covers(kernel)
                ? roofline.map(one -> one.bandwidth(kernel)).orElse(Double.NaN)
                : Double.NaN;
        return new Traffic(
                kernel.family(),
                kernel.variant(),
                series.shape(),
                series.calls.bytes(),
                series.nanos(),
                series.calls.gbs(),
                series.calls.gbs() / ceiling);
    }

    private static Stream<Link> links(Trace trace) {
        return trace.transfers().stream()
                .collect(Collectors.groupingBy(GpuActivity.Transfer::toDevice))
                .entrySet()
                .stream()
                .map(way -> {
                    long bytes = way.getValue().stream()
                            .mapToLong(GpuActivity.Transfer::bytes)
                            .sum();
                    long nanos = way.getValue().stream()
                            .mapToLong(GpuActivity.Transfer::wall)
                            .sum();
                    return new Link(
                            way.getKey() ? "upload" : "download",
                            way.getValue().size(),
                            bytes,
                            nanos,
                            (double) bytes / nanos);
                });
    }
}
