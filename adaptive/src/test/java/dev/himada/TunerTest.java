package dev.himada;

import static dev.himada.Engines.candidate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import dev.himada.internal.Traits;
import dev.himada.ops.Families;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.reduce.Reduction;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TunerTest {
    private static final Reduction<Object> DOT = TestBackend.scalar(FamiliesF32.DOT);
    private static final Matmul<Object> MATMUL = TestBackend.scalar(FamiliesF32.MATMUL);

    @TempDir
    Path home;

    private Explanation tuned(TestBackend backend, String family, long size) {
        try (AdaptiveEngine engine = backend.builder(home).start()) {
            engine.tune(family, Storage.HEAP, size);
            return engine.explain(family, Storage.HEAP, size);
        }
    }

    private static void assertQuarantined(Explanation explanation, String name) {
        assertThat(candidate(explanation, name).exclusion()).get().asString().startsWith("quarantined");
        assertThat(explanation.selected()).startsWith("scalar");
    }

    @Test
    void quarantinesADroppedTail() {
        var backend =
                new TestBackend().add(FamiliesF32.DOT, "opencl-x", (a, i, b, j, n) -> DOT.reduce(a, i, b, j, n & -8));
        assertQuarantined(tuned(backend, "dot.f32", 1024), "opencl-x");
    }

    @Test
    void quarantinesADroppedDepthStep() {
        Matmul<Object> wrong = g -> {
            var block = g.block(0, 0, 0, g.m, g.k, g.n);
            block.k -= g.k > 8 ? 1 : 0;
            MATMUL.multiply(block);
        };
        assertQuarantined(
                tuned(new TestBackend().add(FamiliesF32.MATMUL, "opencl-x", wrong), "matmul.f32", 64), "opencl-x");
    }

    @Test
    void quarantinesInputsRoundedToTenBits() {
        Matmul<Object> product = g -> MATMUL.multiply(g.block(0, 0, 0, g.m, g.k, g.n)
                .a(coarse(g.a), g.aOffset, g.aRow, g.aCol)
                .b(coarse(g.b), g.bOffset, g.bRow, g.bCol));
        var backend = new TestBackend()
                .add(FamiliesF32.MATMUL, "opencl-x", product)
                .add(FamiliesF32.DOT, "opencl-x", (a, i, b, j, n) -> DOT.reduce(coarse(a), i, coarse(b), j, n));
        assertQuarantined(tuned(backend, "matmul.f32", 64), "opencl-x");
        assertQuarantined(tuned(backend, "dot.f32", 64), "opencl-x");
    }

    private static float[] coarse(Object array) {
        float[] values = ((float[]) array).clone();
        for (int i = 0; i < values.length; i++) {
            if (Math.abs(values[i]) >= Float.MIN_NORMAL && Math.abs(values[i]) < 1e38) {
                values[i] = Float.intBitsToFloat(Float.floatToIntBits(values[i]) + (1 << 12) & -(1 << 13));
            }
        }
        return values;
    }

    @Test
    void quarantinesAVariantThatThrows() {
        var backend = new TestBackend().add(FamiliesF32.DOT, "opencl-x", (a, i, b, j, n) -> {
            throw new UnsatisfiedLinkError("no such symbol");
        });
        Explanation explanation = tuned(backend, "dot.f32", 100);
        assertQuarantined(explanation, "opencl-x");
        assertThat(candidate(explanation, "opencl-x").exclusion())
                .get()
                .asString()
                .contains("no such symbol");
    }

    @Test
    void quarantinesAVariantThatIsWrongOnlyAtTheBucketsSize() {
        var backend = new TestBackend()
                .add(FamiliesF32.DOT, "opencl-x", (a, i, b, j, n) -> n > 200_000 ? 1e9 : DOT.reduce(a, i, b, j, n));
        assertQuarantined(tuned(backend, "dot.f32", 300_000), "opencl-x");
    }

    /** Families of one class share their trial, so outside the sweep one of them stands for the rest. */
    @Test
    @Tag(Sweep.TAG)
    void everyFamilyCanBeRaced() {
        Set<Class<?>> raced = new HashSet<>();
        try (AdaptiveEngine engine =
                Engines.quiet(home).backends("scalar").persist(false).start()) {
            for (String family : engine.families()) {
                if (raced.add(Families.named(family).getClass()) || Sweep.ON) {
                    engine.tune(family, Storage.HEAP, 8);
                    Explanation.Candidate scalar = candidate(engine.explain(family, Storage.HEAP, 8), "scalar");
                    assertThat(scalar.exclusion()).as(family).isEmpty();
                    assertThat(scalar.nanos()).as(family).isPresent();
                }
            }
        }
    }

    @Test
    void aSlowVariantLoses() {
        var backend = new TestBackend()
                .add(FamiliesF32.DOT, "opencl-slow", new Traits(Traits.Code.NATIVE, 512, 1, false), (a, i, b, j, n) -> {
                    TestBackend.spin(50_000);
                    return DOT.reduce(a, i, b, j, n);
                });
        Explanation explanation = tuned(backend, "dot.f32", 256);
        assertThat(explanation.selected()).startsWith("scalar");
        assertThat(candidate(explanation, "opencl-slow").exclusion()).isEmpty();
        assertThat(candidate(explanation, "opencl-slow").nanos()).isPresent();
    }

    @Test
    void neverTouchesTheCallersArrays() {
        float[] mine = Engines.integers(500, 1);
        Thread caller = Thread.currentThread();
        AtomicBoolean touched = new AtomicBoolean();
        var backend = new TestBackend().add(FamiliesF32.DOT, "opencl-spy", (a, i, b, j, n) -> {
            if (a == mine && Thread.currentThread() != caller) {
                touched.set(true);
            }
            return DOT.reduce(a, i, b, j, n);
        });
        try (AdaptiveEngine engine = backend.builder(home).start()) {
            engine.dot(mine, mine);
            engine.tune();
            assertThat(candidate(engine.explain("dot.f32", Storage.HEAP, 500), "opencl-spy")
                            .nanos())
                    .isPresent();
        }
        assertThat(touched).isFalse();
    }

    @Test
    void aBucketAboveTheCapIsRacedAtASmallerShape() {
        AtomicLong longest = new AtomicLong();
        var backend = new TestBackend().add(FamiliesF32.DOT, "opencl-spy", (a, i, b, j, n) -> {
            longest.accumulateAndGet(n, Math::max);
            return DOT.reduce(a, i, b, j, n);
        });
        try (AdaptiveEngine engine = backend.builder(home).scratchBytes(1 << 20).start()) {
            engine.tune("dot.f32", Storage.HEAP, 1_000_000);
            assertThat(engine.explain("dot.f32", Storage.HEAP, 1_000_000).extrapolated())
                    .isTrue();
            assertThat(longest.get() * 2 * Float.BYTES).isBetween(1L << 19, 1L << 20);
        }
    }

    @Test
    void theTunersLackOfMemoryNeverReachesACaller() {
        var backend = new TestBackend().add(FamiliesF32.DOT, "opencl-greedy", (a, i, b, j, n) -> {
            throw new OutOfMemoryError("planted");
        });
        try (AdaptiveEngine engine = backend.builder(home).start()) {
            engine.tune("dot.f32", Storage.HEAP, 3);
            assertThat(engine.compute(new float[] {1, 2, 3}, new float[] {4, 5, 6}))
                    .isEqualTo(32);
            engine.tune("sum.f32", Storage.HEAP, 3);
            assertThat(engine.explain("sum.f32", Storage.HEAP, 3)
                            .candidates()
                            .getFirst()
                            .nanos())
                    .isPresent();
        }
    }

    @Test
    void aBucketWhoseRaceFailedIsMeasuredByTheNextTune() {
        AtomicBoolean starved = new AtomicBoolean(true);
        var backend = new TestBackend().add(FamiliesF32.DOT, "opencl-x", (a, i, b, j, n) -> {
            if (starved.get()) {
                throw new OutOfMemoryError("planted");
            }
            return DOT.reduce(a, i, b, j, n);
        });
        try (AdaptiveEngine engine = backend.builder(home).start()) {
            engine.tune("dot.f32", Storage.HEAP, 100);
            starved.set(false);
            engine.tune();
            assertThat(candidate(engine.explain("dot.f32", Storage.HEAP, 100), "opencl-x")
                            .nanos())
                    .isPresent();
        }
    }

    @Test
    void tuneWithAnotherShapeOfABucketMeasuresThatShape() {
        try (AdaptiveEngine engine = Engines.quiet(home).backends("scalar").start()) {
            engine.tune("matmul.f32", Storage.HEAP, 12, 20, 60);
            engine.tune("matmul.f32", Storage.HEAP, 1, 120, 120);
            engine.tune("matmul.f32", Storage.HEAP, 10, 10, 100);

            assertThat(engine.explain("matmul.f32", Storage.HEAP, 12, 20, 60).shape())
                    .isEqualTo("10x10x100");
            assertThat(engine.explain("matmul.f32", Storage.HEAP, 1, 120, 120).shape())
                    .isEqualTo("1x120x120");
        }
    }

    @Test
    void startCanWaitForTheStartupTuning() {
        try (AdaptiveEngine engine = Engines.quiet(home)
                .backends("scalar")
                .startupBudget(Duration.ofMinutes(1))
                .awaitStartup(true)
                .start()) {
            for (String family : List.of("dot.f32", "softmax.f64", "clamp.f64")) {
                assertThat(engine.explain(family, Storage.HEAP, 1024)
                                .candidates()
                                .getFirst()
                                .nanos())
                        .isPresent();
            }
        }
    }

    @Test
    void aPinOverridesSpeedButNotQuarantine() {
        var backend = new TestBackend()
                .add(FamiliesF32.DOT, "opencl-slow", (a, i, b, j, n) -> {
                    TestBackend.spin(20_000);
                    return DOT.reduce(a, i, b, j, n);
                })
                .add(FamiliesF32.SUM, "opencl-wrong", (a, i, b, j, n) -> 7);
        try (AdaptiveEngine engine = backend.builder(home)
                .pin("dot.f32", "opencl")
                .pin("sum.f32", "opencl-wrong")
                .start()) {
            engine.tune("dot.f32", Storage.HEAP, 64);
            engine.tune("sum.f32", Storage.HEAP, 64);
            assertThat(engine.selectedName("dot.f32", 64)).isEqualTo("opencl-slow");
            assertThat(engine.selectedName("sum.f32", 64)).startsWith("scalar");
        }
    }
}
