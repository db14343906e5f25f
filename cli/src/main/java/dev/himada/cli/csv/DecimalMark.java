package dev.himada.cli.csv;

import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The two ways to write a number. Thousands may be set off by the other mark, a space or an apostrophe. */
public enum DecimalMark {
    POINT('.', ','),
    COMMA(',', '.');

    private final char mark;
    private final Pattern number;

    DecimalMark(char mark, char grouping) {
        this.mark = mark;
        String grouped = "[1-9]\\d{0,2}(?<group>[" + grouping + " '\u2019])\\d{3}(?:\\k<group>\\d{3})*+";
        String point = "[" + mark + "]";
        number = Pattern.compile(
                "[-+]?(?:(?:" + grouped + "|\\d++)(?:" + point + "\\d*+)?|" + point + "\\d++)(?:[eE][-+]?\\d++)?");
    }

    /** Returns whether a cell is a number with either mark. */
    static boolean isNumber(String cell) {
        return POINT.parse(cell).isPresent() || COMMA.parse(cell).isPresent();
    }

    /** Returns the number that a cell holds, which may be NaN or infinite, or nothing if it holds none. */
    public OptionalDouble parse(String cell) {
        String text = cell.replace('\u2212', '-');
        Matcher digits = number.matcher(text);
        if (digits.matches()) {
            String group = digits.group("group");
            String plain = group == null ? text : text.replace(group, "");
            return OptionalDouble.of(Double.parseDouble(plain.replace(mark, '.')));
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan", "+nan", "-nan" -> OptionalDouble.of(Double.NaN);
            case "inf", "+inf", "infinity", "+infinity", "\u221e" -> OptionalDouble.of(Double.POSITIVE_INFINITY);
            case "-inf", "-infinity", "-\u221e" -> OptionalDouble.of(Double.NEGATIVE_INFINITY);
            default -> OptionalDouble.empty();
        };
    }
}
