package dev.himada.cli.report;

import dev.himada.analysis.query.Roofline;
import dev.himada.analysis.trace.History;
import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.view.Limits;
import dev.himada.settings.BackendNames;
import dev.himada.tools.chart.Axis;
import dev.himada.tools.chart.LinePlot;
import dev.himada.tools.chart.Markup;
import dev.himada.tools.terminal.Text;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Plots a trace's kernels against the machine's roofline. A trace without calls shows each bucket's fastest variant
 * instead.
 */
final class RooflineChart {
    private static final int MOST_POINTS = 200;
    private static final int MOST_FAMILIES = 7;

    private RooflineChart() {}

    static Markup of(Roofline roofline, Trace trace, List<History.Race> races) {
        Stream<Limits.Point> all = trace.calls().isEmpty()
                ? SpeedCharts.latest(races).stream().flatMap(race -> winner(race, roofline))
                : Limits.points(trace, roofline);
        List<Limits.Point> points = all.filter(point -> point.gflops() > 0 && Double.isFinite(point.gflops()))
                .sorted(Comparator.comparingDouble(Limits.Point::totalNanos).reversed())
                .limit(MOST_POINTS)
                .toList();
        double peak = roofline.f32().oneThread();
        double cache = roofline.levels().getFirst().bandwidth().oneThread();
        Roofline.Ceiling memory = roofline.levels().getLast().bandwidth();
        Axis x = Axis.logarithmic(
                DoubleStream.concat(
                        points.stream().mapToDouble(Limits.Point::intensity),
                        DoubleStream.of(0.2, 4 * peak / memory.oneThread())),
                Axis::compact);
        Axis y = Axis.logarithmic(
                DoubleStream.concat(
                        points.stream().mapToDouble(Limits.Point::gflops),
                        DoubleStream.of(
                                x.low() * memory.oneThread(), roofline.f32().allThreads())),
                Axis::compact);
        LinePlot plot = new LinePlot(x, y);
        points.stream()
                .collect(Collectors.groupingBy(Limits.Point::kernel, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .limit(MOST_FAMILIES)
                .forEach(family -> plot.series(
                        family.getKey(),
                        "dots",
                        family.getValue().stream().map(RooflineChart::dot).toList()));
        plot.series("one thread, from the first cache", "roof", roof(x, cache, peak));
        plot.series("one thread, from memory", "roof", roof(x, memory.oneThread(), peak));
        plot.series(
                "all threads, from memory",
                "roof",
                roof(x, memory.allThreads(), roofline.f32().allThreads()));
        return plot.figure(
                trace.calls().isEmpty() ? "Each bucket's winner" : "The costliest kernels",
                "GFLOP/s against flops for each byte",
                Markup.remark(
                        "The roofs are for f32. A point on a slope is bound by memory, and one on a flat by arithmetic."));
    }

    private static Stream<Limits.Point> winner(History.Race race, Roofline roofline) {
        Map.Entry<String, Double> best = race.winner();
        Kernel kernel = new Kernel(
                race.family(),
                best.getKey(),
                "",
                race.shape(),
                race.flops(),
                race.bytes(),
                Kernel.Place.CPU,
                race.bucket(),
                false);
        return BackendNames.isDevice(BackendNames.of(best.getKey()))
                ? Stream.of()
                : Stream.of(Limits.point(kernel, best.getValue(), roofline));
    }

    private static LinePlot.Point dot(Limits.Point point) {
        return new LinePlot.Point(
                point.intensity(),
                point.gflops(),
                point.kernel() + " at " + point.shape() + " on " + point.variant() + ": " + Text.figure(point.gflops())
                        + " GFLOP/s, " + Text.percent(point.roofShare()) + " of its ceiling");
    }

    private static List<LinePlot.Point> roof(Axis x, double bandwidth, double peak) {
        return DoubleStream.of(x.low(), Math.clamp(peak / bandwidth, x.low(), x.high()), x.high())
                .mapToObj(intensity -> new LinePlot.Point(intensity, Math.min(peak, intensity * bandwidth), ""))
                .toList();
    }
}
