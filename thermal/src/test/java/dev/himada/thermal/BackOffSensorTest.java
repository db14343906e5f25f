package dev.himada.thermal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackOffSensorTest {
    private long seconds;
    private int queries;

    private int queriesInAnHour(Sensor sensor) {
        queries = 0;
        for (int i = 0; i < 3600; i++, seconds++) {
            sensor.read();
        }
        return queries;
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, Double.NaN, 27.85})
    void anAbsentOrStuckSensorIsAskedRarelyUntilItWorks(double useless) {
        AtomicBoolean working = new AtomicBoolean();
        Sensor sensor = new BackOffSensor(
                () -> {
                    queries++;
                    return Sensor.Reading.of(working.get() ? 50 + queries % 2 : useless);
                },
                () -> seconds * 1_000_000_000L);
        assertThat(queriesInAnHour(sensor)).isLessThan(320);
        assertThat(queriesInAnHour(sensor)).isEqualTo(6);
        working.set(true);
        assertThat(queriesInAnHour(sensor)).isGreaterThanOrEqualTo(3000);
    }
}
