package dev.himada.analysis.view;

import dev.himada.analysis.trace.Call;
import dev.himada.analysis.trace.Gpu;
import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.Trace;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How near the machine's limits the kernels come. */
public final class Limits {
    private static final String NO_ROOFLINE =
            "The trace is from another machine. Run 'himada info --json > machine.json'"
                    + " there, and give that file as --roofline.";

    private static final String CPU_ONLY =
            "Only built-in kernels on the CPU are placed against the roofline, which is measured on idle hardware.";

    /** One kernel at one shape, against the lower of its two ceilings. */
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

    private static Stream<Calls> covered(Trace trace) {
        return Calls.by(trace.calls(), Call::kernel).values().stream().filter(group -> Roofline.covers(group.kernel()));
    }

    /** Places a kernel that takes {@code nanos} a call. */
    public static Point point(Kernel kernel, double nanos, double totalNanos, Roofline roofline) {
        double least = Math.max(kernel.flops() / roofline.peak(kernel), kernel.bytes() / roofline.bandwidth(kernel));
        return new Point(
                kernel.family(),
                kernel.variant(),
                kernel.shape(),
                totalNanos,
                (double) kernel.flops() / kernel.bytes(),
                kernel.flops() / nanos,
                kernel.flops() / least,
                least / nanos);
    }

    /** Places each kernel of a trace, by its median time. */
    public static Stream<Point> points(Trace trace, Roofline roofline) {
        return covered(trace).map(group -> point(group.kernel(), group.times().median(), group.nanos(), roofline));
    }

    static Answer roofline(Trace trace, Query query) {
        return against(
                query, roofline -> Section.ranked("kernels", Point.class, points(trace, roofline), Point::totalNanos));
    }

    static Answer bound(Trace trace, Query query) {
        return against(
                query,
                roofline -> Section.ranked(
                        "kernels",
                        Bound.class,
                        covered(trace).map(group -> bound(group, roofline)),
                        Bound::totalNanos));
    }

    private static Answer against(Query query, Function<Roofline, Section> section) {
        return query.roofline
                .get()
                .map(roofline -> Answer.of(section.apply(roofline)).noting(CPU_ONLY))
                .orElse(Answer.lacking(NO_ROOFLINE));
    }

    private static Bound bound(Calls group, Roofline roofline) {
        Kernel kernel = group.kernel();
        boolean arithmetic = kernel.flops() / roofline.peak(kernel) > kernel.bytes() / roofline.bandwidth(kernel);
        String bound = SmallCalls.tiny(kernel) ? "latency" : arithmetic ? "compute" : "memory";
        String advice = switch (bound) {
            case "latency" -> "make fewer, larger calls";
            case "compute" ->
                kernel.family().endsWith(".f64") ? "use f32, more threads or a GPU" : "use more threads or a GPU";
            default -> "move fewer bytes: fuse calls, or use a narrower type";
        };
        double share = point(kernel, group.times().median(), group.nanos(), roofline).roofShare;
        return new Bound(kernel.family(), kernel.variant(), kernel.shape(), group.nanos(), bound, share, advice);
    }

    static Answer bandwidth(Trace trace, Query query) {
        if (trace.calls().isEmpty() && trace.transfers().isEmpty()) {
            return Answer.lacking(View.NO_CALLS);
        }
        Optional<Roofline> roofline = query.roofline.get();
        Stream<Traffic> traffic = Calls.rows(
                        trace.calls(),
                        Call::kernel,
                        (kernel, group) -> new Traffic(
                                kernel.family(),
                                kernel.variant(),
                                kernel.shape(),
                                group.bytes(),
                                group.nanos(),
                                group.gbs(),
                                group.gbs()
                                        / roofline.filter(_ -> Roofline.covers(kernel))
                                                .map(one -> one.bandwidth(kernel))
                                                .orElse(Double.NaN)))
                .filter(row -> row.movedBytes > 0);
        Answer answer = Answer.of(
                Section.ranked("kernels", Traffic.class, traffic, Traffic::movedBytes),
                Section.ranked("transfers", Link.class, links(trace), Link::movedBytes));
        return roofline.isPresent() ? answer : answer.noting(NO_ROOFLINE);
    }

    private static Stream<Link> links(Trace trace) {
        return trace.transfers().stream().collect(Collectors.groupingBy(Gpu.Transfer::toDevice)).entrySet().stream()
                .map(way -> {
                    long bytes = way.getValue().stream()
                            .mapToLong(Gpu.Transfer::bytes)
                            .sum();
                    long nanos = way.getValue().stream()
                            .mapToLong(Gpu.Transfer::wall)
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
