package dev.himada.thermal;

/** A source of temperatures. Reading one may be slow, may throw and may never return. */
@FunctionalInterface
public interface Sensor {
    Reading read();

    /**
     * What a sensor said, not yet judged.
     *
     * @param celsius the temperature; 0 or NaN if there is none
     * @param limit the sensor's own critical temperature; NaN if it has none
     * @param throttles how often the hardware has throttled itself so far; 0 if it does not say
     */
    record Reading(double celsius, double limit, long throttles) {
        public static Reading of(double celsius) {
            return new Reading(celsius, Double.NaN, 0);
        }
    }
}
