package dev.himada.bench.cold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.cold.Row.Target;
import dev.himada.bench.cold.Row.Unit;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColdStudyTest {
    private static double[] dots(float[] rows, float[] query) {
        double[] dots = new double[rows.length / query.length];
        for (int i = 0; i < rows.length; i++) {
            dots[i / query.length] += (double) rows[i] * query[i % query.length];
        }
        return dots;
    }

    private static double firstStep(Job job, AdaptiveEngine engine) {
        job.prepare();
        return job.step(engine, 0);
    }

    @Test
    void theJobsGiveTheRightResults(@TempDir Path home) {
        try (AdaptiveEngine engine =
                AdaptiveEngine.builder().home(home).backends("scalar").start()) {
            engine.pause();
            double[] dots = dots(new Inputs().uniform(2 * 8, 1), new Inputs().uniform(8, 1));
            assertThat(firstStep(new DotJob(2, 8), engine))
                    .isCloseTo(Math.abs(dots[0]) + Math.abs(dots[1]), within(1e-5));

            Inputs inputs = new Inputs();
            double[] scores = dots(inputs.uniform(30 * 8, 1), inputs.uniform(8, 1));
            double[] sorted = Arrays.stream(scores).sorted().toArray();
            assertThat(firstStep(new TopKJob(30, 8), engine))
                    .isCloseTo(Math.abs(sorted[29]) + Math.abs(sorted[20]), within(1e-5));

            // A normalized row of 16 elements has a sum of magnitudes of at most 16, before its shift of up to 0.1
            // each.
            Job transformer = new TransformerJob(2, 16, 4, 32);
            double first = firstStep(transformer, engine);
            assertThat(first).isBetween(5.0, 17.6);
            assertThat(transformer.step(engine, 1)).isNotEqualTo(first);
            assertThat(transformer.step(engine, transformer.period())).isCloseTo(first, within(1e-4));

            for (List<Call> calls : List.of(Calls.mixed(), Calls.light())) {
                Operands.Data data = new Operands.Data(calls);
                Operands heap = data.onHeap();
                Operands offHeap = data.offHeap();
                for (Call call : calls) {
                    assertThat(heap.run(engine, call)).as("%s", call).isCloseTo(offHeap.run(engine, call), within(0.1));
                }
            }
        }
    }

    @Test
    void childrenGetOnlyTheJarsThatAUserHas() {
        String wanted = String.join(File.pathSeparator, "himada-adaptive-1.jar", "jna-jpms-5.jar");
        assertThat(UserClassPath.from(
                        String.join(File.pathSeparator, "jmh-core-1.jar", wanted, "himada-kernels-gpu-1.jar")))
                .isEqualTo(wanted);
    }

    @Test
    void aChildReportsItsResultOrTheEndOfItsOutput() throws IOException {
        Path home;
        try (Homes homes = new Homes()) {
            Launcher launcher = new Launcher(homes, UserClassPath.from(System.getProperty("java.class.path")), false);
            home = homes.empty();
            assertThat(launcher.run(home, ExitProgram.class).number("checksum")).isEqualTo(32);
            assertThatIOException()
                    .isThrownBy(() -> launcher.run(homes.empty(), JobProgram.class, "nope"))
                    .withMessageContainingAll("JobProgram nope ended with status 1", "there is no job named nope");
        }
        assertThat(home).doesNotExist();
    }

    @Test
    void theVerdictFollowsTheMedianRatio() {
        Report report = new Report();
        Row job = report.row("dot", false, "empty", Unit.NANOSECONDS, Target.atMost(1.2));
        job.add(110, 100);
        job.add(220, 200);
        job.add(900, 100);
        report.row("threads", true, "profile", Unit.NANOSECONDS, Target.atMost(2e9))
                .add(Double.POSITIVE_INFINITY);
        StringWriter table = new StringWriter();
        report.print(new PrintWriter(table));
        assertThat(table.toString())
                .containsPattern("dot +off +empty +220 ns +100 ns +1.10x +0% +<= 1.20x +met")
                .containsPattern("not reached.* missed");
        assertThat(report.json(List.of())).contains("\"ratio\" : 1.1").doesNotContain("Infinity");
    }
}
