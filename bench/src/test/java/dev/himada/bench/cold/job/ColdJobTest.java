package dev.himada.bench.cold.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.tools.workload.RandomF32;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColdJobTest {
    private static double[] dots(float[] rows, float[] query) {
        double[] dots = new double[rows.length / query.length];
        for (int i = 0; i < rows.length; i++) {
            dots[i / query.length] += (double) rows[i] * query[i % query.length];
        }
        return dots;
    }

    private static double firstStep(ColdJob job, AdaptiveEngine engine) {
        job.prepare();
        return job.step(engine, 0);
    }

    @Test
    void theJobsGiveTheRightResults(@TempDir Path home) {
        try (AdaptiveEngine engine =
                AdaptiveEngine.builder().home(home).backends("scalar").start()) {
            engine.pause();
            float[] query = RandomF32.array(8, 0);
            assertThat(firstStep(new DotJob(2, 8), engine))
                    .isCloseTo(dots(query, query)[0] + Math.abs(dots(RandomF32.array(8, 1), query)[0]), within(1e-5));

            double[] scores = dots(RandomF32.array(30 * 8, 0), RandomF32.array(8, 1));
            double[] sorted = Arrays.stream(scores).sorted().toArray();
            assertThat(firstStep(new TopKJob(30, 8), engine))
                    .isCloseTo(Math.abs(sorted[29]) + Math.abs(sorted[20]), within(1e-5));

            // The magnitudes of a normalized row of 16 sum to at most 16, and each is then shifted by up to 0.1.
            ColdJob transformer = new TransformerJob(2, 16, 4, 32);
            double first = firstStep(transformer, engine);
            assertThat(first).isBetween(5.0, 17.6);
            assertThat(transformer.step(engine, 1)).isNotEqualTo(first);
            assertThat(transformer.step(engine, transformer.period())).isCloseTo(first, within(1e-4));

            ColdJob mixed = new MixedJob();
            assertThat(firstStep(mixed, engine))
                    .isCloseTo(Math.abs(dots(RandomF32.array(768, 0), RandomF32.array(768, 1))[0]), within(1e-3));
            for (int index = 1; index < mixed.period(); index++) {
                assertThat(mixed.step(engine, index)).isPositive().isFinite();
            }

            double product = dots(RandomF32.array(8, 1), RandomF32.array(8, 2))[0];
            assertThat(new NamedCall("gemv 3x8", Storage.HEAP).on(engine).getAsDouble())
                    .isCloseTo(Math.abs(product), within(1e-5));
            assertThat(new NamedCall("top-k 2x8x30", Storage.OFF_HEAP)
                            .on(engine)
                            .getAsDouble())
                    .isPositive();
        }
    }
}
