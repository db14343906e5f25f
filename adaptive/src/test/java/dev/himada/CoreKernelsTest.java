package dev.himada;

import static dev.himada.Engines.offHeap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatRow;
import dev.himada.api.Floats;
import dev.himada.api.Storage;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The facade: that each entry reaches its family with the right operands, and refuses the wrong ones. */
class CoreKernelsTest {
    private static AdaptiveEngine engine;

    @BeforeAll
    static void start(@TempDir Path home) {
        engine = Engines.quiet(home).start();
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    @Test
    void reducesArraysOfBothTypes() {
        float[] f = {3, -1, 7, 7};
        double[] d = {3, -1, 7, 7};
        assertThat(new float[] {engine.compute(f, f), engine.sum(f), engine.min(f), engine.max(f), engine.argmax(f)})
                .containsExactly(108, 16, -1, 7, 2);
        assertThat(new double[] {engine.compute(d, d), engine.sum(d), engine.min(d), engine.max(d), engine.argmax(d)})
                .containsExactly(108, 16, -1, 7, 2);
        assertThat(engine.sum(new float[0])).isZero();
    }

    @Test
    void mixesSlicesAndSegmentsBeforeAndAfterTuning() {
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            List<Floats> views = List.of(
                    Floats.of(new float[] {9, 1, 2, 3, 9}, 1, 3),
                    Floats.of(MemorySegment.ofArray(new float[] {9, 1, 2, 3}).asSlice(4)),
                    Floats.of(MemorySegment.ofArray(new float[] {1, 2, 3}).asReadOnly()),
                    offHeap(confined, 9, 9, 1, 2, 3).slice(2, 3),
                    offHeap(shared, 1, 2, 3));
            for (int pass = 0; pass < 2; pass++) {
                for (Floats a : views) {
                    views.forEach(b -> assertThat(engine.dot(a, b)).isEqualTo(14));
                }
                engine.tune();
            }
        }
    }

    @Test
    void clampsAndTakesSoftmaxInPlace() {
        float[] values = {-2, 0.5f, 3, 1};
        engine.clamp(values, 0, 1, values);
        assertThat(values).containsExactly(0, 0.5f, 1, 1);
        double[] rows = {1000, 1000, 0, Double.NEGATIVE_INFINITY};
        engine.softmax(rows, rows, 2, 2);
        assertThat(rows).containsExactly(0.5, 0.5, 1, 0);
    }

    @Test
    void multipliesStridedAndTransposedViews() {
        FloatMatrix a = FloatMatrix.of(Floats.of(new float[] {1, 2, 3, 99, 4, 5, 6}), 2, 3, 4);
        FloatMatrix b = FloatMatrix.of(new float[] {1, 0, 1, 0, 2, 0}, 2, 3).transpose();
        float[] c = new float[4];
        engine.matmul(a, b, FloatMatrix.of(c, 2, 2));
        assertThat(c).containsExactly(4, 4, 10, 10);
        engine.matmul(a, b, FloatMatrix.of(c, 2, 2).transpose());
        assertThat(c).containsExactly(4, 10, 4, 10);
        FloatRow row = a.row(0);
        assertThat(engine.sum(row.moveTo(1))).isEqualTo(15);
    }

    @Test
    void multipliesATransposedStridedColumnIntoATransposedOutput() {
        FloatMatrix a = FloatMatrix.of(Floats.of(new float[] {1, 100, 2, 100, 3, 100}), 3, 1, 2)
                .transpose();
        FloatMatrix ones = FloatMatrix.of(new float[] {1, 1, 1, 1, 1, 1}, 3, 2);
        for (int pass = 0; pass < 2; pass++) {
            float[] c = new float[3];
            engine.matmul(a, ones, FloatMatrix.of(Floats.of(c), 2, 1, 2).transpose());
            assertThat(c).containsExactly(6, 0, 6);
            engine.tune();
        }
    }

    @Test
    void anEmptyDepthGivesZeros() {
        float[] c = {Float.NaN, 1};
        engine.matmul(new float[0], new float[0], c, 1, 0, 2);
        assertThat(c).containsExactly(0, 0);
    }

    @Test
    void refusesBadArgumentsBeforeWriting() {
        float[] data = {1, 2, 3, 4};
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.dot(new float[3], data))
                .withMessage("a has 3 elements but b has 4");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.argmax(new double[0]))
                .withMessageContaining("empty");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.clamp(data, 2, 1, data))
                .withMessageContaining("lo");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.clamp(data, Float.NaN, 1, data))
                .withMessageContaining("NaN");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.matmul(data, data, data, 2))
                .withMessageContaining("overlaps");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.matmul(data, data, new float[3], 2))
                .withMessageContaining("c has 3");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.softmax(Floats.of(data, 0, 3), Floats.of(data, 1, 3)))
                .withMessageContaining("partly overlaps");
        Floats readOnly = Floats.of(Arena.ofAuto().allocate(16).asReadOnly());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.clamp(Floats.of(data), 0, 1, readOnly))
                .withMessage("out is read-only");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.selectedName("dot.f16", 3))
                .withMessageContaining("dot.f32");
        assertThat(data).containsExactly(1, 2, 3, 4);
    }

    @Test
    void theSharedEngineOutlivesClose() {
        AdaptiveEngine.shared().close();
        assertThat(AdaptiveEngine.shared()).isSameAs(AdaptiveEngine.shared());
        AdaptiveEngine.shared().tune("sum.f32", Storage.HEAP, 8);
    }
}
