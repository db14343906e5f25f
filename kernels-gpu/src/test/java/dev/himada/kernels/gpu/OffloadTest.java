package dev.himada.kernels.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptationEvent;
import dev.himada.AdaptiveEngine;
import dev.himada.Formula;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.api.Storage;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.kernels.gpu.stream.GpuContext;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OffloadTest {
    /** Three pieces and a bit. */
    private static final int LONG = (int) (3 * GpuContext.PIECE_BYTES / Float.BYTES) + 77;

    private final Rig rig = new Rig();

    @TempDir
    Path home;

    @Test
    void theDeviceStartsOnlyForACallThatMightPay() {
        try (AdaptiveEngine engine = rig.builder(home).frozen(true).start()) {
            engine.tune("matmul.f32", Storage.HEAP, 128);
            engine.tune("dot.f32", Storage.HEAP, 100_000);
            assertThat(rig.opened).hasValue(0);

            engine.tune("matmul.f32", Storage.HEAP, 512);
            assertThat(rig.opened).hasValue(1);
        }
    }

    @Test
    void theTunerTimesTheDeviceAndTheProfileAloneDoesNotStartIt() {
        try (AdaptiveEngine engine = rig.builder(home).start()) {
            engine.tune("sum.f32", Storage.HEAP, 1 << 23);
            assertThat(engine.explain("sum.f32", Storage.HEAP, 1 << 23).candidates())
                    .anyMatch(one -> one.name().equals("opencl") && one.nanos().isPresent());
        }
        rig.builder(home)
                .startupBudget(Duration.ofMillis(300))
                .awaitStartup(true)
                .start()
                .close();
        assertThat(rig.opened).hasValue(1);
    }

    @Test
    void aPinChoosesWhetherTheDeviceScreens() {
        String family = "score-dot.f32";
        FloatMatrix queries = FloatMatrix.of(Rig.integers(8 * 16, 1), 8, 16);
        FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(Rig.integers(500 * 16, 2), 500, 16));
        List<int[]> found = new ArrayList<>();
        List<Long> launches = new ArrayList<>();
        for (String variant : List.of("opencl", "opencl-unscreened")) {
            try (AdaptiveEngine engine =
                    rig.builder(home).pin(family, variant).frozen(true).start()) {
                engine.tune(family, Storage.HEAP, 8, 16, 500);
                assertThat(engine.selectedName(family, Storage.HEAP, 8, 16, 500))
                        .isEqualTo(variant);
                long before = engine.snapshot().device().launches().get(family);
                found.add(new int[8 * 5]);
                engine.topK(Metric.DOT, queries, corpus, 5, found.getLast(), new float[8 * 5]);
                launches.add(engine.snapshot().device().launches().get(family) - before);
            }
        }
        assertThat(found.getFirst()).isEqualTo(found.getLast());
        // A screen takes the norms of both sides, a product and three passes. Without one, rows are scored and then
        // picked.
        assertThat(launches).containsExactly(6L, 2L);
    }

    @Test
    void piecesJoinUp() {
        float[] values = Rig.integers(LONG, 1);
        values[LONG - 100] = 9;
        values[LONG - 5] = 9;
        try (AdaptiveEngine engine = rig.pinned(home, "argmax.f32", LONG)) {
            long before = engine.snapshot().device().bytesUploaded();
            assertThat(engine.argmax(values)).isEqualTo(LONG - 100);
            assertThat(engine.snapshot().device().bytesUploaded() - before).isEqualTo(4L * LONG);
            assertThat(engine.snapshot().device().launchNanos().get("argmax.f32"))
                    .isPositive();
            assertThat(engine.snapshot().device().moduleHits()).isPositive();
            assertThat(engine.snapshot().device().fallbacks()).isEmpty();
        }
        assertThat(rig.liveBuffers).hasValue(0);
        assertThat(rig.liveEvents).hasValue(0);
    }

    @Test
    void aTraceHasTheUsersLaunchesAndNotThoseOfVerification() throws IOException {
        Path file = home.resolve("gpu.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            try (AdaptiveEngine engine = rig.pinned(home, "min.f32", 1 << 20)) {
                try (var unused = engine.span("offload")) {
                    engine.min(new float[1 << 20]);
                }
                try (ResidentFloats buffer = engine.device().allocateFloats(1, 100)) {
                    try (var queue = engine.span("queue")) {
                        engine.device().relu(buffer, buffer);
                    }
                    engine.device().synchronize();
                }
            }
            recording.dump(file);
        }
        assertThat(RecordingFile.readAllEvents(file))
                .filteredOn(event -> event.getEventType().getName().equals("dev.himada.Launch"))
                .map(event -> event.getString("family") + " " + event.getString("operation") + " "
                        + event.getBoolean("inCall"))
                .containsExactly("min.f32 offload true", "resident null false", "relu.f32 queue false");
    }

    @ParameterizedTest
    @CsvSource({"launch, 0", "launch, 3", "download, 2", "synchronize, 1", "synchronize, 3", "upload, 9"})
    void anErrorAnywhereInAnAccumulationLeavesTheRightResult(String step, int after) {
        float[] x = Rig.integers(LONG, 1);
        float[] y = Rig.integers(LONG, 2);
        float[] expected = y.clone();
        for (int i = 0; i < LONG; i++) {
            expected[i] += 2 * x[i];
        }
        try (AdaptiveEngine engine = rig.pinned(home, "axpy.f32", LONG)) {
            rig.fail(step, after, DeviceFailure.Kind.DEVICE_ERROR);
            engine.axpy(2, x, y);

            assertThat(Arrays.mismatch(y, expected)).isEqualTo(-1);
            assertThat(engine.snapshot().device().fallbacks()).isEqualTo(Map.of("device-error", 1L));
            Rig.await(() ->
                    rig.events.stream().anyMatch(event -> event.reason().matches("quarantine\\(opencl.*planted\\)")));
            assertThat(engine.selectedName("axpy.f32", LONG)).isNotEqualTo("opencl");
        }
        assertThat(rig.liveBuffers).hasValue(0);
    }

    @Test
    void aProductThatFailsHalfWayAccumulatesOnce() {
        int m = 2100;
        int k = 2;
        int n = 4096;
        float[] aT = Rig.integers(k * m, 1);
        float[] a = new float[m * k];
        for (int i = 0; i < a.length; i++) {
            a[i] = aT[i % k * m + i / k];
        }
        float[] b = Rig.integers(k * n, 2);
        float[] c = Rig.integers(m * n, 3);
        float[] expected = Rig.product(a, b, m, k, n);
        for (int i = 0; i < c.length; i++) {
            expected[i] += 3 * c[i];
        }
        try (AdaptiveEngine engine = rig.pinned(home, "matmul.f32", m, k, n)) {
            rig.fail("launch", 2, DeviceFailure.Kind.OUT_OF_MEMORY);
            engine.matmul(1, FloatMatrix.of(aT, k, m).transpose(), FloatMatrix.of(b, k, n), 3, FloatMatrix.of(c, m, n));

            assertThat(Arrays.mismatch(c, expected)).isEqualTo(-1);
            assertThat(engine.snapshot().device().fallbacks()).isEqualTo(Map.of("out-of-memory", 1L));
        }
    }

    @Test
    void callsGoOnAfterClose() {
        AdaptiveEngine engine = rig.pinned(home, "dot.f32", 3);
        engine.close();
        assertThat(engine.dot(new float[] {1, 2, 3}, new float[] {4, 5, 6})).isEqualTo(32);
    }

    @Test
    void workLeavesAHotDeviceAndComesBack() throws IOException {
        try (AdaptiveEngine engine =
                rig.favouring(home, 1 << 23).interval(Duration.ofMillis(10)).start()) {
            engine.tune("sum.f32", Storage.HEAP, 1 << 23);
            assertThat(engine.selectedName("sum.f32", 1 << 23)).isEqualTo("opencl");
            rig.celsius = 88;
            Rig.await(() -> !engine.selectedName("sum.f32", 1 << 23).equals("opencl"));
            rig.celsius = 40;
            Rig.await(() -> engine.selectedName("sum.f32", 1 << 23).equals("opencl"));
        }
        assertThat(rig.events)
                .extracting(AdaptationEvent::reason)
                .contains(
                        "thermal(pressure 93, opencl:0 88.0 C of 90.0 C)",
                        "cooled(pressure 0, opencl:0 40.0 C of 90.0 C)");
    }

    @Test
    void aFormulaOnViewsRunsOnTheDeviceAndAfterAFailureOnlyOnceOnTheCpu(@TempDir Path home) {
        Rig rig = new Rig();
        try (AdaptiveEngine engine = rig.builder(home)
                .pin("formula-offloaded.f32", "opencl")
                .frozen(true)
                .start()) {
            float[] x = {1, 2, 3, 4, 5, 6};
            Formula.Binding binding = engine.formula("offloaded", "x = x + sum(row) * row")
                    .bind()
                    .set("x", FloatMatrix.of(x, 2, 3).transpose())
                    .set("row", new float[] {1, 2});
            binding.run();
            engine.tune("formula-offloaded.f32", Storage.HEAP, 6);
            long before = engine.snapshot().device().bytesDownloaded();
            binding.run();
            assertThat(engine.snapshot().device().bytesDownloaded()).isGreaterThan(before);
            rig.fail("download", 1, DeviceFailure.Kind.DEVICE_ERROR);
            binding.run();
            assertThat(x).containsExactly(10, 11, 12, 22, 23, 24);
            assertThat(engine.snapshot().device().fallbacks()).isNotEmpty();
        }
    }
}
