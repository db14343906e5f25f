package dev.himada.kernels.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.AdaptiveEngine;
import dev.himada.engine.Internals;
import dev.himada.internal.Family;
import dev.himada.internal.check.Depth;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.internal.device.DeviceObserver;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.offload.SupportedFamilies;
import dev.himada.ops.Families;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.device.Accelerator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConformanceTest {
    /** Storage kinds differ only in the copy to pinned memory, which all families share. */
    private static List<String> passes(Rig rig, Path home, List<Family<?>> families, Depth depth) {
        try (AdaptiveEngine engine = rig.builder(home).start()) {
            Accelerator gpu = Internals.of(engine).accelerator().orElseThrow();
            List<SelfTest.Result> results = new ArrayList<>();
            new SelfTest(List.of(gpu), Workers.NONE, subject -> subject.endsWith(" MIXED"))
                    .run(families, depth, results::add);

            assertThat(results)
                    .filteredOn(result -> result.verdict().failure() != null)
                    .extracting(result -> result.verdict().failure().getMessage())
                    .isEmpty();
            return results.stream().map(result -> result.family().name()).toList();
        }
    }

    /** Compiling kernels is slow, so the others are left to the {@code himada selftest} that CI runs here. */
    @Test
    void aKernelOfEachKindKeepsTheRules(@TempDir Path home) {
        List<String> names = List.of(
                "matmul.f32",
                "matmul-bias-gelu.f32",
                "gemv.f32",
                "dot.f32",
                "min.f32",
                "argmax.f32",
                "softmax.f32",
                "layer-norm.f32",
                "attention.f32",
                "clamp.f32",
                "tanh.f32",
                "score-cosine-i8.f32");
        List<Family<?>> families =
                names.stream().<Family<?>>map(Families::named).toList();
        assertThat(passes(new Rig(), home, families, Depth.QUICK)).containsAll(names);
    }

    @Test
    void aVendorsBlasThatScalesAFactorFirstMakesNoNaN(@TempDir Path home) {
        Rig rig = new Rig();
        rig.vendorProducts = new AtomicInteger();
        assertThat(passes(rig, home, List.of(FamiliesF32.MATMUL), Depth.FULL)).hasSize(1);
        assertThat(rig.vendorProducts).hasPositiveValue();
    }

    @Test
    void theJvmKeepsItsSignals(@TempDir Path home) {
        try (AdaptiveEngine engine = new Rig().builder(home).device("opencl").start()) {
            int zero = engine.device().name().length() / 100;
            assertThatThrownBy(() -> Math.abs(1 / zero)).isInstanceOf(ArithmeticException.class);
        }
    }

    @Test
    void aDeviceRunsOnlyWhatItCanRoundRightly() {
        Driver.Hardware modest = new Driver.Hardware(
                "opencl", 0, "", "", 1, Set.of(Element.F32), false, false, new DeviceObserver.Capacity(1, 0, 0, 0, 0));
        assertThat(Stream.of("add.f32", "exp.f32", "add.f64", "divide.f32", "tanh.f32", "formula.f32"))
                .filteredOn(name -> SupportedFamilies.covers(modest, Families.named(name)))
                .containsExactly("add.f32", "exp.f32");
        assertThat(SupportedFamilies.gaps(modest)).hasSize(2).first().asString().startsWith("f64 is unsupported");
    }
}
