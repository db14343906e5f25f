package dev.himada.bench;

import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table of a study, for a terminal or as Markdown. */
record Sheet(List<Column> columns, List<List<String>> rows) {
    record Column(String heading, boolean numeric) {}

    private record Source(String heading, boolean numeric, Function<Laps, String> text) {}

    static Sheet cells(Study study, List<Laps> all) {
        List<Source> sources = new ArrayList<>(List.of(
                new Source("family", false, laps -> laps.trial().work().family()),
                new Source("size", true, laps -> laps.trial().size()),
                new Source(
                        "threads", true, laps -> Integer.toString(laps.trial().threads()))));
        Source selected = new Source("variant", false, Laps::selected);
        Source spread = new Source("spread", true, laps -> Text.percent(laps.spread()));
        Source slowdown = new Source("ratio", true, laps -> Text.figure(1 / laps.ratio()) + "x");
        switch (study) {
            case PEERS -> {
                Stream.of("engine", "plain", "vector-exp", "lucene", "netlib", "ejml", "openblas", "mkl")
                        .filter(name ->
                                all.stream().anyMatch(laps -> !time(laps, name).equals("-")))
                        .forEach(name -> sources.add(times(name, name)));
                sources.addAll(List.of(
                        new Source("fastest peer", false, laps -> laps.rival().name()),
                        new Source("speed-up", true, laps -> Text.figure(laps.ratio()) + "x"),
                        spread,
                        new Source("rate", true, laps -> Text.figure(laps.rate()) + " " + laps.rateUnit()),
                        new Source("of roofline", true, laps -> TableReport.show(laps.roofline(), Text::percent))));
            }
            case REGRET ->
                sources.addAll(List.of(
                        selected,
                        times("engine", "engine"),
                        new Source("best variant", false, laps -> laps.rival().name()),
                        new Source("best", true, laps -> Text.time(laps.rival().median())),
                        slowdown,
                        spread));
            case SAFEPOINTS ->
                sources.addAll(List.of(
                        new Source("collector", false, laps -> laps.trial().collector()),
                        selected,
                        times("idle", "idle"),
                        times("in a call", "engine"),
                        slowdown,
                        spread));
            case DISPATCH ->
                sources.addAll(List.of(
                        selected,
                        times("engine", "engine"),
                        times("kernel", "kernel"),
                        new Source("dispatch", true, laps -> String.format(Locale.ROOT, "%.1f ns", laps.extraNanos())),
                        slowdown,
                        spread));
        }
        return new Sheet(
                sources.stream()
                        .map(source -> new Column(source.heading(), source.numeric()))
                        .toList(),
                all.stream()
                        .map(laps -> sources.stream()
                                .map(source -> source.text().apply(laps))
                                .toList())
                        .toList());
    }

    static Sheet verdicts(Study study, List<Laps> all) {
        return new Sheet(
                Stream.of("target", "limit", "cells", "worst", "geometric mean", "verdict")
                        .map(heading -> new Column(heading, false))
                        .toList(),
                Target.of(study).stream().map(target -> target.verdict(all)).toList());
    }

    private static Source times(String heading, String name) {
        return new Source(heading, true, laps -> time(laps, name));
    }

    private static String time(Laps laps, String name) {
        return laps.named(name)
                .map(times -> Text.time(times.median()))
                .orElseGet(() -> laps.skipped().getOrDefault(name, "-"));
    }

    void print(PrintWriter out) {
        if (!rows.isEmpty()) {
            Table table = new Table();
            for (Column column : columns) {
                if (column.numeric()) {
                    table.numbers(column.heading());
                } else {
                    table.text(column.heading());
                }
            }
            rows.forEach(table::row);
            out.println();
            table.print(out);
        }
    }

    String markdown() {
        return rows.isEmpty()
                ? ""
                : "\n" + line(columns.stream().map(Column::heading))
                        + line(columns.stream().map(column -> column.numeric() ? "---:" : "---"))
                        + rows.stream().map(row -> line(row.stream())).collect(Collectors.joining());
    }

    private static String line(Stream<String> cells) {
        return cells.collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
