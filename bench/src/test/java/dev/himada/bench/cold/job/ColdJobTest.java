package dev.himada.bench.cold.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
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
            double[] dots = dots(new RandomInputs().uniform(2 * 8, 1), new RandomInputs().uniform(8, 1));
            assertThat(firstStep(new DotJob(2, 8), engine))
                    .isCloseTo(Math.abs(dots[0]) + Math.abs(dots[1]), within(1e-5));

            RandomInputs inputs = new RandomInputs();
            double[] scores = dots(inputs.uniform(30 * 8, 1), inputs.uniform(8, 1));
            double[] sorted = Arrays.stream(scores).sorted().toArray();
            assertThat(firstStep(new TopKJob(30, 8), engine))
                    .isCloseTo(Math.abs(sorted[29]) + Math.abs(sorted[20]), within(1e-5));

            // The magnitudes of a normalized row of 16 sum to at most 16, and each is then shifted by up to 0.1.
            ColdJob transformer = new TransformerJob(2, 16, 4, 32);
            double first = firstStep(transformer, engine);
            assertThat(first).isBetween(5.0, 17.6);
            assertThat(transformer.step(engine, 1)).isNotEqualTo(first);
            assertThat(transformer.step(engine, transformer.period())).isCloseTo(first, within(1e-4));

            for (List<CallSpec> calls : List.of(CallLists.mixed(), CallLists.light())) {
                CallOperands.Data data = new CallOperands.Data(calls);
                CallOperands heap = data.onHeap();
                CallOperands offHeap = data.offHeap();
                for (CallSpec call : calls) {
                    assertThat(heap.run(engine, call)).as("%s", call).isCloseTo(offHeap.run(engine, call), within(0.1));
                }
            }
        }
    }
}
