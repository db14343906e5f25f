package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.store.LogEvent;
import dev.himada.thermal.Sensor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnKernelsTest {
    @TempDir
    Path home;

    private final List<AdaptationEvent> events = new CopyOnWriteArrayList<>();

    private static final CustomFamily<LongUnaryOperator> TRIANGLE = CustomFamily.<LongUnaryOperator, Long>of(
                    "triangle", (size, random) -> kernel -> kernel.applyAsLong(size), Long::equals)
            .variant("slow", n -> {
                TestBackend.spin(20_000);
                return LongStream.rangeClosed(1, n).sum();
            })
            .variant("wrong", n -> n * n / 2)
            .variant("formula", 2, 256, n -> n * (n + 1) / 2);

    @Test
    void aFamilyOfOnesOwnIsVerifiedTunedCooledLoggedAndSaved() throws IOException {
        AtomicInteger celsius = new AtomicInteger(45);
        EngineBuilder builder = Engines.quiet(home)
                .interval(Duration.ofMillis(10))
                .thermalPolicy(ThermalPolicy.COOL)
                .listener(events::add);
        Internals.of(builder).sensor = () -> Sensor.Reading.of(celsius.get());
        try (AdaptiveEngine engine = builder.start()) {
            assertThat(engine.<LongUnaryOperator, Long>call(TRIANGLE, 100, kernel -> kernel.applyAsLong(100)))
                    .isEqualTo(5050);
            engine.tune();
            assertThat(engine.selectedName("triangle", 100)).isEqualTo("formula");
            celsius.set(99);
            Engines.await(() -> engine.selectedName("triangle", 100).equals("slow"));
        }
        assertThat(Engines.decisions(home))
                .extracting(LogEvent::kind)
                .containsExactly("quarantine", "startup", "thermal");
        assertThat(events.getFirst().reason()).contains("wrong", "it gave 0 where slow gave 1");
        celsius.set(45);
        try (AdaptiveEngine engine = builder.frozen(true).family(TRIANGLE).start()) {
            engine.tune("triangle", Storage.HEAP, 100);
            assertThat(engine.explain("triangle", Storage.HEAP, 100)
                            .candidates()
                            .getFirst()
                            .nanos())
                    .isPresent();
            assertThat(engine.select(TRIANGLE, 100).applyAsLong(4)).isEqualTo(10);
        }
    }

    @Test
    void variantsOfBuiltInFamiliesCompeteAndCanBePinned() {
        FloatVariant dot = FloatVariant.fold("dot", "mine", (a, i, b, j, n) -> (float) IntStream.range(0, n)
                .mapToDouble(p -> (double) a[i + p] * b[j + p])
                .reduce(0, Double::sum));
        DoubleVariant relu = DoubleVariant.transform(
                "relu",
                "mine",
                (a, i, b, j, out, o, n, p, q) ->
                        IntStream.range(0, n).forEach(x -> out[o + x] = a[i + x] > 0 ? a[i + x] : 0));
        FloatVariant gemm = FloatVariant.gemm(
                "matmul", "mine", (ta, tb, m, n, k, alpha, a, ao, lda, b, bo, ldb, beta, c, co, ldc) -> {
                    for (int i = 0; i < m; i++) {
                        for (int j = 0; j < n; j++) {
                            double sum = 0;
                            for (int p = 0; p < k; p++) {
                                sum += (double) a[ao + (ta ? p * lda + i : i * lda + p)]
                                        * b[bo + (tb ? j * ldb + p : p * ldb + j)];
                            }
                            c[co + i * ldc + j] =
                                    (float) (alpha * sum + (beta == 0 ? 0 : beta * (double) c[co + i * ldc + j]));
                        }
                    }
                });
        try (AdaptiveEngine engine = Engines.quiet(home)
                .backends("scalar")
                .variant(dot)
                .variant(relu)
                .variant(gemm)
                .pin("dot.f32", "mine")
                .pin("matmul.f32", "mine")
                .start()) {
            List.of("dot.f32", "relu.f64", "matmul.f32").forEach(family -> engine.tune(family, Storage.HEAP, 2));
            assertThat(List.of(engine.selectedName("dot.f32", 2), engine.selectedName("matmul.f32", 2)))
                    .containsOnly("mine");
            assertThat(engine.dot(new float[] {1, 2}, new float[] {3, 4})).isEqualTo(11);
            // It turns NaN into 0.
            assertThat(Engines.candidate(engine.explain("relu.f64", Storage.HEAP, 2), "mine")
                            .exclusion())
                    .get()
                    .asString()
                    .startsWith("quarantined");
        }
    }

    /** Drops whatever lies past 200,000 elements, which is within the bucket of 150,000. */
    private static FloatVariant truncating(String family) {
        Reduction<Object> right = TestBackend.scalar(family.equals("dot") ? FamiliesF32.DOT : FamiliesF32.MAX);
        return FloatVariant.fold(
                family, "mine", (a, i, b, j, n) -> (float) right.reduce(a, i, b, j, Math.min(n, 200_000)));
    }

    @ParameterizedTest
    @CsvSource({"dot, false", "dot, true", "max, false", "max, true"})
    void aVariantGetsNoCallInABucketWhereItIsWrongAtAnySize(String family, boolean frozen) {
        String name = family + ".f32";
        try (AdaptiveEngine engine = Engines.quiet(home)
                .backends("scalar")
                .frozen(frozen)
                .variant(truncating(family))
                .pin(name, "mine")
                .start()) {
            engine.tune(name, Storage.HEAP, 1000);
            assertThat(engine.selectedName(name, 1000)).isEqualTo("mine");

            for (int length : new int[] {150_000, 250_000, 1_000_000}) {
                float[] a = new float[length];
                a[length - 1] = 1;
                for (int pass = 0; pass < 2; pass++) {
                    assertThat(family.equals("dot") ? engine.dot(a, a) : engine.max(a))
                            .isEqualTo(1);
                    engine.tune();
                    assertThat(engine.selectedName(name, length)).startsWith("scalar");
                }
            }
            assertThat(engine.selectedName(name, 1000)).startsWith("scalar");
        }
    }

    @Test
    void aVariantThatIsWrongOnlyOnTheLongestRowsOfABucketGetsNoCallThere() {
        Rowwise<Object> right = TestBackend.scalar(FamiliesF32.SOFTMAX);
        FloatVariant mine = FloatVariant.row(
                "softmax",
                "mine",
                (in, i, out, o, n) -> right.apply(in, i, n, out, o, n, 1, Math.min(n, 50_000), null, 0, null, 0, 0));
        try (AdaptiveEngine engine = Engines.quiet(home)
                .backends("scalar")
                .frozen(true)
                .variant(mine)
                .pin("softmax.f32", "mine")
                .start()) {
            engine.tune("softmax.f32", Storage.HEAP, 64, 4096);

            assertThat(engine.selectedName("softmax.f32", Storage.HEAP, 2, 131_072))
                    .startsWith("scalar");
        }
    }

    @Test
    void aVariantGetsNoCallInABucketThatIsTooLargeToCheck() {
        try (AdaptiveEngine engine = Engines.quiet(home)
                .backends("scalar")
                .scratchBytes(1 << 20)
                .variant(truncating("dot"))
                .pin("dot.f32", "mine")
                .start()) {
            engine.tune("dot.f32", Storage.HEAP, 1_000_000);

            Explanation explanation = engine.explain("dot.f32", Storage.HEAP, 1_000_000);
            assertThat(explanation.selected()).startsWith("scalar");
            assertThat(Engines.candidate(explanation, "mine").exclusion().orElseThrow())
                    .contains("himada.scratch");
        }
    }

    @Test
    void mistakesAreRefusedWithTheirCause() {
        assertThatThrownBy(() -> FloatVariant.find("dot", "mine", (a, i, n) -> 0))
                .hasMessageContainingAll("dot", "argmax.f32");
        assertThatThrownBy(() -> TRIANGLE.variant("slow", n -> n)).hasMessageContaining("already has");
        assertThatThrownBy(() -> TRIANGLE.variant("Bad Name", n -> n)).hasMessageContaining("Bad Name");
        assertThatThrownBy(() -> Engines.quiet(home)
                        .variant(FloatVariant.find("argmax", "scalar", (a, i, n) -> 0))
                        .start())
                .hasMessageContaining("reserved");
        assertThatThrownBy(() -> Engines.quiet(home)
                        .family(TRIANGLE)
                        .family(TRIANGLE.variant("more", n -> n))
                        .start())
                .hasMessageContaining("another family named triangle");
    }

    @Test
    void aFamilyOfOnesOwnTakesTheNameOfABuiltInOne() {
        CustomFamily<LongUnaryOperator> mine = CustomFamily.<LongUnaryOperator, Long>of(
                        "log.f32", (size, random) -> kernel -> kernel.applyAsLong(size), Long::equals)
                .variant("first", n -> n + 1)
                .variant("second", n -> 1 + n);
        float[] values = new float[100];
        Arrays.fill(values, 1);
        try (AdaptiveEngine engine =
                Engines.quiet(home).family(mine).pin("log.f32", "second").start()) {
            engine.log(values, values);
            assertThat(engine.select(mine, 100).applyAsLong(4)).isEqualTo(5);
            engine.tune();

            assertThat(values).containsOnly(0);
            assertThat(engine.families()).containsOnlyOnce("log.f32");
            assertThat(engine.variants("log.f32")).containsExactly("first", "second");
            assertThat(engine.selectedName("log.f32", 100)).isEqualTo("second");
        }
        try (AdaptiveEngine engine =
                Engines.quiet(home).frozen(true).family(mine).start()) {
            engine.tune();
            assertThat(engine.selectedName("log.f32", 100)).isIn("first", "second");
        }
    }

    @Test
    void aBackEndOfAnyNameCanBeListedAndPinned() {
        TestBackend backend =
                new TestBackend("fpga").add(FamiliesF32.SUM, "fpga-wide", TestBackend.scalar(FamiliesF32.SUM));
        try (AdaptiveEngine engine =
                backend.builder(home).pin("sum.f32", "fpga").start()) {
            engine.tune("sum.f32", Storage.HEAP, 100);
            assertThat(engine.selectedName("sum.f32", 100)).isEqualTo("fpga-wide");
        }
    }

    @Test
    void aNamesakeIsRefusedEvenInABucketThatIsInUse() {
        try (AdaptiveEngine engine = Engines.quiet(home).frozen(true).start()) {
            assertThat(engine.select(TRIANGLE, 100).applyAsLong(4)).isEqualTo(10);
            assertThatThrownBy(() -> engine.select(TRIANGLE.variant("more", n -> n), 100))
                    .hasMessageContaining("another family named triangle");
        }
    }

    @Test
    void aVariantOfOnesOwnHidesABuiltInOneOfItsName() {
        TestBackend backend = new TestBackend().add(FamiliesF32.SUM, "opencl-new", (a, i, b, j, n) -> -1);
        FloatVariant mine = FloatVariant.fold("sum", "opencl-new", (a, i, b, j, n) -> 0);
        try (AdaptiveEngine engine = backend.builder(home).variant(mine).start()) {
            assertThat(engine.variants("sum.f32")).containsOnlyOnce("opencl-new");
        }
    }
}
