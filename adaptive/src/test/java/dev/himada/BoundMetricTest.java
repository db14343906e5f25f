package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.within;

import dev.himada.api.Metric;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoundMetricTest {
    @TempDir
    Path home;

    @Test
    void scoresAsTheEngineDoesAtEveryShortLength() {
        try (AdaptiveEngine engine = Engines.quiet(home).start()) {
            for (int n : IntStream.concat(IntStream.rangeClosed(0, 17), IntStream.of(384, 5000))
                    .toArray()) {
                float[] a = Engines.integers(n + 3, 1);
                float[] b = Engines.integers(n, 2);
                FloatMetric dot = engine.bindFloats(Metric.DOT, n);
                assertThat(dot.length()).isEqualTo(n);
                assertThat(dot.score(a, 3, b, 0)).isEqualTo(Engines.dot(Arrays.copyOfRange(a, 3, n + 3), b));
                assertThat(dot.score(b, b)).isEqualTo(Engines.dot(b, b));
            }
            assertThat(engine.bindDoubles(Metric.SQUARED_DISTANCE, 2).score(new double[] {1, 2}, new double[] {4, 6}))
                    .isEqualTo(25);
            assertThat(engine.bindFloats(Metric.COSINE, 2).score(new float[] {3, 4}, new float[] {4, 3}))
                    .isCloseTo(0.96f, within(1e-6f));
            assertThat(engine.bindFloats(Metric.DOT, 384)).isSameAs(engine.bindFloats(Metric.DOT, 384));
        }
    }

    @Test
    void refusesVectorsThatDoNotFit() {
        try (AdaptiveEngine engine = Engines.quiet(home).start()) {
            FloatMetric dot = engine.bindFloats(Metric.DOT, 4);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> dot.score(new float[4], new float[5]))
                    .withMessageContaining("b has 5");
            assertThatIndexOutOfBoundsException().isThrownBy(() -> dot.score(new float[6], 3, new float[4], 0));
            assertThatIllegalArgumentException().isThrownBy(() -> engine.bindFloats(Metric.DOT, -1));
        }
    }

    @Test
    void followsTheEnginesChoiceAndOutlivesIt() {
        AtomicInteger calls = new AtomicInteger();
        FloatVariant counting = FloatVariant.fold("dot", "counting", (a, aOffset, b, bOffset, n) -> {
            calls.incrementAndGet();
            return Engines.dot(
                    Arrays.copyOfRange(a, aOffset, aOffset + n), Arrays.copyOfRange(b, bOffset, bOffset + n));
        });
        FloatMetric dot;
        try (AdaptiveEngine engine =
                Engines.quiet(home).variant(counting).pin("dot.f32", "counting").start()) {
            dot = engine.bindFloats(Metric.DOT, 100);
            engine.tune();
        }
        int before = calls.get();

        assertThat(dot.score(new float[100], new float[100])).isZero();
        assertThat(calls).hasValue(before + 1);
    }
}
