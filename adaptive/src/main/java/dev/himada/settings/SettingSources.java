package dev.himada.settings;

import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Looks settings up in the builder, the system properties and the environment, in that order, and parses them. */
public final class SettingSources {
    private static final List<String> TIME_UNITS = List.of("ms", "s", "m", "h");
    private static final long[] UNIT_NANOS = {1_000_000L, 1_000_000_000L, 60_000_000_000L, 3_600_000_000_000L};
    private static final Duration LONGEST = Duration.ofDays(365);

    private final Map<Setting, String> built;
    private final Properties properties;
    private final Map<String, String> environment;

    public SettingSources(Map<Setting, String> built, Properties properties, Map<String, String> environment) {
        this.built = built;
        this.properties = properties;
        this.environment = environment;
    }

    /** Returns a setting's text, or null if it has none. A blank property or variable counts as unset. */
    @Nullable
    String text(Setting setting) {
        String value = built.get(setting);
        if (value == null) {
            value = property(setting.property());
        }
        return value != null ? value : variable(setting.variable());
    }

    @Nullable
    String property(String name) {
        return nonBlank(properties.getProperty(name));
    }

    @Nullable
    String variable(String name) {
        return nonBlank(environment.get(name));
    }

    private static @Nullable String nonBlank(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    boolean flag(Setting setting, boolean fallback) {
        String text = text(setting);
        if (text == null) {
            return fallback;
        }
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw bad(setting, "true or false");
        }
        return Boolean.parseBoolean(text);
    }

    int integer(Setting setting, int fallback, int min, int max) {
        String text = text(setting);
        double value = text == null ? fallback : parse(text);
        if (!(value >= min && value <= max) || value != Math.rint(value)) {
            throw bad(setting, "a whole number from " + min + " to " + max);
        }
        return (int) value;
    }

    double number(Setting setting, double fallback, double min) {
        String text = text(setting);
        double value = text == null ? fallback : parse(text);
        if (!(value >= min)) {
            throw bad(setting, "a number of at least " + min);
        }
        return value;
    }

    <E extends Enum<E>> E choice(Setting setting, E fallback, E[] values) {
        String text = text(setting);
        for (E value : values) {
            if (text == null ? value == fallback : value.name().equalsIgnoreCase(text)) {
                return value;
            }
        }
        throw bad(setting, "one of " + Arrays.toString(values).toLowerCase(Locale.ROOT));
    }

    @Nullable
    Path path(Setting setting) {
        String text = text(setting);
        try {
            return text == null ? null : Path.of(text).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw bad(setting, "a path (" + e.getReason() + ")");
        }
    }

    /** Reads {@code 65536}, {@code 64k}, {@code 256m} or {@code 1g}, with or without a final {@code b}. */
    long bytes(Setting setting, long fallback, long min) {
        String text = text(setting);
        if (text == null) {
            return fallback;
        }
        String size = text.toLowerCase(Locale.ROOT);
        size = size.endsWith("b") ? size.substring(0, size.length() - 1) : size;
        int power = size.isEmpty() ? 0 : "kmg".indexOf(size.charAt(size.length() - 1)) + 1;
        double value = parse(power == 0 ? size : size.substring(0, size.length() - 1)) * (1L << (10 * power));
        if (!(value >= min)) {
            throw bad(setting, "a size of at least " + min + " bytes, such as 256m");
        }
        return (long) value;
    }

    /** Reads {@code 250ms}, {@code 1.5s}, {@code 2m}, {@code 1h}, {@code 0}, or ISO-8601 such as {@code PT1S}. */
    Duration duration(Setting setting, Duration fallback, Duration min) {
        String text = text(setting);
        Duration value = text == null ? fallback : parseDuration(text.toLowerCase(Locale.ROOT));
        if (value == null || value.compareTo(min) < 0 || value.compareTo(LONGEST) > 0) {
            throw bad(setting, "a time from " + min.toMillis() + "ms to a year, with a unit, such as 250ms, 2s or 1m");
        }
        return value;
    }

    private static @Nullable Duration parseDuration(String text) {
        if (text.startsWith("p")) {
            try {
                return Duration.parse(text);
            } catch (DateTimeParseException e) {
                return null;
            }
        }
        for (int i = 0; i < UNIT_NANOS.length; i++) {
            if (text.endsWith(TIME_UNITS.get(i))) {
                double count = parse(
                        text.substring(0, text.length() - TIME_UNITS.get(i).length()));
                return Double.isNaN(count) ? null : Duration.ofNanos((long) (count * UNIT_NANOS[i]));
            }
        }
        return text.equals("0") ? Duration.ZERO : null;
    }

    /** Returns the items of a comma-separated list. */
    List<String> list(Setting setting) {
        String text = text(setting);
        List<String> items = new ArrayList<>();
        if (text != null) {
            for (String item : text.split(",", -1)) {
                if (!item.isBlank()) {
                    items.add(item.strip());
                }
            }
        }
        return List.copyOf(items);
    }

    /** Returns NaN for anything but a plain decimal number. */
    private static double parse(String text) {
        try {
            return new BigDecimal(text.strip()).doubleValue();
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    IllegalArgumentException bad(Setting setting, String allowed) {
        boolean fromEnvironment = !built.containsKey(setting) && property(setting.property()) == null;
        return new IllegalArgumentException(
                setting.property() + (fromEnvironment ? " (" + setting.variable() + ")" : "") + " is '" + text(setting)
                        + "' but must be " + allowed);
    }
}
