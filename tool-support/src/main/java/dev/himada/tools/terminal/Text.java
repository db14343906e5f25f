package dev.himada.tools.terminal;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;

/** Formats values for a terminal, the same way in every locale. */
public final class Text {
    private static final String[] TIME_UNITS = {"ns", "us", "ms", "s"};

    private Text() {}

    /** Returns one line in which whatever a terminal would act on, or hide, is written as an escape. */
    public static String safe(String text) {
        StringBuilder safe = new StringBuilder();
        text.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR,
                        Character.SURROGATE -> safe.append(String.format(Locale.ROOT, "\\u%04x", c));
                default -> safe.appendCodePoint(c);
            }
        });
        return safe.toString();
    }

    /** Returns a time in the unit that suits it, such as {@code 48.2 ns}. */
    public static String time(double nanos) {
        double value = nanos;
        int unit = 0;
        while (Math.abs(value) >= 999.5 && unit < TIME_UNITS.length - 1) {
            value /= 1000;
            unit++;
        }
        return figure(value) + " " + TIME_UNITS[unit];
    }

    /** Returns a long time in the unit that suits it, such as {@code 3.50 h}. */
    public static String duration(Duration time) {
        double seconds = time.toSeconds() + time.toNanosPart() / 1e9;
        if (seconds < 3600) {
            return seconds < 60 ? figure(seconds) + " s" : figure(seconds / 60) + " min";
        }
        return seconds < 172_800 ? figure(seconds / 3600) + " h" : figure(seconds / 86_400) + " days";
    }

    /** Returns the same JSON with nothing beyond printable ASCII, and so nothing for a terminal to act on. */
    public static String asciiJson(String json) {
        StringBuilder ascii = new StringBuilder();
        json.chars()
                .forEach(c -> ascii.append(c > '~' ? String.format(Locale.ROOT, "\\u%04x", c) : Character.toString(c)));
        return ascii.toString();
    }

    /** Returns a measurement with about three significant digits. */
    public static String figure(double value) {
        return String.format(
                Locale.ROOT, Math.abs(value) < 9.995 ? "%.2f" : Math.abs(value) < 99.95 ? "%.1f" : "%.0f", value);
    }

    /** Returns a fraction as a whole percentage. */
    public static String percent(double fraction) {
        return Math.round(100 * fraction) + "%";
    }

    /** Returns a fraction by which something grew as a signed percentage. */
    public static String change(double fraction) {
        return String.format(Locale.ROOT, "%+.1f%%", 100 * fraction);
    }

    /** Returns a size in the unit that suits it, such as {@code 16.0 KiB}. */
    public static String bytes(double bytes) {
        int power = Math.clamp(Math.getExponent(bytes) / 10, 0, 4);
        return power == 0
                ? Math.round(bytes) + " B"
                : figure(Math.scalb(bytes, -10 * power)) + " " + "KMGT".charAt(power - 1) + "iB";
    }

    /** Formats a number, or gives a dash for one that is not known. */
    public static String known(double value, DoubleFunction<String> format) {
        return Double.isFinite(value) ? format.apply(value) : "-";
    }

    public static String known(OptionalDouble value, DoubleFunction<String> format) {
        return value.isPresent() ? format.apply(value.getAsDouble()) : "-";
    }

    /** Returns a constant as options and family names spell it, such as {@code off-heap}. */
    public static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns sides as users write them, such as {@code 597x64}. */
    public static String shape(List<? extends Number> sides) {
        return sides.isEmpty() ? "scalar" : sides.stream().map(Object::toString).collect(Collectors.joining("x"));
    }
}
