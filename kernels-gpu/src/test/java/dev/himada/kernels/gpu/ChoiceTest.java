package dev.himada.kernels.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.device.DeviceFailure;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChoiceTest {
    @TempDir
    Path home;

    private EngineBuilder builder() {
        return AdaptiveEngine.builder().home(home).startupBudget(Duration.ZERO);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hip", "webgpu"})
    void otherInterfacesPointToOpenCl(String name) {
        assertThatIllegalArgumentException()
                .isThrownBy(builder().device(name)::start)
                .withMessageEndingWith("through opencl");
        assertThatIllegalArgumentException()
                .isThrownBy(builder().backends(name)::start)
                .withMessageEndingWith("through opencl");
    }

    @Test
    void aMissingDeviceGivesItsReason() {
        assertThatIllegalArgumentException()
                .isThrownBy(builder().device("cuda:99")::start)
                .withMessageMatching("himada.device asks for cuda, but .*(driver|nvcc|cuInit).*");
        assertThatIllegalArgumentException()
                .isThrownBy(builder().device("opencl").deterministic(true)::start)
                .withMessageContaining("deterministic mode runs on the CPU");
    }

    @Test
    void aMissingIndexSaysHowManyThereAre() {
        new Rig();
        assertThatIllegalArgumentException()
                .isThrownBy(builder().device("opencl:99")::start)
                .withMessageContaining("there is no opencl device 99");
    }

    @Test
    void aCpuDeviceIsUsedOnlyOnRequest() throws UnavailableException {
        assumeTrue(
                new Rig().list().stream().allMatch(device -> device.limitation().contains("it is a CPU")));
        try (AdaptiveEngine free = builder().backends("opencl").start();
                AdaptiveEngine asked = builder().device("opencl").start()) {
            assertThat(free.device().name()).isEqualTo("cpu");
            assertThat(asked.device().name()).isEqualTo("opencl:0");
        }
    }

    @Test
    void aDeviceThatFailsItsProbeIsNotAvailable() {
        Rig rig = new Rig();
        rig.fail("launch", 0, DeviceFailure.Kind.DEVICE_ERROR);
        try (AdaptiveEngine engine = rig.builder(home).start()) {
            assertThat(engine.backends())
                    .anyMatch(status ->
                            !status.available() && status.detail().equals("the device failed its probe: planted"));
            assertThat(engine.device().name()).isEqualTo("cpu");
        }
        assertThat(rig.liveBuffers).hasValue(0);
    }
}
