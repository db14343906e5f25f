package dev.himada.cli.csv;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses tables that can be read in two ways, naming the option that settles which. */
final class CsvDoubts {
    private static final Pattern WHOLE = Pattern.compile("-?\\d{1,18}");
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
    private static final Pattern INDEX_NAME =
            Pattern.compile("|#|id|idx|index|row|n[or]\\.?|unnamed: 0", Pattern.CASE_INSENSITIVE);

    private CsvDoubts() {}

    /** A column of decimal commas, or of grouped thousands, looks like several columns. */
    static void checkDelimiter(CsvText text, CsvTable table, CsvDialect dialect) throws IOException {
        char delimiter = text.delimiter();
        if (!text.guessed() || (delimiter != ',' && delimiter != ' ')) {
            return;
        }
        String joint = String.valueOf(delimiter);
        Optional<CsvRow> split =
                table.rows().stream().filter(row -> row.width() > 1).findFirst();
        boolean named = table.isNamed() && table.right() > 1 && delimiter == ',';
        if (split.isEmpty() || named) {
            return;
        }
        DecimalMark given = dialect.decimal();
        boolean oneColumn = table.rows().stream()
                .map(row -> String.join(joint, row.cells()))
                .allMatch(line -> given == null
                        ? DecimalMark.isNumber(line)
                        : given.parse(line).isPresent());
        if (oneColumn) {
            CsvRow row = split.get();
            String line = String.join(joint, row.cells());
            String one = Stream.of(DecimalMark.values())
                    .filter(mark -> given == null || mark == given)
                    .flatMap(mark ->
                            mark.parse(line).stream().mapToObj(value -> asOneColumn(mark, delimiter) + " for " + value))
                    .collect(Collectors.joining(", or "));
            throw row.problem(
                    0,
                    "'" + line + "' may be " + row.width() + " numbers or one: give --delimiter "
                            + (delimiter == ',' ? "comma" : "space") + " for " + row.width() + " numbers, or " + one);
        }
    }

    /** Returns the options under which the lines are not split. */
    private static String asOneColumn(DecimalMark mark, char delimiter) {
        String decimal = "--decimal " + (mark == DecimalMark.POINT ? "point" : "comma");
        return mark == DecimalMark.COMMA && delimiter == ',' ? decimal : decimal + " --delimiter semicolon";
    }

    /** A header of another width means that the rows were cut in the wrong places, or that one column has no name. */
    static void checkHeaderWidth(CsvText text, CsvTable table) throws IOException {
        if (table.headers().isEmpty() || table.isNamed() || text.delimiter() == ' ' || table.right() == 1) {
            return;
        }
        CsvRow header = table.headers().getLast();
        if (header.width() > table.left() + 1 && !header.cell(0).startsWith("#")) {
            throw header.problem(
                    Math.min(header.width(), table.right()),
                    "the header has " + header.width() + " cells but the rows have " + table.right()
                            + ": check --delimiter, or give --skip " + header.line() + " if the rows are right");
        }
    }

    /** Pandas numbers the columns that have no names, and people head them with years. */
    static void checkFirstRow(CsvTable table) throws IOException {
        List<CsvRow> rows = table.rows();
        CsvRow first = rows.getFirst();
        List<String> cells = table.columns().mapToObj(first::cell).toList();
        if (rows.size() < 2 || (table.isNamed() && cells.size() > 1) || !counts(cells)) {
            return;
        }
        List<String> below = CsvRows.view(
                (rows.size() - 1) * cells.size(),
                i -> rows.get(1 + i / cells.size()).cell(table.left() + i % cells.size()));
        String start = cells.getFirst();
        boolean doubtful;
        if (cells.size() == 1) {
            doubtful = table.headers().isEmpty()
                    && start.equals("0")
                    && below.stream().noneMatch(CsvDoubts::isWhole);
        } else {
            boolean countsOn = counts(List.of(cells.getLast(), below.getFirst()));
            doubtful = ((start.equals("0") || YEAR.matcher(start).matches()) && !countsOn)
                    || below.stream().noneMatch(CsvDoubts::isWhole);
        }
        if (doubtful) {
            throw first.problem(
                    table.left(),
                    "the row that starts with " + start + " may number the columns: give --skip " + first.line()
                            + " if it is a header, or --skip " + (first.line() - 1) + " if it is data");
        }
    }

    static void checkFirstColumn(CsvTable table) throws IOException {
        int left = table.left();
        List<String> cells =
                CsvRows.view(table.rows().size(), row -> table.rows().get(row).cell(left));
        if (table.right() - left < 2 || !cells.stream().allMatch(CsvDoubts::isWhole)) {
            return;
        }
        boolean named = table.isNamed()
                && INDEX_NAME.matcher(table.headers().getLast().cell(left)).matches();
        boolean counted = counts(cells) && List.of("0", "1").contains(cells.getFirst());
        boolean unlikeTheRest = table.rows().stream().noneMatch(row -> isWhole(row.cell(left + 1)));
        if (named || (counted && cells.size() >= (unlikeTheRest ? 2 : 3))) {
            throw table.rows()
                    .getFirst()
                    .problem(
                            left,
                            "this column may number the rows: give --skip-columns " + (left + 1)
                                    + " if it is an index, or --skip-columns " + left + " if it is data");
        }
    }

    /** Returns the one mark under which every cell is a number, if the marks disagree on any. */
    static DecimalMark decimalMark(CsvText text, CsvTable table) throws IOException {
        IOException doubt = null;
        for (CsvRow row : table.rows()) {
            for (int column = table.left(); column < table.right(); column++) {
                String cell = row.cell(column);
                var point = DecimalMark.POINT.parse(cell);
                var comma = DecimalMark.COMMA.parse(cell);
                if (point.isEmpty() || comma.isEmpty()) {
                    return point.isEmpty() ? DecimalMark.COMMA : DecimalMark.POINT;
                }
                // Only where semicolons hint at decimal commas is 1.234 likely to mean a thousand and more.
                if (doubt == null && !point.equals(comma) && (cell.contains(",") || text.delimiter() == ';')) {
                    doubt = row.problem(
                            column,
                            row.quote(column) + " is " + point.getAsDouble() + " with --decimal point and "
                                    + comma.getAsDouble() + " with --decimal comma: give one");
                }
            }
        }
        if (doubt != null) {
            throw doubt;
        }
        return DecimalMark.POINT;
    }

    /** Returns whether numbers are such as people put above columns: years, or a count from 0 or 1. */
    static boolean mayHeadColumns(List<String> numbers) {
        return numbers.size() > 1
                && (numbers.stream().allMatch(YEAR.asMatchPredicate())
                        || (counts(numbers) && List.of("0", "1").contains(numbers.getFirst())));
    }

    private static boolean isWhole(String cell) {
        return WHOLE.matcher(cell).matches();
    }

    /** Returns whether the cells are whole numbers that go up in ones. */
    private static boolean counts(List<String> cells) {
        for (int i = 0; i < cells.size(); i++) {
            if (!isWhole(cells.get(i)) || Long.parseLong(cells.get(i)) != Long.parseLong(cells.getFirst()) + i) {
                return false;
            }
        }
        return true;
    }
}
