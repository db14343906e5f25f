package dev.himada.tools.terminal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligned columns of terminal-safe text. Add the columns, then the rows. Very long cells are shortened. */
public final class Table {
    private static final int WIDEST_CELL = 100;

    /** The last column holds the explanations, and pushes no other column aside. */
    private static final int WIDEST_LAST_CELL = 500;

    private static final String GAP = "...";

    private final List<String> headings = new ArrayList<>();
    private final BitSet rightAligned = new BitSet();
    private final List<List<String>> rows = new ArrayList<>();

    /** Adds left-aligned columns. */
    public Table text(String... names) {
        Arrays.stream(names).map(Text::safe).forEach(headings::add);
        return this;
    }

    /** Adds right-aligned columns. */
    public Table numbers(String... names) {
        rightAligned.set(headings.size(), headings.size() + names.length);
        return text(names);
    }

    /** Adds a row, with one cell for each column. */
    public void row(List<String> cells) {
        if (cells.size() != headings.size()) {
            throw new IllegalStateException(cells.size() + " cells for " + headings.size() + " columns");
        }
        rows.add(IntStream.range(0, cells.size())
                .mapToObj(column -> shorten(
                        Text.safe(cells.get(column)), column < cells.size() - 1 ? WIDEST_CELL : WIDEST_LAST_CELL))
                .toList());
    }

    /** Names often differ only at their ends, so the middle is what goes. */
    private static String shorten(String cell, int width) {
        if (cell.codePointCount(0, cell.length()) <= width) {
            return cell;
        }
        int tail = width / 4;
        return cell.substring(0, cell.offsetByCodePoints(0, width - tail - GAP.length()))
                + GAP
                + cell.substring(cell.offsetByCodePoints(cell.length(), -tail));
    }

    public void print(PrintWriter out) {
        int[] widths = headings.stream().mapToInt(String::length).toArray();
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths, column -> Math.max(widths[column], row.get(column).length()));
        }
        out.println(line(headings, widths));
        rows.forEach(row -> out.println(line(row, widths)));
    }

    public String markdown() {
        List<String> rule = IntStream.range(0, headings.size())
                .mapToObj(column -> rightAligned.get(column) ? "---:" : "---")
                .toList();
        return Stream.concat(Stream.of(headings, rule), rows.stream())
                .map(cells -> "| " + String.join(" | ", cells) + " |\n")
                .collect(Collectors.joining());
    }

    private String line(List<String> cells, int[] widths) {
        StringJoiner line = new StringJoiner("  ");
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(widths[column] - cell.length());
            line.add(rightAligned.get(column) ? padding + cell : cell + padding);
        }
        return line.toString().stripTrailing();
    }
}
