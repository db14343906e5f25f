package dev.himada.cli.csv;

import dev.himada.cli.tensor.TensorF64;
import dev.himada.tools.terminal.CommandException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Reads numbers from CSV, TSV and space-separated text, as people and spreadsheets save them. */
public final class CsvReader {
    private CsvReader() {}

    /**
     * Returns a file's numbers as a matrix, or as a vector if they are one row or one column.
     *
     * @param notes is told which lines were left out
     * @throws CommandException naming the file, the line and the column, if the numbers are ragged or ambiguous
     */
    public static Sheet read(Path path, CsvDialect dialect, Consumer<String> notes) {
        try {
            CsvText text = CsvText.of(path, dialect);
            CsvTable table = CsvTable.of(text, dialect);
            CsvDoubts.checkDelimiter(text, table, dialect);
            table.requireNumbers(dialect);
            if (dialect.skipLines() == null) {
                CsvDoubts.checkHeaderWidth(text, table);
                CsvDoubts.checkFirstRow(table);
            }
            if (dialect.skipColumns() == null) {
                CsvDoubts.checkFirstColumn(table);
            }
            DecimalMark given = dialect.decimal();
            TensorF64 numbers = numbers(table, given == null ? CsvDoubts.decimalMark(text, table) : given);
            if (!table.headers().isEmpty()) {
                notes.accept(path + ": skipped " + lines(table.headers(), "header"));
            }
            if (!table.footers().isEmpty()) {
                notes.accept(path + ": skipped " + lines(table.footers(), "comment"));
            }
            firstGap(text, table)
                    .ifPresent(line -> notes.accept(path + ": skipped empty rows, from line " + line
                            + " on: write NaN if a value is missing there"));
            return new Sheet(numbers, table.rows().size());
        } catch (IOException e) {
            throw CommandException.badFile(path, CommandException.reason(e));
        }
    }

    /** The numbers, and the rows that they were written in, which tell a row from a column. */
    public record Sheet(TensorF64 numbers, int rows) {}

    private static TensorF64 numbers(CsvTable table, DecimalMark mark) throws IOException {
        int rows = table.rows().size();
        int cols = table.right() - table.left();
        TensorF64 tensor = new TensorF64(rows == 1 || cols == 1 ? List.of(rows * cols) : List.of(rows, cols));
        int index = 0;
        for (CsvRow row : table.rows()) {
            for (int column = table.left(); column < table.right(); column++) {
                String cell = row.cell(column);
                OptionalDouble value = mark.parse(cell);
                if (value.isEmpty()) {
                    throw row.problem(
                            column,
                            row.quote(column) + " is not a number where the decimal mark is a "
                                    + (mark == DecimalMark.POINT ? "point" : "comma")
                                    + ": use one mark throughout, and check --decimal");
                }
                if (Double.isInfinite(value.getAsDouble()) && cell.chars().anyMatch(Character::isDigit)) {
                    throw row.problem(column, row.quote(column) + " is too large for f64");
                }
                tensor.data()[index++] = value.getAsDouble();
            }
        }
        return tensor;
    }

    /**
     * Returns the first line that may stand for missing values. In a single column that is a blank line between numbers,
     * or an empty cell. In a wider table it is a row of empty cells, unless at the end, where spreadsheets leave them.
     */
    private static OptionalLong firstGap(CsvText text, CsvTable table) {
        List<CsvRow> rows = table.rows();
        boolean column = table.right() - table.left() == 1;
        long top = table.headers().isEmpty() ? 0 : table.headers().getLast().line();
        LongStream blank = IntStream.range(1, column ? rows.size() : 0)
                .filter(i -> rows.get(i).line() > rows.get(i - 1).line() + 1)
                .mapToLong(i -> rows.get(i - 1).line() + 1);
        LongStream empty = text.emptyLines().stream()
                .mapToLong(Long::longValue)
                .filter(line -> line > top && (column || line < rows.getLast().line()));
        return LongStream.concat(blank, empty).min();
    }

    private static String lines(List<CsvRow> rows, String kind) {
        String numbers = rows.stream().map(row -> Long.toString(row.line())).collect(Collectors.joining(", "));
        return rows.size() == 1 ? "line " + numbers + " as a " + kind : "lines " + numbers + " as " + kind + "s";
    }
}
