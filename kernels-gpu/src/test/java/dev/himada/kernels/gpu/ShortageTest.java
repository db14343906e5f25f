package dev.himada.kernels.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.AdaptationEvent;
import dev.himada.AdaptiveEngine;
import dev.himada.api.Device;
import dev.himada.api.DeviceException;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.api.Storage;
import dev.himada.internal.device.DeviceFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A device that is short of memory. */
class ShortageTest {
    private static final int LARGE = 1 << 23;

    private final Rig rig = new Rig();

    @TempDir
    Path home;

    @Test
    void aFullDeviceLosesTheBucketAndWinsItBack() throws IOException {
        float[] values = new float[LARGE];
        values[LARGE - 1] = 7;
        try (AdaptiveEngine engine = rig.favouring(home, LARGE)
                .deviceMemory(40 << 20)
                .interval(Duration.ofMillis(2))
                .start()) {
            engine.tune("sum.f32", Storage.HEAP, LARGE);
            try (ResidentFloats unused = engine.device().allocateFloats(1, LARGE)) {
                assertThat(engine.sum(values)).isEqualTo(7);
            }
            Rig.await(() -> rig.events.size() == 2);
            assertThat(rig.events)
                    .extracting(AdaptationEvent::kernelAfter)
                    .satisfiesExactly(
                            cpu -> assertThat(cpu).isNotEqualTo("opencl"),
                            gpu -> assertThat(gpu).isEqualTo("opencl"));
            assertThat(engine.sum(values)).isEqualTo(7);
            assertThat(engine.snapshot().device().fallbacks()).isEqualTo(Map.of("out-of-memory", 1L));
        }
        assertThat(Files.readString(home.resolve("adapt.json"))).contains("online(out of device memory");
    }

    @Test
    void aPinOutlastsIt() {
        float[] values = Rig.integers(1 << 18, 1);
        try (AdaptiveEngine engine =
                rig.builder(home).pin("sum.f32", "opencl").deviceMemory(4 << 20).start()) {
            float sum = engine.sum(values);
            engine.tune();
            try (ResidentFloats unused = engine.device().allocateFloats(1, 900_000)) {
                assertThat(engine.sum(values)).isEqualTo(sum);
            }
            engine.tune();
            assertThat(engine.snapshot().device().fallbacks()).containsKey("out-of-memory");
            assertThat(engine.selectedName("sum.f32", values.length)).isEqualTo("opencl");
            assertThat(rig.events).allMatch(event -> event.kernelAfter().equals("opencl"));
        }
    }

    @Test
    void aRaceThatDoesNotFitQuarantinesNothing() {
        try (AdaptiveEngine engine =
                rig.builder(home).backends("opencl").deviceMemory(4 << 20).start()) {
            engine.tune("sum.f32", Storage.HEAP, LARGE);
            assertThat(engine.selectedName("sum.f32", LARGE)).isNotEqualTo("opencl");
            assertThat(engine.device().sum(engine.device().upload(new float[] {1, 2})))
                    .isEqualTo(3);
        }
    }

    @Test
    void aFirstUseThatCannotBeVerifiedMayBeTriedAgain() {
        try (AdaptiveEngine engine = rig.builder(home).deviceMemory(4 << 20).start()) {
            Device device = engine.device();
            ResidentFloats small = device.upload(new float[] {-1, 2});
            rig.fail("launch", 0, DeviceFailure.Kind.OUT_OF_MEMORY);
            assertThatThrownBy(() -> device.relu(small, small))
                    .isInstanceOfSatisfying(
                            DeviceException.class,
                            e -> assertThat(e.outOfMemory()).isTrue());
            device.relu(small, small);
            assertThat(small.toArray()).containsExactly(0, 2);
        }
    }

    @Test
    void topKTakesNoMoreScratchThanIsFree() {
        int rows = 100_000;
        float[] corpus = new float[rows];
        corpus[rows - 3] = 1;
        float[] queries = new float[20];
        Arrays.fill(queries, 1);
        try (AdaptiveEngine engine = rig.builder(home).deviceMemory(4 << 20).start()) {
            Device device = engine.device();
            int[] ids = new int[queries.length];
            device.topK(
                    Metric.DOT,
                    device.upload(FloatMatrix.of(queries, queries.length, 1)),
                    device.upload(FloatMatrix.of(corpus, rows, 1)),
                    1,
                    ids,
                    new float[ids.length]);
            assertThat(ids).containsOnly(rows - 3);
        }
    }

    @Test
    void workBeforeAFailedOperationIsStillCounted() {
        try (AdaptiveEngine engine = rig.builder(home).start()) {
            Device device = engine.device();
            device.sum(device.upload(new float[1]));
            long before = engine.snapshot().device().bytesUploaded();
            ResidentFloats buffer = device.upload(new float[1000]);
            rig.fail("launch", 0, DeviceFailure.Kind.OUT_OF_MEMORY);
            assertThatThrownBy(() -> device.sum(buffer)).isInstanceOf(DeviceException.class);
            assertThat(engine.snapshot().device().bytesUploaded() - before).isEqualTo(4000);
        }
    }
}
