package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.api.Activation;
import dev.himada.api.Storage;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlasTest {
    @TempDir
    Path home;

    private static BackendStatus status(AdaptiveEngine engine) {
        return engine.backends().stream()
                .filter(one -> one.name().equals("blas"))
                .findAny()
                .orElseThrow();
    }

    @Test
    void aLibraryThatCannotLoadIsReportedAndTheRestCarryOn() {
        try (AdaptiveEngine engine = Engines.quiet(home)
                .blas(home.resolve("libnothing.so").toString())
                .start()) {
            assertThat(status(engine).available()).isFalse();
            assertThat(status(engine).detail()).contains("libnothing.so");
            assertThat(engine.variants("matmul.f32")).isNotEmpty().noneMatch(name -> name.startsWith("blas"));
        }
    }

    @Test
    void multipliesAcrossItsBlocksAndGoesOnAfterClose() {
        int m = 1030, k = 1027, n = 17;
        float[] a = Engines.integers(m * k, 1);
        float[] b = Engines.integers(k * n, 2);
        float[] expected = new float[m * n];
        float[] c = new float[m * n];
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        AdaptiveEngine engine =
                Engines.quiet(home).backends("blas").pin("matmul.f32", "blas").start();
        try (engine) {
            boolean found = engine.variants("matmul.f32").stream().anyMatch(name -> name.startsWith("blas"));
            // CI installs OpenBLAS and sets this variable, so there a missing BLAS is a failure.
            assumeTrue(found || System.getenv("CI_REQUIRE_BLAS") != null, "needs a system BLAS");
            assertThat(found)
                    .as("a BLAS variant, with the back end's status %s", status(engine))
                    .isTrue();
            engine.matmulBias(a, b, new float[n], Activation.RELU, expected, m, k, n);
            engine.tune("matmul.f32", Storage.HEAP, m, k, n);
            assertThat(engine.selectedName("matmul.f32", Storage.HEAP, m, k, n)).startsWith("blas");
        }
        engine.matmulBias(a, b, new float[n], Activation.NONE, c, m, k, n);
        engine.relu(c, c);
        assertThat(c).isEqualTo(expected);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(
                        thread -> !before.contains(thread) && thread.getName().startsWith("himada"));
    }
}
