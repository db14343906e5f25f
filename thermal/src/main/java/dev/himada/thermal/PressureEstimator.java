package dev.himada.thermal;

import java.util.Locale;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Turns a series of sensor readings into thermal pressure. It has no clock and no thread of its own. */
public final class PressureEstimator {
    private static final double SPAN = 30;
    private static final double DEFAULT_LIMIT = 100;

    /** Firmware reports placeholder limits, such as 20 °C. No processor's is below this. */
    private static final double LOWEST_LIMIT = 60;

    /** No working processor is this hot. Broken sensors tend to say 127 or 255. */
    private static final double ABSURD = 126;

    /** A live sensor flickers. One that gives the same value for this long is stuck. */
    private static final long FROZEN_NANOS = 300_000_000_000L;

    /** The least pressure while the hardware throttles itself, which shows overheating whatever the temperature reads. */
    private static final int THROTTLED_FLOOR = 60;

    private static final int THROTTLED_BOOST = 30;

    private double celsius = Double.NaN;
    private long changed;
    private long throttles = Long.MAX_VALUE;

    /** Returns the pressure, given a reading and the time at which it was taken. */
    public Pressure judge(Sensor.Reading reading, long nanoTime) {
        boolean throttling = reading.throttles() > throttles;
        throttles = reading.throttles();
        if (reading.celsius() != celsius || throttling) {
            celsius = reading.celsius();
            changed = nanoTime;
        }
        String doubt = doubt(nanoTime);
        if (doubt != null) {
            return throttling
                    ? new Pressure(OptionalInt.of(THROTTLED_FLOOR), Double.NaN, "throttling")
                    : Pressure.unknown(doubt);
        }
        double limit = isPlausibleLimit(reading.limit()) ? reading.limit() : DEFAULT_LIMIT;
        int level = Math.clamp(Math.round(100 * (1 - (limit - celsius) / SPAN)), 0, 100);
        return new Pressure(
                OptionalInt.of(throttling ? Math.clamp(level + THROTTLED_BOOST, THROTTLED_FLOOR, 100) : level),
                celsius,
                String.format(Locale.ROOT, "%.1f C of %.1f C%s", celsius, limit, throttling ? ", throttling" : ""));
    }

    static boolean isPlausibleLimit(double celsius) {
        return celsius >= LOWEST_LIMIT && celsius < ABSURD;
    }

    private @Nullable String doubt(long nanoTime) {
        if (celsius == 0 || Double.isNaN(celsius)) {
            return "no temperature sensor";
        }
        if (celsius < 0 || celsius >= ABSURD) {
            return "the sensor reads an absurd " + celsius + " C";
        }
        return nanoTime - changed >= FROZEN_NANOS ? "the sensor is frozen at " + celsius + " C" : null;
    }
}
