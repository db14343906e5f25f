package dev.himada.kernels.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.api.Activation;
import dev.himada.api.BatchOutcome;
import dev.himada.api.Device;
import dev.himada.api.DeviceException;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.MatmulBatch;
import dev.himada.api.Metric;
import dev.himada.api.ResidentDoubles;
import dev.himada.api.ResidentFloats;
import dev.himada.api.ResidentHalves;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.kernels.gpu.stream.GpuKernels;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same program on the CPU and on a device. */
@ParameterizedClass
@ValueSource(strings = {"cpu", "opencl"})
class ResidentTest {
    private final Rig rig;
    private final AdaptiveEngine engine;
    private final Device device;

    ResidentTest(String kind, @TempDir Path home) {
        rig = kind.equals("cpu") ? null : new Rig();
        EngineBuilder builder =
                rig == null ? AdaptiveEngine.builder().home(home).device("cpu") : rig.builder(home);
        engine = builder.frozen(true).deviceMemory(256 << 20).start();
        device = engine.device();
    }

    @AfterEach
    void close() {
        engine.close();
    }

    private ResidentFloats matrix(int rows, int cols, float... values) {
        return device.upload(FloatMatrix.of(values, rows, cols));
    }

    @Test
    void operationsChain() {
        ResidentFloats x = matrix(2, 3, 1, 2, 3, -1, 0, 1);
        ResidentFloats w = device.upload(
                FloatMatrix.of(new float[] {1, 0, 1, 0, -1, 0}, 2, 3).transpose());
        ResidentFloats h = device.allocateFloats(2, 2);
        assertThat(h.toArray()).containsOnly(0);

        device.matmulBias(x, w, device.upload(new float[] {1, 1}), Activation.RELU, h);
        assertThat(h.toArray()).containsExactly(5, 0, 1, 1);
        device.matmul(2, x, w, 1, h);
        assertThat(h.toArray()).containsExactly(13, -4, 1, 1);
        assertThat(List.of(device.sum(h), device.min(h), device.max(h), device.dot(h, h)))
                .containsExactly(11f, -4f, 13f, 187f);
        assertThat(List.of(device.argmax(h), device.argmin(h))).containsExactly(0L, 1L);

        ResidentFloats y = device.allocateFloats(1, 2);
        device.gemv(x, device.upload(new float[] {1, 1, 1}), y);
        device.axpy(2, y, y);
        assertThat(y.toArray()).containsExactly(18, 0);

        device.clamp(h, 0, 1, h);
        device.softmax(h, h);
        assertThat(h.toArray()).containsExactly(new float[] {0.73106f, 0.26894f, 0.5f, 0.5f}, within(1e-4f));
    }

    @Test
    void doublesWorkToo() {
        ResidentDoubles a = device.upload(new double[] {0.1, 0.2});
        ResidentDoubles b = device.allocateDoubles(1, 2);
        device.copy(a, b);
        device.add(a, b, b);
        assertThat(b.toArray()).containsExactly(0.2, 0.4);
    }

    @Test
    void topKAgreesWithTheEngineOverManySegments() {
        int rows = 10_000;
        FloatMatrix corpus = FloatMatrix.of(Rig.integers(rows * 8, 1), rows, 8);
        FloatMatrix queries = FloatMatrix.of(Rig.integers(24, 2), 3, 8);
        for (int k : new int[] {10, 200}) {
            int[] expectedIds = new int[3 * k];
            float[] expected = new float[3 * k];
            engine.topK(Metric.SQUARED_DISTANCE, queries, FloatCorpus.of(corpus), k, expectedIds, expected);
            int[] ids = new int[3 * k];
            float[] scores = new float[3 * k];
            int found =
                    device.topK(Metric.SQUARED_DISTANCE, device.upload(queries), device.upload(corpus), k, ids, scores);

            assertThat(found).isEqualTo(k);
            assertThat(ids).isEqualTo(expectedIds);
            assertThat(scores).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theTopKOfManyQueriesIsThatOfEachAlone(Metric metric) {
        int rows = 33_000;
        int queries = 9;
        int k = 5;
        Random random = new Random(1);
        float[] values = new float[rows * 8];
        for (int i = 0; i < values.length; i++) {
            values[i] = i / 8 % 1000 == 7 ? 0 : (float) Math.scalb(random.nextGaussian(), i / 8 % 900 == 5 ? 62 : 0);
        }
        values[4000] = Float.NaN;
        // This loads the native kernels, or the first search on the CPU would have the bits of plain Java.
        assertThat(engine.variants("score-dot.f32")).isNotEmpty();
        System.arraycopy(values, 0, values, values.length - 80, 80);
        var corpus = device.upload(FloatMatrix.of(values, rows, 8));
        int[] ids = new int[queries * k];
        float[] scores = new float[queries * k];

        device.topK(
                metric,
                device.upload(FloatMatrix.of(Arrays.copyOf(values, queries * 8), queries, 8)),
                corpus,
                k,
                ids,
                scores);

        for (int q = 0; q < queries; q++) {
            int[] ownIds = new int[k];
            float[] ownScores = new float[k];
            device.topK(
                    metric,
                    device.upload(FloatMatrix.of(Arrays.copyOfRange(values, q * 8, q * 8 + 8), 1, 8)),
                    corpus,
                    k,
                    ownIds,
                    ownScores);
            assertThat(Arrays.copyOfRange(ids, q * k, q * k + k)).isEqualTo(ownIds);
            assertThat(Arrays.copyOfRange(scores, q * k, q * k + k)).isEqualTo(ownScores);
        }
    }

    @Test
    void theFirstExtremeIsFoundAcrossRuns() {
        float[] values = new float[3 * GpuKernels.FOLD_RUN + 5];
        Arrays.fill(values, Float.NEGATIVE_INFINITY);
        assertThat(device.argmax(device.upload(values))).isZero();

        int first = GpuKernels.FOLD_RUN + GpuKernels.GROUP - 1;
        values[first] = -0f;
        values[first + 1] = 0f;
        values[values.length - 1] = 0f;
        assertThat(device.argmax(device.upload(values))).isEqualTo(first);

        values[values.length - 2] = Float.NaN;
        values[values.length - 3] = Float.NaN;
        assertThat(device.argmax(device.upload(values))).isEqualTo(values.length - 3);
        assertThat(device.argmin(device.upload(values))).isEqualTo(values.length - 3);
    }

    @Test
    void aLargeBufferComesBackWhole() {
        float[] values = Rig.integers(11_000_001, 1);
        assertThat(Arrays.mismatch(device.upload(values).toArray(), values)).isEqualTo(-1);
    }

    @Test
    void aTransposeIsUploadedByItsOwnRows() {
        FloatMatrix transposed =
                FloatMatrix.of(Rig.integers(70 * 33, 1), 70, 33).transpose();
        float[] rows = device.upload(transposed).toArray();
        for (int i = 0; i < rows.length; i++) {
            assertThat(rows[i]).isEqualTo(transposed.get(i / 70, i % 70));
        }
    }

    @Test
    void emptyOperandsFollowTheRules() {
        ResidentFloats c = matrix(1, 2, 7, 7);
        device.matmul(matrix(1, 0), matrix(0, 2), c);
        assertThat(c.toArray()).containsExactly(0, 0);
        assertThat(device.sum(matrix(0, 0))).isZero();
        assertThat(device.topK(Metric.DOT, matrix(0, 2), c, 1, new int[0], new float[0]))
                .isZero();
        assertThatIllegalArgumentException().isThrownBy(() -> device.max(matrix(0, 0)));
    }

    @Test
    void misuseIsRefused(@TempDir Path home) {
        ResidentFloats a = matrix(2, 2, 1, 2, 3, 4);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.matmul(a, a, a))
                .withMessageStartingWith("c overlaps a");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.add(a, matrix(1, 1, 1), a))
                .withMessage("a has 4 elements but b has 1");
        try (AdaptiveEngine other =
                AdaptiveEngine.builder().home(home).device("cpu").start()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> other.device().sum(a))
                    .withMessageContaining("another engine");
        }
        ResidentFloats b = matrix(1, 1, 1);
        a.close();
        a.close();
        assertThatIllegalStateException().isThrownBy(() -> device.sum(a)).withMessage("a is closed");
        assertThatIllegalStateException().isThrownBy(a::toArray);
        assertThatIllegalStateException()
                .isThrownBy(() -> device.axpy(1, matrix(1, 4, 1, 2, 3, 4), a))
                .withMessage("y is closed");
        engine.close();
        assertThatIllegalStateException().isThrownBy(b::toArray).withMessageStartingWith("the engine is closed");
        b.close();
    }

    @Test
    void lackOfMemoryThrowsAndLeavesTheDeviceUsable() {
        assertThatThrownBy(() -> device.allocateFloats(Integer.MAX_VALUE, Integer.MAX_VALUE))
                .isInstanceOfSatisfying(
                        DeviceException.class, e -> assertThat(e.outOfMemory()).isTrue())
                .hasMessageStartingWith("out of device memory");
        assertThat(device.sum(matrix(1, 2, 1, 2))).isEqualTo(3);
    }

    @Test
    void aDeviceErrorIsNeverSwallowed() {
        if (rig != null) {
            ResidentFloats a = matrix(1, 2, 1, 2);
            device.relu(a, a);
            rig.fail("synchronize", 0, DeviceFailure.Kind.DEVICE_ERROR);
            matrix(1, 1, 0).close();
            assertThatThrownBy(a::toArray).isInstanceOf(DeviceException.class).hasMessage("planted");
        }
        assertThat(matrix(1, 1, 5).toArray()).containsExactly(5);
    }

    @Test
    void cyclesReuseTheirMemory() {
        long allocations = 0;
        for (int cycle = 0; cycle < 10_000; cycle++) {
            try (ResidentFloats a = matrix(1, 2, cycle, 1)) {
                assertThat(device.sum(a)).isEqualTo(cycle + 1);
            }
            allocations = cycle == 0 ? engine.snapshot().device().poolMisses() : allocations;
        }
        assertThat(engine.snapshot().device().poolMisses()).isEqualTo(allocations);
        assertThat(engine.snapshot().device().poolHits()).isGreaterThanOrEqualTo(9_999);
    }

    @Test
    void aBatchKeepsToItsBudgetAndReportsItsStages() {
        float[] b = Rig.integers(32 * 32, 0);
        float[] all = new float[10 * b.length];
        MatmulBatch batch = device.batch().maxInFlight(8).memoryBudget(30_000);
        for (int i = 0; i < 10; i++) {
            batch.add(
                    FloatMatrix.of(Rig.integers(b.length, i), 32, 32),
                    FloatMatrix.of(b, 32, 32),
                    FloatMatrix.of(Floats.of(all, i * b.length, b.length), 32, 32));
        }
        BatchOutcome outcome = batch.run();
        Runnable check = () -> {
            for (int i = 0; i < 10; i++) {
                assertThat(Arrays.copyOfRange(all, i * b.length, (i + 1) * b.length))
                        .isEqualTo(Rig.product(Rig.integers(b.length, i), b, 32, 32, 32));
            }
        };
        check.run();
        assertThat(outcome.peakBytesPerProduct()).isEqualTo(3 * 4096);
        assertThat(outcome.configuredInFlight()).isEqualTo(8);
        assertThat(outcome.effectiveInFlight()).isBetween(1, 2);
        assertThat(outcome.mostInFlight()).isBetween(1, outcome.effectiveInFlight());
        assertThat(outcome.effectiveBudget()).isEqualTo(30_000);
        assertThat(outcome.statistics(BatchOutcome.Stage.KERNEL).count()).isEqualTo(10);
        assertThat(outcome.statistics(BatchOutcome.Stage.KERNEL).deviceNanos() > 0)
                .isEqualTo(rig != null);
        assertThat(outcome.statistics(BatchOutcome.Stage.UPLOAD).bytes()).isEqualTo(rig == null ? 0 : 20 * 4096);
        assertThat(outcome.statistics(BatchOutcome.Stage.DOWNLOAD).count()).isEqualTo(rig == null ? 0 : 10);

        if (rig != null) {
            Arrays.fill(all, -1);
            rig.fail("launch", 5, DeviceFailure.Kind.DEVICE_ERROR);
            assertThat(batch.run().fallbacks()).isEqualTo(6);
            check.run();
        }
        assertThatIllegalArgumentException()
                .isThrownBy(batch.memoryBudget(5000)::run)
                .withMessage("product 0 needs 12288 bytes but the memory budget is 5000");
    }

    @Test
    void productsOfABatchMustBeIndependent() {
        FloatMatrix a = FloatMatrix.of(new float[] {2}, 1, 1);
        FloatMatrix c = FloatMatrix.of(new float[1], 1, 1);
        MatmulBatch batch = device.batch().add(a, a, c).add(c, a, FloatMatrix.of(new float[1], 1, 1));
        assertThatIllegalArgumentException()
                .isThrownBy(batch::run)
                .withMessageStartingWith("c of product 0 overlaps a of product 1");
        assertThat(c.get(0, 0)).isZero();

        float[] shared = {1};
        FloatMatrix hidden =
                FloatMatrix.of(Floats.of(MemorySegment.ofArray(shared).asReadOnly()), 1, 1);
        assertThatIllegalArgumentException()
                .isThrownBy(
                        device.batch().add(a, a, FloatMatrix.of(shared, 1, 1)).add(hidden, a, c)::run)
                .withMessageStartingWith("c of product 0 overlaps a of product 1");
        assertThat(device.batch().run().products()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"F16", "BF16"})
    void halvesMultiplyAndScoreWithFullSums(Encoding encoding) {
        int m = 5;
        int k = 70;
        int n = 300;
        FloatMatrix a = FloatMatrix.of(Rig.integers(m * k, 1), m, k);
        FloatMatrix rows = FloatMatrix.of(Rig.integers(n * k, 2), n, k);
        ResidentHalves left = device.upload(EncodedMatrix.encode(a, encoding));
        ResidentHalves right = device.allocateHalves(k, n, encoding);
        device.copy(device.upload(rows.transpose()), right);
        float[] bias = Rig.integers(n, 3);
        float[] expected = new float[m * n];
        ResidentFloats c = device.allocateFloats(m, n);
        engine.matmul(a, rows.transpose(), FloatMatrix.of(expected, m, n));
        device.matmul(left, right, c);
        assertThat(c.toArray()).containsExactly(expected, within(0f));
        engine.matmulBias(a, rows.transpose(), Floats.of(bias), Activation.RELU, FloatMatrix.of(expected, m, n));
        device.matmulBias(left, right, device.upload(bias), Activation.RELU, c);
        assertThat(c.toArray()).containsExactly(expected, within(0f));
        ResidentHalves corpus = device.upload(EncodedMatrix.encode(rows, encoding));
        for (Metric metric : Metric.values()) {
            engine.score(metric, a, FloatCorpus.of(rows), FloatMatrix.of(expected, m, n));
            device.score(metric, left, corpus, c);
            assertThat(c.toArray()).containsExactly(expected, within(1e-5f));
            int[] ids = new int[3 * m];
            int[] expectedIds = new int[3 * m];
            engine.topK(metric, a, FloatCorpus.of(rows), 3, expectedIds, new float[3 * m]);
            assertThat(device.topK(metric, left, corpus, 3, ids, new float[3 * m]))
                    .isEqualTo(3);
            assertThat(ids).isEqualTo(expectedIds);
        }
        ResidentFloats widened = device.allocateFloats(m, k);
        device.copy(left, widened);
        assertThat(widened.toArray()).isEqualTo(Rig.integers(m * k, 1));
    }

    @Test
    void halvesOfTheWrongKindAreRefused() {
        assertThatThrownBy(() -> device.allocateHalves(1, 1, Encoding.INT8))
                .hasMessageContaining("F16 or BF16, not INT8");
        assertThatThrownBy(() -> device.matmul(
                        device.allocateHalves(1, 1, Encoding.F16),
                        device.allocateHalves(1, 1, Encoding.BF16),
                        device.allocateFloats(1, 1)))
                .hasMessageContaining("a is F16 but b is BF16");
    }
}
