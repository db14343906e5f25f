package dev.himada.thermal;

/** A source of temperatures. Reading one may be slow, may throw and may never return. */
@FunctionalInterface
public interface Sensor {
    Reading read();

    /** Returns this sensor with another limit, or as it is if that is NaN. */
    default Sensor withLimit(double limit) {
        if (Double.isNaN(limit)) {
            return this;
        }
        return () -> {
            Reading reading = read();
            return new Reading(reading.celsius(), limit, reading.throttles());
        };
    }

    /**
     * What a sensor said, not yet judged.
     *
     * @param celsius the temperature; 0 or NaN if there is none
     * @param limit the temperature at which the hardware throttles; NaN if that is not known
     * @param throttles how often the hardware has throttled itself so far; 0 if it does not say
     */
    record Reading(double celsius, double limit, long throttles) {
        public static Reading of(double celsius) {
            return new Reading(celsius, Double.NaN, 0);
        }
    }
}
