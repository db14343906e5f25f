package dev.himada.bench.report;

import dev.himada.bench.study.Study;
import dev.himada.bench.study.TrialResults;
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
public record StudyTable(List<Column> columns, List<List<String>> rows) {
    record Column(String heading, boolean numeric) {}

    private record Source(String heading, boolean numeric, Function<TrialResults, String> text) {}

    public static StudyTable cells(Study study, List<TrialResults> all) {
        List<Source> sources = new ArrayList<>(List.of(
                new Source("family", false, result -> result.trial().work().family()),
                new Source("size", true, result -> result.trial().size()),
                new Source(
                        "threads",
                        true,
                        result -> Integer.toString(result.trial().threads()))));
        Source selected = new Source("variant", false, TrialResults::selected);
        Source spread = new Source("spread", true, result -> Text.percent(result.spread()));
        Source slowdown = new Source("ratio", true, result -> Text.figure(1 / result.ratio()) + "x");
        switch (study) {
            case PEERS -> {
                Stream.of("engine bound plain vector-exp lucene netlib ejml openblas mkl libxsmm faiss".split(" "))
                        .filter(name -> all.stream()
                                .anyMatch(result -> !time(result, name).equals("-")))
                        .forEach(name -> sources.add(times(name, name)));
                sources.addAll(List.of(
                        new Source(
                                "fastest peer", false, result -> result.rival().name()),
                        new Source("speed-up", true, result -> Text.figure(result.ratio()) + "x"),
                        spread,
                        new Source("rate", true, result -> Text.figure(result.rate()) + " " + result.rateUnit()),
                        new Source("of roofline", true, result -> Text.known(result.roofline(), Text::percent))));
            }
            case REGRET ->
                sources.addAll(List.of(
                        selected,
                        times("engine", "engine"),
                        new Source(
                                "best variant", false, result -> result.rival().name()),
                        new Source(
                                "best", true, result -> Text.time(result.rival().median())),
                        slowdown,
                        spread));
            case SAFEPOINTS ->
                sources.addAll(List.of(
                        new Source("collector", false, result -> result.trial().collector()),
                        selected,
                        times("idle", "idle"),
                        times("in a call", "engine"),
                        slowdown,
                        spread));
            case DATA -> {
                sources.addAll(List.of(selected, times("random", "random")));
                all.stream()
                        .flatMap(result -> result.times().stream().skip(1))
                        .map(TrialResults.Times::name)
                        .distinct()
                        .forEach(name -> sources.add(new Source(
                                name,
                                true,
                                result -> result.named(name)
                                        .map(times -> Text.figure(result.ratio(times)) + "x")
                                        .orElse("-"))));
            }
            case DISPATCH ->
                sources.addAll(List.of(
                        selected,
                        times("engine", "engine"),
                        times("kernel", "kernel"),
                        new Source(
                                "dispatch", true, result -> String.format(Locale.ROOT, "%.1f ns", result.extraNanos())),
                        slowdown,
                        spread));
        }
        return new StudyTable(
                sources.stream()
                        .map(source -> new Column(source.heading(), source.numeric()))
                        .toList(),
                all.stream()
                        .map(result -> sources.stream()
                                .map(source -> source.text().apply(result))
                                .toList())
                        .toList());
    }

    public static StudyTable verdicts(Study study, List<TrialResults> all) {
        return new StudyTable(
                Stream.of("target", "limit", "cells", "worst", "geometric mean", "verdict")
                        .map(heading -> new Column(heading, false))
                        .toList(),
                SpeedTarget.of(study).stream()
                        .map(target -> target.verdict(all))
                        .toList());
    }

    private static Source times(String heading, String name) {
        return new Source(heading, true, result -> time(result, name));
    }

    private static String time(TrialResults result, String name) {
        return result.named(name)
                .map(times -> Text.time(times.median()))
                .orElseGet(() -> result.skipped().getOrDefault(name, "-"));
    }

    public void print(PrintWriter out) {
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

    public String markdown() {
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
