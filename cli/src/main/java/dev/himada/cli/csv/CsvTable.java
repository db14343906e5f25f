package dev.himada.cli.csv;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The block of numbers in a text file, the titles and headers above it, and the comments below it.
 *
 * @param left the first column of numbers
 */
record CsvTable(List<CsvRow> headers, List<CsvRow> rows, List<CsvRow> footers, int left) {
    /** How programs mark a missing value, or the error of a formula. */
    static final Pattern MISSING =
            Pattern.compile("n/?a|null|none|[-?\u2013\u2014]|#n/a|#\\S+[!?]", Pattern.CASE_INSENSITIVE);

    /** A number with a slip or a unit. */
    private static final Pattern FAILED_NUMBER =
            Pattern.compile("\\P{L}*\\d\\P{L}*|[^\\p{L}\\d#]*\\d[\\d.,]* ?\\S{1,3}|\\S+ -?\\d+[.,]\\d+");

    static CsvTable of(CsvText text, CsvDialect dialect) throws IOException {
        int skipped = Objects.requireNonNullElse(dialect.skipColumns(), 0);
        Integer wanted = dialect.columns();
        List<CsvRow> all = wanted == null
                ? text.rows()
                : CsvRows.view(text.rows().size(), row -> text.rows().get(row).upTo((long) skipped + wanted));
        int top = 0;
        while (top < all.size() && isHeader(all.get(top), skipped)) {
            top++;
        }
        if (top == all.size()) {
            throw all.isEmpty()
                    ? new IOException("it holds no numbers")
                    : all.getLast()
                            .problem(
                                    skipped,
                                    all.getLast().quote(skipped)
                                            + " is not a number, and no line holds one: check --delimiter");
        }
        int bottom = all.size();
        while (isComment(all.get(bottom - 1))) {
            bottom--;
        }
        List<CsvRow> rows = all.subList(top, bottom);
        int left = skipped;
        while (left < rows.getFirst().width() && isEmpty(rows, left)) {
            left++;
        }
        return new CsvTable(all.subList(0, top), rows, all.subList(bottom, all.size()), left);
    }

    private static boolean isComment(CsvRow row) {
        return row.cell(0).matches("#( .*)?");
    }

    private static boolean isHeader(CsvRow row, int left) {
        return isComment(row) || row.cells().stream().skip(left).allMatch(cell -> cell.isEmpty() || isName(cell));
    }

    /** Returns whether a cell holds text that cannot have been meant as a value. */
    static boolean isName(String cell) {
        return !cell.isEmpty()
                && !DecimalMark.isNumber(cell)
                && !MISSING.matcher(cell).matches()
                && !FAILED_NUMBER.matcher(cell).matches();
    }

    private static boolean isEmpty(List<CsvRow> rows, int column) {
        return rows.stream().allMatch(row -> row.cell(column).isEmpty());
    }

    /** Returns the column after the last. */
    int right() {
        return rows.getFirst().width();
    }

    IntStream columns() {
        return IntStream.range(left, right());
    }

    /** Returns whether the last header has a cell above each column. */
    boolean isNamed() {
        return !headers.isEmpty() && headers.getLast().width() == right();
    }

    /** Requires a number in each cell of a rectangle. */
    void requireNumbers(CsvDialect dialect) throws IOException {
        int skipped = Objects.requireNonNullElse(dialect.skipColumns(), 0);
        for (CsvRow row : rows) {
            for (int column = left; column < Math.min(row.width(), right()); column++) {
                if (!DecimalMark.isNumber(row.cell(column))) {
                    throw row.problem(column, CsvAdvice.notANumber(this, row, column, skipped));
                }
            }
            if (row.width() != right()) {
                throw row.problem(
                        Math.min(row.width(), right()),
                        "the row ends at column " + row.width() + " but line "
                                + rows.getFirst().line()
                                + " ends at column " + right()
                                + ": write NaN for a missing value, or check --delimiter and --decimal");
            }
        }
    }
}
