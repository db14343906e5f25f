package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.api.Storage;
import dev.himada.internal.Traits;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.reduce.Reduction;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a bucket runs before anything has been measured. */
class FirstCallTest {
    private static final Reduction<Object> DOT = TestBackend.scalar(FamiliesF32.DOT);
    private static final Traits WIDE = new Traits(Traits.Code.NATIVE, 512, 1, false);

    @TempDir
    Path home;

    private static TestBackend primary(Reduction<Object> kernel) {
        return new TestBackend().asPrimary().add(FamiliesF32.DOT, "opencl-wide", WIDE, kernel);
    }

    /** Keeps the engine's own thread in a listener until the result is completed. */
    private static CompletableFuture<Void> stall(AdaptiveEngine engine) {
        CompletableFuture<Void> stalled = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        engine.addListener(event -> {
            stalled.complete(null);
            release.join();
        });
        Thread.ofPlatform().start(() -> engine.tune("sum.f32", Storage.HEAP, 8));
        stalled.join();
        return release;
    }

    @Test
    void aLongFirstCallLoadsTheBackEndAndRunsThePredictedVariant() {
        float[] a = Engines.integers(6_000_000, 1);
        AtomicBoolean ran = new AtomicBoolean();
        TestBackend backend = primary((x, i, y, j, n) -> {
            ran.compareAndSet(false, x == a);
            return DOT.reduce(x, i, y, j, n);
        });
        try (AdaptiveEngine engine = backend.builder(home).frozen(true).start()) {
            engine.dot(a, a);

            assertThat(ran).isTrue();
            assertThat(engine.explain("dot.f32", Storage.HEAP, a.length).reason())
                    .contains("predict");
        }
    }

    @Test
    void shortCallsLoadNothingAtFirstAndLaterLoadTheBackEndThemselves() {
        float[] a = Engines.integers(768, 1);
        try (AdaptiveEngine engine = primary(DOT).builder(home).frozen(true).start()) {
            engine.pause();
            engine.dot(a, a);
            assertThat(engine.snapshot().backends())
                    .noneMatch(status -> status.name().equals("opencl"));
            assertThat(engine.explain("dot.f32", Storage.HEAP, 768).reason()).contains("fallback");

            Engines.repeatUntil(
                    () -> engine.selectedName("dot.f32", 768).equals("opencl-wide"),
                    () -> IntStream.range(0, 1000).forEach(call -> engine.dot(a, a)));
        }
    }

    @Test
    void aNewBucketGetsItsVariantWhileTheTuningThreadIsStuck() {
        float[] a = Engines.integers(5000, 3);
        try (AdaptiveEngine engine = primary(DOT).builder(home).start()) {
            CompletableFuture<Void> release = stall(engine);
            try {
                assertThat(engine.dot(a, a)).isEqualTo(Engines.dot(a, a));
                assertThat(engine.selectedName("dot.f32", a.length)).isEqualTo("opencl-wide");
            } finally {
                release.complete(null);
            }
        }
    }

    @Test
    void aKernelThatMissesItsKnownAnswerNeverGetsACall() {
        List<AdaptationEvent> events = new CopyOnWriteArrayList<>();
        float[] a = Engines.integers(777, 1);
        TestBackend backend = primary((x, i, y, j, n) -> DOT.reduce(x, i, y, j, n & -8));
        try (AdaptiveEngine engine = backend.builder(home).listener(events::add).start()) {
            engine.backends();

            assertThat(engine.dot(a, a)).isEqualTo(Engines.dot(a, a));
            Engines.await(() -> !events.isEmpty());
            assertThat(events.getFirst().reason())
                    .startsWith("quarantine(opencl-wide")
                    .contains("known answers");
        }
    }

    @Test
    void aBucketStartsOnItsSavedWinnerWhichNeedsNoSecondCheck() {
        AtomicInteger checks = new AtomicInteger();
        float[] a = Engines.integers(768, 1);
        TestBackend backend = primary((x, i, y, j, n) -> {
                    TestBackend.spin(50_000);
                    return DOT.reduce(x, i, y, j, n);
                })
                .add(
                        FamiliesF32.DOT,
                        "opencl-narrow",
                        new Traits(Traits.Code.NATIVE, 128, 1, false),
                        (x, i, y, j, n) -> {
                            checks.addAndGet(x == a ? 0 : 1);
                            return DOT.reduce(x, i, y, j, n);
                        });
        try (AdaptiveEngine engine =
                backend.builder(home).pin("dot.f32", "opencl").start()) {
            engine.tune("dot.f32", Storage.HEAP, 768);
        }
        checks.set(0);
        try (AdaptiveEngine engine =
                backend.builder(home).frozen(true).pin("dot.f32", "opencl").start()) {
            engine.tune();
            engine.dot(a, a);

            assertThat(engine.selectedName("dot.f32", 768)).isEqualTo("opencl-narrow");
            assertThat(checks).hasValue(0);
        }
    }

    @Test
    void thePredictionTakesTheWidestNativeKernelsAndThreadsOnlyForLongCalls() {
        try (AdaptiveEngine engine =
                Engines.quiet(home).backends("native").frozen(true).start()) {
            String widest = engine.variants("dot.f32").stream()
                    .filter(name -> name.matches("native-[a-z0-9]+"))
                    .reduce((narrower, wider) -> wider)
                    .orElseThrow();
            assumeTrue(Runtime.getRuntime().availableProcessors() > 1);

            assertThat(engine.selectedName("dot.f32", 8)).isEqualTo("scalar-inline");
            assertThat(engine.selectedName("dot.f32", 768)).isEqualTo(widest);
            assertThat(engine.selectedName("matmul.f32", 16)).isEqualTo(widest + "-direct");
            assertThat(engine.selectedName("matmul.f32", 512)).isEqualTo(widest + "-mt");
            assertThat(engine.selectedName("matmul.f32", Storage.HEAP, 1, 4096, 4096))
                    .isEqualTo(widest + "-direct-mt");
            assertThat(engine.selectedName("score-dot.f32", Storage.HEAP, 1, 384, 20_000))
                    .isEqualTo(widest + "-mt");
        }
    }

    @Test
    void aFrozenEngineHonoursAPinThatItsProfileHasNoTimingFor() {
        try (AdaptiveEngine engine = new TestBackend().builder(home).start()) {
            engine.tune("dot.f32", Storage.HEAP, 768);
        }
        TestBackend backend = new TestBackend().add(FamiliesF32.DOT, "opencl-new", DOT);
        try (AdaptiveEngine engine =
                backend.builder(home).frozen(true).pin("dot.f32", "opencl-new").start()) {
            engine.dot(new float[768], new float[768]);

            Engines.await(() -> engine.selectedName("dot.f32", 768).equals("opencl-new"));
            assertThat(engine.explain("dot.f32", Storage.HEAP, 768).reason()).contains("pinned");
        }
    }

    @Test
    void aPinThatMatchesNothingIsWarnedOfOnce() {
        List<String> warnings = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("dev.himada");
        logger.setFilter(record -> !warnings.add(record.getMessage()));
        try (AdaptiveEngine engine =
                Engines.quiet(home).frozen(true).pin("dot.f32", "native-z80").start()) {
            engine.tune("dot.f32", Storage.HEAP, 768);
            engine.tune("dot.f32", Storage.HEAP, 8);
        } finally {
            logger.setFilter(null);
        }
        assertThat(warnings).filteredOn(text -> text.contains("native-z80")).hasSize(1);
    }
}
