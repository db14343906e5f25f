package dev.himada.race;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.internal.Median;
import java.util.List;
import org.junit.jupiter.api.Test;

class RoundNormalizerTest {
    @Test
    void aKernelThatWinsMostRoundsWinsThoughTheMachineSlowedInTheMiddleOfOne() {
        List<Double> better = List.of(100.0, 100.0, 150.0, 150.0, 150.0);
        List<Double> worse = List.of(110.0, 110.0, 110.0, 165.0, 165.0);
        RoundNormalizer normalizer = new RoundNormalizer(List.of(better, worse));

        assertThat(median(better)).isGreaterThan(median(worse));
        assertThat(median(normalizer.normalize(better))).isLessThan(median(normalizer.normalize(worse)));
    }

    @Test
    void aLoneFinisherKeepsItsSpread() {
        List<Double> samples = List.of(100.0, 140.0, 90.0);

        assertThat(new RoundNormalizer(List.of(samples)).normalize(samples)).isEqualTo(samples);
    }

    private static double median(List<Double> samples) {
        return Median.of(samples.stream().mapToDouble(Double::doubleValue).toArray());
    }
}
