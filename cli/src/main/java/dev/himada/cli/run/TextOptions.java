package dev.himada.cli.run;

import dev.himada.cli.csv.CsvDialect;
import dev.himada.cli.csv.DecimalMark;
import dev.himada.cli.tensor.ArrayFile;
import dev.himada.tools.terminal.CommandException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that settle how text files are read. */
@SuppressWarnings("FieldCanBeFinal") // picocli sets the fields.
final class TextOptions {
    @Option(
            names = "--delimiter",
            paramLabel = "D",
            description = "What separates cells in text: comma, semicolon, tab, space or a character.")
    private @Nullable String delimiter;

    @Option(names = "--decimal", paramLabel = "MARK", description = "The decimal mark in text: point or comma.")
    private @Nullable String decimal;

    @Option(
            names = "--skip",
            paramLabel = "N",
            split = ",",
            description = "The lines above the numbers, for each text file in turn.")
    private List<Integer> lines = new ArrayList<>();

    @Option(
            names = "--skip-columns",
            paramLabel = "N",
            split = ",",
            description = "The columns left of the numbers, for each text file in turn.")
    private List<Integer> labels = new ArrayList<>();

    @Option(
            names = "--columns",
            paramLabel = "N",
            split = ",",
            description = "How many columns to read, for each text file in turn.")
    private List<Integer> columns = new ArrayList<>();

    /** Returns the dialect of one of the text files, which are in the order of the operands. */
    CsvDialect dialect(int index, List<ArrayFile> texts) {
        return new CsvDialect(
                delimiter == null ? null : delimiter(delimiter),
                decimal == null ? null : decimal(decimal),
                count("--skip", lines, index, texts),
                count("--skip-columns", labels, index, texts),
                count("--columns", columns, index, texts));
    }

    private static char delimiter(String name) {
        return switch (name) {
            case "comma" -> ',';
            case "semicolon" -> ';';
            case "tab", "\\t" -> '\t';
            case "space" -> ' ';
            default -> {
                if (!name.matches("[^-+.\"\\w\\r\\n]") || name.length() != 1) {
                    throw CommandException.badInput("--delimiter is '" + name
                            + "', but must be comma, semicolon, tab, space or one character that no number holds");
                }
                yield name.charAt(0);
            }
        };
    }

    private static DecimalMark decimal(String name) {
        return switch (name) {
            case "point", "dot", "." -> DecimalMark.POINT;
            case "comma", "," -> DecimalMark.COMMA;
            default -> throw CommandException.badInput("--decimal is '" + name + "', but must be point or comma");
        };
    }

    /** Returns one file's value of an option. Only 0 may stand for every file, so that no file loses a row by mistake. */
    private static @Nullable Integer count(String option, List<Integer> counts, int index, List<ArrayFile> texts) {
        if (counts.isEmpty()) {
            return null;
        }
        if (counts.equals(List.of(0))) {
            return 0;
        }
        if (counts.size() != texts.size() || counts.stream().anyMatch(count -> count < 0)) {
            throw CommandException.badInput(
                    option + " takes a count from 0 up for each text file, with commas between: " + texts);
        }
        return counts.get(index);
    }
}
