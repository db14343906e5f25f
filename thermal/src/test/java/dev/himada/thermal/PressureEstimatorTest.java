package dev.himada.thermal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PressureEstimatorTest {
    private static final long MINUTE = 60_000_000_000L;

    private final PressureEstimator estimator = new PressureEstimator();

    @ParameterizedTest
    @CsvSource({
        "45, NaN, 0",
        "70, NaN, 0",
        "85, NaN, 50",
        "100, NaN, 100",
        "110, NaN, 100",
        "75, 90, 50",
        "85, 20, 50",
        "85, 255, 50"
    })
    void pressureSpansThirtyDegreesBelowABelievableLimit(double celsius, double limit, int level) {
        assertThat(estimator.judge(new Sensor.Reading(celsius, limit, 0), 0).level())
                .hasValue(level);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, Double.NaN, -40, 127, 65_535, Double.POSITIVE_INFINITY})
    void aMissingOrAbsurdReadingIsUnknown(double celsius) {
        Pressure pressure = estimator.judge(Sensor.Reading.of(celsius), 0);
        assertThat(pressure.level()).isEmpty();
        assertThat(pressure.describe()).startsWith("pressure unknown");
    }

    @Test
    void aFrozenReadingIsUnknownUntilItMoves() {
        estimator.judge(Sensor.Reading.of(99), 0);
        assertThat(estimator.judge(Sensor.Reading.of(99), MINUTE).level()).hasValue(97);
        assertThat(estimator.judge(Sensor.Reading.of(99), 6 * MINUTE).describe())
                .contains("unknown", "frozen");
        assertThat(estimator.judge(Sensor.Reading.of(98.5), 7 * MINUTE).level()).hasValue(95);
    }

    @Test
    void aSteadyReadingWithRisingThrottleCountsIsHot() {
        assertThat(estimator.judge(new Sensor.Reading(65, 100, 500), 0).level()).hasValue(0);
        assertThat(estimator
                        .judge(new Sensor.Reading(65, 100, 501), 10 * MINUTE)
                        .level())
                .hasValue(60);
        assertThat(estimator
                        .judge(new Sensor.Reading(65, 100, 501), 11 * MINUTE)
                        .level())
                .hasValue(0);
    }
}
