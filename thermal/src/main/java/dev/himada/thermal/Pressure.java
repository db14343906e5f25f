package dev.himada.thermal;

import java.util.OptionalInt;

/**
 * How near a device is to its thermal limit.
 *
 * @param level from 0, at 30 °C below the limit, to 100 at it; empty if unknown, which never means hot
 * @param celsius the temperature, or NaN if there is none to trust
 * @param detail the reading behind the level, or why there is none
 */
public record Pressure(OptionalInt level, double celsius, String detail) {
    public static Pressure unknown(String why) {
        return new Pressure(OptionalInt.empty(), Double.NaN, why);
    }

    /** Returns a text such as {@code pressure 97, 99.0 C of 100.0 C}. */
    public String describe() {
        return "pressure " + (level.isPresent() ? Integer.toString(level.getAsInt()) : "unknown") + ", " + detail;
    }
}
