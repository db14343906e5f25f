package dev.himada.cli.trace;

import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.view.View;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shows an answer on a terminal. */
public final class AnswerText {
    private AnswerText() {}

    static void print(View view, ViewAnswer answer, PrintWriter out) {
        answer.lacking().ifPresent(out::println);
        String gap = "";
        for (Section section : answer.sections()) {
            out.print(gap);
            gap = System.lineSeparator();
            if (section.rows().isEmpty()) {
                out.println("No " + section.name() + ".");
            } else if (view == View.SUMMARY) {
                findings(section, out);
            } else {
                if (answer.sections().size() > 1) {
                    out.println("[" + section.name() + "]");
                }
                table(section).print(out);
            }
            if (section.total() > section.rows().size()) {
                out.println("... and " + (section.total() - section.rows().size()) + " more: raise --limit");
            }
        }
        if (!answer.notes().isEmpty()) {
            out.println();
            answer.notes().forEach(note -> out.println(Text.safe(note)));
        }
    }

    /** Sentences are too long for columns. */
    private static void findings(Section section, PrintWriter out) {
        cells(section).forEach(row -> {
            out.println(String.format("%8s  %s", row.get(0), Text.safe(row.get(1))));
            out.println(" ".repeat(10)
                    + Text.safe(row.get(2))
                    + (row.get(3).isEmpty() ? "" : " [view: " + row.get(3) + "]"));
        });
    }

    public static Table table(Section section) {
        Table table = new Table();
        for (Section.Column column : section.columns()) {
            if (column.unit() == Section.Unit.TEXT) {
                table.text(heading(column));
            } else {
                table.numbers(heading(column));
            }
        }
        cells(section).forEach(table::row);
        return table;
    }

    /** The cells show a time's or a size's unit, so the heading need not. */
    public static String heading(Section.Column column) {
        List<String> words = column.words();
        boolean shown = column.unit() == Section.Unit.NANOS || column.unit() == Section.Unit.BYTES;
        return String.join(" ", words.subList(0, words.size() - (shown ? 1 : 0)))
                .replace("gflops", "GFLOP/s")
                .replace("gbs", "GB/s");
    }

    /** Returns each row's values as people read them. They are not yet safe for a terminal or a page. */
    public static Stream<List<String>> cells(Section section) {
        List<Section.Column> columns = section.columns();
        return section.cells()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> cell(row.get(i), columns.get(i).unit()))
                        .toList());
    }

    private static String cell(Object value, Section.Unit unit) {
        return switch (unit) {
            case TEXT, COUNT -> value.toString();
            case NUMBER -> Text.known(((Number) value).doubleValue(), Text::figure);
            case NANOS -> Text.known(((Number) value).doubleValue(), nanos -> nanos == 0 ? "0" : Text.time(nanos));
            case BYTES -> Text.known(((Number) value).doubleValue(), Text::bytes);
            case SHARE -> Text.known(((Number) value).doubleValue(), Text::percent);
            case CHANGE -> Text.known(((Number) value).doubleValue(), Text::change);
        };
    }
}
