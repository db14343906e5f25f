package dev.himada.cli.report;

import dev.himada.analysis.stats.ShapeRange;
import dev.himada.analysis.trace.History;
import dev.himada.engine.Thresholds;
import dev.himada.tools.chart.Axis;
import dev.himada.tools.chart.LinePlot;
import dev.himada.tools.chart.Markup;
import dev.himada.tools.terminal.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** For each family and class of shapes, every variant's speed against size, with the sizes at which the lead changes. */
final class SpeedCharts {
    private SpeedCharts() {}

    static Markup of(List<History.Race> races) {
        Map<String, List<History.Race>> charts = latest(races).stream()
                .sorted(Comparator.comparingDouble(SpeedCharts::work))
                .collect(Collectors.groupingBy(
                        race -> race.family() + " " + Thresholds.kind(race.bucket()),
                        TreeMap::new,
                        Collectors.toList()));
        return charts.isEmpty()
                ? Markup.remark("No race is on record. Run 'himada tune', or record a program that has no profile yet.")
                : Markup.of(
                        "<div class='cards'>%s</div>",
                        charts.entrySet().stream()
                                .sorted(Comparator.comparingInt(
                                        chart -> -chart.getValue().size()))
                                .map(chart -> chart(chart.getKey(), chart.getValue()))
                                .toList());
    }

    /** Returns one race for each bucket. A later one at the same shape replaces only the variants that it ran. */
    static Collection<History.Race> latest(List<History.Race> races) {
        Map<List<String>, History.Race> buckets = new LinkedHashMap<>();
        races.stream()
                .filter(race -> !race.nanos().isEmpty() && race.shape().matches("\\d{1,18}(x\\d{1,18})*"))
                .forEach(race -> buckets.merge(List.of(race.family(), race.bucket()), race, (old, next) -> {
                    Map<String, Double> nanos =
                            new TreeMap<>(old.shape().equals(next.shape()) ? old.nanos() : Map.of());
                    nanos.putAll(next.nanos());
                    return new History.Race(
                            next.start(),
                            next.end(),
                            next.family(),
                            next.bucket(),
                            next.shape(),
                            next.flops(),
                            next.bytes(),
                            nanos,
                            next.live());
                }));
        return buckets.values();
    }

    private static double work(History.Race race) {
        return ShapeRange.work(race.shape());
    }

    private static Markup chart(String title, List<History.Race> races) {
        Map<String, List<LinePlot.Point>> lines = new TreeMap<>();
        for (History.Race race : races) {
            race.nanos()
                    .forEach((variant, nanos) -> lines.computeIfAbsent(variant, absent -> new ArrayList<>())
                            .add(new LinePlot.Point(
                                    work(race),
                                    race.flops() / nanos,
                                    variant + " at " + race.shape() + ": " + Text.time(nanos))));
        }
        LinePlot plot = new LinePlot(
                Axis.logarithmic(races.stream().mapToDouble(SpeedCharts::work), Axis::compact),
                Axis.logarithmic(
                        lines.values().stream().flatMap(List::stream).mapToDouble(LinePlot.Point::y), Axis::compact));
        Set<String> winners = races.stream().map(race -> race.winner().getKey()).collect(Collectors.toSet());
        lines.forEach((variant, points) -> plot.series(variant, winners.contains(variant) ? "" : "faint", points));
        List<String> leads = new ArrayList<>(List.of(races.getFirst().winner().getKey()));
        for (int i = 1; i < races.size(); i++) {
            String lead = races.get(i).winner().getKey();
            if (!lead.equals(races.get(i - 1).winner().getKey())) {
                leads.add(lead + " from " + races.get(i).shape());
                plot.rule(Math.sqrt(work(races.get(i - 1)) * work(races.get(i))), leads.getLast());
            }
        }
        return plot.figure(title, "GFLOP/s against work", Markup.remark("Fastest: " + String.join(", then ", leads)));
    }
}
