package dev.himada.tools.terminal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;

/** Aligned columns of terminal-safe text. Add the columns, then the rows. */
public final class Table {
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
        rows.add(cells.stream().map(Text::safe).toList());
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
