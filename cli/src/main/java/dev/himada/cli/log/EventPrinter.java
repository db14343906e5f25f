package dev.himada.cli.log;

import dev.himada.analysis.query.Accounts;
import dev.himada.cli.trace.AnswerText;
import dev.himada.store.LogEvent;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;

/** Presents events. Whatever the form, no control character from the log gets through. */
public final class EventPrinter {
    private static final List<String> FIELDS =
            List.of("timestamp", "family", "bucket", "kernel_before", "kernel_after", "reason", "pid");

    private EventPrinter() {}

    public static void table(List<LogEvent> events, PrintWriter out) {
        Table table = new Table().text("time (UTC)", "family", "bucket", "shape", "before", "after", "reason");
        events.forEach(event -> table.row(cells(event)));
        table.print(out);
    }

    static void lines(List<LogEvent> events, PrintWriter out) {
        events.forEach(event -> out.println(Text.safe(String.join("  ", cells(event)))));
    }

    private static List<String> cells(LogEvent event) {
        String time = event.time()
                .map(at -> at.truncatedTo(ChronoUnit.SECONDS)
                        .toString()
                        .replace('T', ' ')
                        .replace("Z", ""))
                .orElse(event.text("timestamp"));
        return Stream.of(
                        time,
                        event.text("family"),
                        event.text("bucket"),
                        event.json().path("evidence").path("shape").asText(""),
                        event.text("kernel_before"),
                        event.text("kernel_after"),
                        event.text("reason"))
                .map(cell -> cell.isEmpty() ? "-" : cell)
                .toList();
    }

    static void json(List<LogEvent> events, PrintWriter out) {
        out.println(
                events.isEmpty()
                        ? "[]"
                        : events.stream()
                                .map(event -> Text.asciiJson(event.toString()))
                                .collect(Collectors.joining(",\n", "[\n", "\n]")));
    }

    static void csv(List<LogEvent> events, boolean header, PrintWriter out) {
        if (header) {
            out.println(String.join(",", FIELDS));
        }
        for (LogEvent event : events) {
            Stream<String> time = Stream.of(event.time().map(Instant::toString).orElse(event.text("timestamp")));
            out.println(CSVFormat.RFC4180.format(
                    Stream.concat(time, FIELDS.stream().skip(1).map(event::text))
                            .map(EventPrinter::inert)
                            .toArray()));
        }
    }

    /** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
    private static String inert(String cell) {
        String safe = Text.safe(cell);
        return safe.matches("\\s*[=+\\-@].*") ? "'" + safe : safe;
    }

    static void summary(LogSummary summary, PrintWriter out) {
        if (!summary.accounts().isEmpty()) {
            AnswerText.table(Accounts.section(summary.accounts())).print(out);
            out.println(Accounts.NOTE);
            out.println();
        }
        Table reasons = new Table().text("reason").numbers("events", "switches");
        summary.byReason()
                .forEach((kind, count) -> reasons.row(List.of(kind, "" + count.events(), "" + count.switches())));
        reasons.print(out);
        out.println();
        Table times = new Table().text("family", "variant").numbers("selected for");
        sorted(summary.timeOn())
                .forEach(row ->
                        times.row(List.of(row.getKey().get(0), row.getKey().get(1), Text.duration(row.getValue()))));
        times.print(out);
        out.println();
        if (summary.flaps().isEmpty()) {
            out.println("No flapping: no switch was undone within a minute.");
            return;
        }
        Table flaps = new Table().text("flapping family", "bucket").numbers("switches undone within a minute");
        sorted(summary.flaps())
                .forEach(row ->
                        flaps.row(List.of(row.getKey().get(0), row.getKey().get(1), "" + row.getValue())));
        flaps.print(out);
    }

    private static <V> Stream<Map.Entry<List<String>, V>> sorted(Map<List<String>, V> rows) {
        return rows.entrySet().stream()
                .sorted(Comparator.comparing(row -> row.getKey().toString()));
    }
}
