package dev.himada.cli.csv;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Says what to do about a cell that is not a number. People follow such advice, so an option that leaves cells out is
 * named only where those cells do not look like data.
 */
final class CsvAdvice {
    /** A number with a currency or a unit, or in an accountant's brackets. */
    private static final Pattern QUANTITY = Pattern.compile(
            "[-+]?[(\\p{Sc}]{1,2} ?-?\\d[\\d.,' ]*+\\)?|[-+]?\\d[\\d.,' ]*+[\\p{L}\\p{Sc}%\u00b0]{1,3}");

    /** Text with a letter, or a date. Other cells with digits are more likely to be mistyped numbers. */
    private static final Pattern LABEL = Pattern.compile("\\p{L}|^\\d++([-/.])\\d++\\1\\d++$");

    private CsvAdvice() {}

    /** Returns the cause and, if one is plain, the remedy. */
    static String notANumber(CsvTable table, CsvRow row, int column, int skippedColumns) {
        String cell = row.cell(column);
        String cause = cell.isEmpty() ? "the cell is empty" : row.quote(column) + " is not a number";
        if (holdsLabels(table, column)) {
            if (column == table.left() && column + 1 < table.right()) {
                return cause + "; give --skip-columns " + (column + 1) + " if this column holds labels";
            }
            if (IntStream.range(column + 1, table.right()).anyMatch(later -> holdsData(table, later))) {
                return cause + "; remove this column from the file if it holds labels";
            }
            if (column > table.left()) {
                return cause + "; give --columns " + (column - skippedColumns) + " to read only the columns before it";
            }
        } else if (row.line() == table.rows().getFirst().line() && startsWithHeader(table)) {
            return cause + "; give --skip " + row.line() + " if this line is a header";
        }
        if (isMissing(cell)) {
            return cause + ": write NaN for a missing value";
        }
        return QUANTITY.matcher(cell).matches() ? cause + ": write it as a plain number" : cause;
    }

    private static boolean holdsLabels(CsvTable table, int column) {
        return !holdsData(table, column) && table.rows().stream().anyMatch(row -> !isMissing(row.cell(column)));
    }

    private static boolean holdsData(CsvTable table, int column) {
        return table.rows().stream()
                .map(row -> row.cell(column))
                .anyMatch(cell ->
                        DecimalMark.isNumber(cell) || QUANTITY.matcher(cell).matches());
    }

    /**
     * Returns whether the first row looks like a header or a title, although it has digits or a mark for a missing
     * value. Examples are {@code 10mg,20mg}, {@code time,2023,2024} and {@code Results of run 7}.
     */
    private static boolean startsWithHeader(CsvTable table) {
        if (table.rows().size() < 2) {
            return false;
        }
        CsvRow below = table.rows().get(1);
        List<String> cells =
                table.columns().mapToObj(table.rows().getFirst()::cell).toList();
        List<String> numbers = cells.stream().filter(DecimalMark::isNumber).toList();
        long names = cells.stream().filter(CsvTable::isName).count();
        long labels = cells.stream()
                .filter(cell -> !isMissing(cell) && LABEL.matcher(cell).find())
                .count();
        boolean otherWidth = below.width() != table.right();
        if (numbers.isEmpty()) {
            boolean unlikeBelow = table.columns().mapToObj(below::cell).anyMatch(DecimalMark::isNumber);
            return unlikeBelow && (names > 0 || (!table.isNamed() && labels > (otherWidth ? 0 : 1)));
        }
        return !table.isNamed()
                && names > 0
                && (CsvDoubts.mayHeadColumns(numbers) || (otherWidth && names > numbers.size()));
    }

    private static boolean isMissing(String cell) {
        return cell.isEmpty() || CsvTable.MISSING.matcher(cell).matches();
    }
}
