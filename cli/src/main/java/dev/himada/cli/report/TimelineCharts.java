package dev.himada.cli.report;

import dev.himada.analysis.stats.Series;
import dev.himada.analysis.trace.History;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import dev.himada.internal.Median;
import dev.himada.tools.chart.Axis;
import dev.himada.tools.chart.LinePlot;
import dev.himada.tools.chart.Markup;
import dev.himada.tools.terminal.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plots latency and temperature over time, and marks each change of variant on both. */
final class TimelineCharts {
    private static final int BINS = 120;
    private static final int MOST_SERIES = 6;
    private static final int MOST_SWITCHES = 200;

    private final Trace trace;
    private final List<History.Switch> switches;
    private final Axis time;

    private TimelineCharts(Trace trace) {
        this.trace = trace;
        List<History.Switch> changes = trace.history().switches().stream()
                .filter(History.Switch::changed)
                .toList();
        this.switches = changes.subList(Math.max(0, changes.size() - MOST_SWITCHES), changes.size());
        double end = Stream.of(
                        trace.calls().stream().mapToLong(TracedCall::end),
                        trace.history().switches().stream().mapToLong(History.Switch::time),
                        trace.history().readings().stream().mapToLong(History.Reading::time))
                .flatMapToLong(times -> times)
                .mapToDouble(this::since)
                .max()
                .orElse(0);
        this.time = Axis.linear(0, Math.max(end, 1000), TimelineCharts::label);
    }

    static Markup of(Trace trace) {
        TimelineCharts charts = new TimelineCharts(trace);
        return Markup.of("%s%s%s", charts.latency(), charts.temperature(), charts.list());
    }

    private static String label(double nanos) {
        return nanos == 0 ? "0" : nanos < 60e9 ? Text.time(nanos) : Text.duration(Duration.ofNanos((long) nanos));
    }

    private double since(long nanos) {
        return (double) (nanos - trace.origin());
    }

    private Markup latency() {
        Map<String, List<LinePlot.Point>> lines = new LinkedHashMap<>();
        if (trace.calls().isEmpty()) {
            trace.history().races().stream()
                    .filter(race -> !race.nanos().isEmpty()
                            && since(race.end()) >= 0
                            && since(race.end()) <= 1.01 * time.high())
                    .forEach(race -> lines.computeIfAbsent(
                                    "the winner's time in each saved race", absent -> new ArrayList<>())
                            .add(new LinePlot.Point(
                                    since(race.end()),
                                    race.winner().getValue(),
                                    race.family() + " at " + race.shape())));
        }
        Series.of(trace.calls()).stream()
                .sorted(Comparator.comparingDouble(Series::nanos).reversed())
                .limit(MOST_SERIES)
                .forEach(series -> lines.putIfAbsent(series.family() + " " + series.shape(), medians(series)));
        if (lines.isEmpty() && switches.isEmpty()) {
            return Markup.remark("No call or switch is on record.");
        }
        Axis nanos = Axis.logarithmic(
                lines.values().stream().flatMap(List::stream).mapToDouble(LinePlot.Point::y), Text::time);
        return chart(
                "Latency",
                "the median time of a call; dashes are switches",
                nanos,
                lines,
                trace.calls().isEmpty() ? "dots" : "fine");
    }

    private List<LinePlot.Point> medians(Series series) {
        return bins(series.all(), TracedCall::start).stream()
                .map(bin -> {
                    double median = Median.of(
                            bin.stream().mapToDouble(series::scaledNanos).toArray());
                    return new LinePlot.Point(since(bin.get(bin.size() / 2).start()), median, Text.time(median));
                })
                .toList();
    }

    private <T> Collection<List<T>> bins(List<T> events, ToLongFunction<T> when) {
        return events.stream()
                .collect(Collectors.groupingBy(
                        one -> (int) (since(when.applyAsLong(one)) * BINS / time.high()),
                        TreeMap::new,
                        Collectors.toList()))
                .values();
    }

    private Markup temperature() {
        List<History.Reading> readings = trace.history().readings();
        if (readings.isEmpty()) {
            return Markup.remark(
                    "No temperature is on record: the machine has no sensor that works, or the thermal policy is off.");
        }
        boolean degrees = readings.stream().allMatch(reading -> Double.isFinite(reading.celsius()));
        ToDoubleFunction<History.Reading> value = degrees ? History.Reading::celsius : History.Reading::pressure;
        Map<String, List<LinePlot.Point>> lines = new TreeMap<>();
        readings.stream()
                .collect(Collectors.groupingBy(History.Reading::source))
                .forEach((source, own) -> lines.put(
                        source,
                        bins(own, History.Reading::time).stream()
                                .map(bin -> Collections.max(bin, Comparator.comparingDouble(value)))
                                .map(one -> new LinePlot.Point(
                                        since(one.time()), value.applyAsDouble(one), "pressure " + one.pressure()))
                                .toList()));
        DoubleSummaryStatistics range = readings.stream().mapToDouble(value).summaryStatistics();
        Axis axis = Axis.linear(
                Math.max(0, range.getMin() - 5), range.getMax() + 5, tick -> Long.toString(Math.round(tick)));
        return chart("Temperature", degrees ? "in degrees Celsius" : "as pressure, from 0 to 100", axis, lines, "fine");
    }

    private Markup chart(String title, String axes, Axis y, Map<String, List<LinePlot.Point>> lines, String style) {
        LinePlot plot = new LinePlot(time, y);
        switches.forEach(change -> plot.rule(since(change.time()), describe(change)));
        lines.forEach((name, points) -> plot.series(name, style, points));
        return plot.figure(title, axes, Markup.of(""));
    }

    private Markup list() {
        return switches.isEmpty()
                ? Markup.of("")
                : Markup.of(
                        "<details><summary>The last %d switches, counted from %s</summary><ol>%s</ol></details>",
                        switches.size(),
                        Instant.EPOCH.plusNanos(trace.origin()).truncatedTo(ChronoUnit.SECONDS),
                        switches.stream()
                                .map(change ->
                                        Markup.of("<li>%s: %s</li>", label(since(change.time())), describe(change)))
                                .toList());
    }

    private static String describe(History.Switch change) {
        return change.family() + " " + change.bucket() + ", " + change.before() + " to " + change.after() + ", "
                + change.reason();
    }
}
