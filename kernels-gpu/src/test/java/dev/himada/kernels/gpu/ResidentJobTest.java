package dev.himada.kernels.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import dev.himada.AttentionLayout;
import dev.himada.Formula;
import dev.himada.api.Activation;
import dev.himada.api.Device;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.api.ResidentHalves;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Formulas, slices and the steps of a transformer on resident buffers, beside the ordinary calls. */
@ParameterizedClass
@ValueSource(strings = {"cpu", "opencl", "cuda"})
class ResidentJobTest {
    private final AdaptiveEngine engine;
    private final Device device;

    ResidentJobTest(String kind, @TempDir Path home) {
        engine = Rig.on(kind, home).frozen(true).start();
        device = engine.device();
    }

    @AfterEach
    void close() {
        engine.close();
    }

    @Test
    void aFormulaBroadcastsReducesAndWritesSlicesInPlace() {
        Formula formula = engine.formula(
                "m = mean(x); x = (x - m) * row + column * t; y = where(x > 0, sin(x * 1e6), 0); n = count(x > 1)");
        FloatMatrix whole = Rig.gaussian(70, 40, 1), row = Rig.gaussian(1, 33, 2), column = Rig.gaussian(60, 1, 3);
        ResidentFloats resident = device.upload(whole), y = device.allocateFloats(60, 33);
        Formula.Binding there = formula.bind()
                .set("x", resident.slice(5, 2, 60, 33))
                .set("row", device.upload(row))
                .set("column", device.upload(column))
                .set("t", 0.5)
                .set("y", y)
                .run();

        float[] before = device.upload(whole).toArray(), after = resident.toArray(), sines = y.toArray();
        float mean = (float) there.scalar("m");
        double sum = 0;
        int above = 0;
        for (int i = 0; i < 60; i++) {
            for (int j = 0; j < 33; j++) {
                int at = (i + 5) * 40 + j + 2;
                sum += before[at];
                float x = before[at] = (before[at] - mean) * row.get(0, j) + column.get(i, 0) * 0.5f;
                above += x > 1 ? 1 : 0;
                assertThat(sines[i * 33 + j]).isCloseTo(x > 0 ? (float) Math.sin(x * 1e6f) : 0, within(5e-7f));
            }
        }
        assertThat(after).containsExactly(before);
        assertThat((double) mean).isCloseTo(sum / (60 * 33), within(1e-6));
        assertThat(there.scalar("n")).isEqualTo(above);
    }

    @Test
    void aMeanIsFiniteThoughItsSumIsNotAndABindingRunsAgain() {
        float[] huge = new float[5000];
        Arrays.fill(huge, 3e38f);
        ResidentFloats x = device.upload(huge);
        Formula.Binding binding =
                engine.formula("m = mean(x); x = x / 2").bind().set("x", x);
        assertThat(binding.run().scalar("m")).isCloseTo(3e38, within(1e33));
        assertThat(binding.run().scalar("m")).isCloseTo(1.5e38, within(1e33));
        x.close();
        assertThatThrownBy(binding::run)
                .isInstanceOf(IllegalStateException.class)
                .hasMessage("x is closed");
    }

    @Test
    void operandsThatCannotWorkTogetherAreRefused() {
        ResidentFloats x = device.allocateFloats(4, 6);
        Formula.Binding binding = engine.formula("y = x + 1").bind().set("x", x.slice(0, 0, 4, 3));
        assertThatThrownBy(binding.set("y", FloatMatrix.of(new float[12], 4, 3))::run)
                .hasMessageContaining("all arrays must be, or none");
        assertThatThrownBy(binding.set("y", x.slice(0, 2, 4, 3))::run).hasMessageContaining("y partly overlaps x");
        assertThatThrownBy(() -> device.relu(x.slice(0, 0, 2, 6), x.slice(1, 0, 2, 6)))
                .hasMessageContaining("partly overlaps");
        assertThatThrownBy(() -> x.slice(3, 0, 2, 6)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> device.gather(x, new int[] {4}, device.allocateFloats(1, 6)))
                .hasMessage("ids[0] is 4 but in has 4 rows");
        binding.set("y", x.slice(0, 3, 4, 3)).run();
        assertThat(device.sum(x)).isEqualTo(12);
    }

    @Test
    void everyOperationTakesASliceWhichEndsWithItsBuffer() {
        ResidentFloats x = device.upload(FloatMatrix.of(new float[] {1, 2, 3, 4, 5, 6, 7, 8, 9}, 3, 3));
        ResidentFloats corner = x.slice(1, 0, 2, 3).slice(0, 1, 2, 2);
        assertThat(corner.toArray()).containsExactly(5, 6, 8, 9);
        device.matmul(x.slice(0, 0, 2, 1), x.slice(0, 1, 1, 2), corner);
        device.gather(corner, new int[] {1}, x.slice(0, 0, 1, 2));
        x.slice(2, 0, 1, 1).write(Floats.of(new float[] {-1}));
        device.copy(x.slice(2, 0, 1, 1), x.slice(0, 2, 1, 1));
        x.slice(0, 0, 1, 1).close();
        assertThat(x.toArray()).containsExactly(8, 12, -1, 4, 2, 3, -1, 8, 12);
        x.close();
        assertThatThrownBy(corner::toArray).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void attentionOnSlicesAndTheNormsMatchTheOrdinaryCalls() {
        int tokens = 203, depth = 20, wide = 150;
        FloatMatrix all = Rig.gaussian(tokens, 6 * depth + 2 * wide, 4), gain = Rig.gaussian(1, 4 * wide, 5);
        ResidentFloats resident = device.upload(all), out = device.allocateFloats(tokens, 4 * wide);
        float[] expected = new float[tokens * 4 * wide];
        FloatMatrix result = FloatMatrix.of(expected, tokens, 4 * wide);
        AttentionLayout heads = AttentionLayout.heads(4);
        for (AttentionLayout layout : List.of(
                heads, heads.causal(), heads.sequences(131, 0, 1, 71).causal().scale(0.1))) {
            engine.attention(
                    all.slice(0, 0, tokens, 4 * depth),
                    all.slice(0, 4 * depth, tokens, 2 * depth),
                    all.slice(0, 6 * depth, tokens, 2 * wide),
                    layout,
                    result);
            engine.attention(
                    resident.slice(0, 0, tokens, 4 * depth),
                    resident.slice(0, 4 * depth, tokens, 2 * depth),
                    resident.slice(0, 6 * depth, tokens, 2 * wide),
                    layout,
                    out);
            engine.layerNorm(result, gain.row(0), gain.row(0), 1e-5f, result);
            device.layerNorm(out, device.upload(gain), device.upload(gain), 1e-5f, out);
            engine.rmsNorm(result, null, 0, result);
            device.rmsNorm(out, null, 0, out);
            assertThat(out.toArray()).containsExactly(expected, within(1e-4f));
        }
    }

    @Test
    void theDistanceOfNearHalvesIsRight() {
        float[] values = new float[2 * 64];
        Arrays.fill(values, 1001);
        values[64] = 1001.5f;
        ResidentHalves rows = device.upload(EncodedMatrix.encode(FloatMatrix.of(values, 2, 64), Encoding.F16));
        ResidentFloats distances = device.allocateFloats(2, 2);
        device.score(Metric.SQUARED_DISTANCE, rows, rows, distances);
        assertThat(distances.toArray()).containsExactly(0, 0.25f, 0.25f, 0);
    }

    @Test
    void aProductIntoHalvesIsRoundedOnceAtTheEnd() {
        ResidentHalves a =
                device.upload(EncodedMatrix.encode(FloatMatrix.of(new float[] {2048, 1}, 1, 2), Encoding.F16));
        ResidentHalves w =
                device.upload(EncodedMatrix.encode(FloatMatrix.of(new float[] {1, -1, 1, 1}, 2, 2), Encoding.F16));
        ResidentHalves c = device.allocateHalves(1, 2, Encoding.F16);
        ResidentFloats bias = device.upload(new float[] {-2048, 0});
        device.matmulBias(a, w, bias, Activation.RELU, c);
        device.copy(c, bias);
        assertThat(bias.toArray()).containsExactly(1, 0);
    }
}
