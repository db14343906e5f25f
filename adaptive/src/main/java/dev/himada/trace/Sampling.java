package dev.himada.trace;

import java.util.Set;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.SettingControl;

/** The recording setting {@code dev.himada.Call#sample}: one short call in so many is traced. */
@Label("Sample")
@Description("One short call in so many is traced, rounded down to a power of two up to 1024")
public final class Sampling extends SettingControl {
    /** The engine times one short call in this many anyway, so a recording that is always on costs little more. */
    private static final int DEFAULT = 1024;

    private static volatile int period = DEFAULT;

    /** Called by the recorder. */
    public Sampling() {}

    static int period() {
        return period;
    }

    private static int parse(String value) {
        return value.matches("[1-9]\\d{0,8}")
                ? Integer.highestOneBit(Math.min(DEFAULT, Integer.parseInt(value)))
                : DEFAULT;
    }

    private static void keep(String value) {
        period = parse(value);
    }

    @Override
    public String combine(Set<String> values) {
        return Integer.toString(values.stream().mapToInt(Sampling::parse).min().orElse(DEFAULT));
    }

    @Override
    public void setValue(String value) {
        keep(value);
    }

    @Override
    public String getValue() {
        return Integer.toString(period);
    }
}
