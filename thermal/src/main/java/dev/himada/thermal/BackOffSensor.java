package dev.himada.thermal;

import java.util.function.LongSupplier;

/** Asks a costly sensor less and less often while it is of no use, and repeats its last reading in between. */
final class BackOffSensor implements Sensor {
    private static final long FIRST_PAUSE_NANOS = 2_000_000_000L;
    private static final long LONGEST_PAUSE_NANOS = 600_000_000_000L;

    private final Sensor sensor;
    private final LongSupplier nanoTime;
    private final PressureEstimator estimator = new PressureEstimator();
    private Reading last = Reading.of(Double.NaN);
    private long asked;
    private long pause;

    BackOffSensor(Sensor sensor, LongSupplier nanoTime) {
        this.sensor = sensor;
        this.nanoTime = nanoTime;
    }

    @Override
    public Reading read() {
        long now = nanoTime.getAsLong();
        if (pause == 0 || now - asked >= pause) {
            // The back-off is set before the reading, so that it also holds for a sensor that throws.
            asked = now;
            pause = Math.clamp(2 * pause, FIRST_PAUSE_NANOS, LONGEST_PAUSE_NANOS);
            last = Reading.of(Double.NaN);
            last = sensor.read();
            if (estimator.judge(last, now).level().isPresent()) {
                pause = 0;
            }
        }
        return last;
    }
}
