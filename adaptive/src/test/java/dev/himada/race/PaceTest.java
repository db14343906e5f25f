package dev.himada.race;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.policy.Timing;
import java.util.List;
import org.junit.jupiter.api.Test;

class PaceTest {
    @Test
    void aKernelThatWinsMostRoundsWinsThoughTheMachineSlowedInTheMiddleOfOne() {
        List<Double> better = List.of(100.0, 100.0, 150.0, 150.0, 150.0);
        List<Double> worse = List.of(110.0, 110.0, 110.0, 165.0, 165.0);
        Pace pace = new Pace(List.of(better, worse));

        assertThat(median(better)).isGreaterThan(median(worse));
        assertThat(median(pace.level(better))).isLessThan(median(pace.level(worse)));
    }

    @Test
    void aLoneFinisherKeepsItsSpread() {
        List<Double> samples = List.of(100.0, 140.0, 90.0);

        assertThat(new Pace(List.of(samples)).level(samples)).isEqualTo(samples);
    }

    private static double median(List<Double> samples) {
        return Timing.median(samples.stream().mapToDouble(Double::doubleValue).toArray());
    }
}
