package dev.himada.cli.csv;

import java.io.IOException;
import java.util.List;

/** The cells of one record, trimmed and without the empty ones at its end. Lines count from 1, columns from 0. */
record CsvRow(long line, List<String> cells) {
    private static final int QUOTED_CHARS = 40;

    int width() {
        return cells.size();
    }

    String cell(int column) {
        return column < width() ? cells.get(column) : "";
    }

    /** Returns the row without the cells from a column on. */
    CsvRow upTo(long column) {
        return new CsvRow(line, cells.subList(0, (int) Math.min(column, width())));
    }

    /** Returns a cell for a message. */
    String quote(int column) {
        String cell = cell(column);
        return "'" + (cell.length() > QUOTED_CHARS ? cell.substring(0, QUOTED_CHARS) + "..." : cell) + "'";
    }

    String place(int column) {
        return "line " + line + ", column " + (column + 1);
    }

    IOException problem(int column, String cause) {
        return new IOException(place(column) + ": " + cause);
    }
}
