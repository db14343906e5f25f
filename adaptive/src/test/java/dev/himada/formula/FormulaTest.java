package dev.himada.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.Formula;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatRow;
import dev.himada.api.Floats;
import dev.himada.api.Storage;
import dev.himada.ops.formula.FormulaFamilies;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormulaTest {
    @TempDir
    Path home;

    private AdaptiveEngine engine;

    @BeforeEach
    void start() {
        engine = Engines.quiet(home).start();
    }

    @AfterEach
    void close() {
        engine.close();
    }

    private Formula.Binding bind(String text) {
        return engine.formula(text).bind();
    }

    private static List<String> ownFamilies(AdaptiveEngine engine) {
        return engine.families().stream()
                .filter(name -> name.startsWith("formula-"))
                .toList();
    }

    @Test
    void anAdamStepHasTheBitsOfAJavaLoop() {
        float[] g = Engines.integers(5001, 1);
        float[] m = new float[g.length];
        float[] v = new float[g.length];
        float[] w = Engines.integers(g.length, 2);
        float[][] loop = {m.clone(), v.clone(), w.clone()};
        Formula.Binding step = bind("""
                m = 0.9 * m + 0.1 * g
                v = 0.999 * v + 0.001 * g * g
                w = w - rate * m / (sqrt(v) + 1e-8)
                size = sqrt(sum(g * g))""").set("g", g).set("m", m).set("v", v).set("w", w);
        for (float rate : new float[] {0.001f, 0.01f}) {
            step.set("rate", rate).run();
            for (int i = 0; i < g.length; i++) {
                loop[0][i] = 0.9f * loop[0][i] + 0.1f * g[i];
                loop[1][i] = 0.999f * loop[1][i] + 0.001f * g[i] * g[i];
                loop[2][i] -= rate * loop[0][i] / ((float) Math.sqrt(loop[1][i]) + 1e-8f);
            }
        }
        assertThat(new float[][] {m, v, w}).isDeepEqualTo(loop);
        assertThat(step.scalar("size")).isEqualTo((float) Math.sqrt(Engines.dot(g, g)));
    }

    @Test
    void whereIgnoresTheBranchThatIsNotTaken() {
        double[] y = new double[3];
        bind("y = where(x > 0, sqrt(x), 0)")
                .set("x", new double[] {4, -4, Double.NaN})
                .set("y", y)
                .run();
        assertThat(y).containsExactly(2, 0, 0);
    }

    @Test
    void everyNameReadsWhatItsArrayHeldBeforeTheRun() {
        float[] a = {1, 2};
        float[] b = {3, 4};
        bind("t = a; a = b; b = t").set("a", a).set("b", b).run();
        bind("y = 10 * a; z = a + 1").set("a", a).set("y", a).set("z", b).run();
        assertThat(new float[][] {a, b}).isDeepEqualTo(new float[][] {{30, 40}, {4, 5}});
    }

    @Test
    void aBoundNumberIsUpdatedAndASumFitsAnArrayOfOne() {
        float[] total = new float[1];
        Formula.Binding binding = bind("t += 1; total = t * sum(x)")
                .set("t", 0)
                .set("x", new float[] {1, 2})
                .set("total", total);
        assertThat(binding.run().run().scalar("t")).isEqualTo(2);
        assertThat(total).containsExactly(6);
    }

    @Test
    void anOutputIsReadBackWithItsOwnShape() {
        float[] w = new float[4];
        bind("w = 1; w = w / sum(w)").set("w", w).run();
        assertThat(w).containsOnly(0.25f);
        Formula.Binding rows = bind("y = 2 * r; s = sum(y); t = 2 * r; u = sum(t)")
                .set("y", FloatMatrix.of(w, 2, 2))
                .set("r", new float[] {1, 2})
                .run();
        assertThat(Stream.of("s", "u").map(rows::scalar)).containsExactly(12.0, 6.0);
    }

    @Test
    void aVectorIsARowAndARowViewCanMove() {
        float[] data = {1, 2, 3, 4};
        float[] out = new float[4];
        FloatRow row = FloatMatrix.of(data, 2, 2).row(0);
        Formula.Binding binding = bind("y = x * r")
                .set("x", FloatMatrix.of(data, 2, 2))
                .set("r", row)
                .set("y", FloatMatrix.of(out, 2, 2))
                .run();
        row.moveTo(1);
        binding.run();
        assertThat(out).containsExactly(3, 8, 9, 16);
    }

    @Test
    void reductionsHoldAtTheExtremes() {
        Formula.Binding binding = bind("s = sum(x); m = mean(x); low = min(x); n = count(x)")
                .set("x", new float[0])
                .run();
        assertThat(Stream.of("s", "m", "low", "n").map(binding::scalar))
                .containsExactly(0.0, Double.NaN, Double.POSITIVE_INFINITY, 0.0);
        float[] x = new float[(1 << 24) + 1];
        Arrays.fill(x, 1);
        assertThat(binding.set("x", x).run().scalar("n")).isEqualTo(x.length);
        double[] huge = new double[3000];
        Arrays.fill(huge, 1);
        assertThat(binding.set("x", huge).run().scalar("m")).isEqualTo(1);
        Arrays.fill(huge, Double.MAX_VALUE);
        assertThat(binding.set("x", huge).run().scalar("m")).isCloseTo(huge[0], withinPercentage(1e-11));
    }

    @Test
    void badOperandsAreRefusedBeforeAnythingIsWritten() {
        float[] y = new float[4];
        float[] ones = {1, 1, 1, 1};
        Formula.Binding binding = bind("y = 1 + a\nz = a * b").set("y", y).set("a", ones);
        refused(binding, "line 2, column 9 of the formula: b is not bound");
        refused(binding.set("b", new double[4]), "line 2, column 9 of the formula: y holds f32 but b holds f64");
        refused(binding.set("b", new float[1]), "b has 1 elements but a has 4 elements");
        refused(binding.set("b", FloatMatrix.of(ones, 4, 1)), "y has 4 elements but b is 4x1");
        refused(
                binding.set("b", 2).set("z", 0),
                "line 2, column 1 of the formula: z is assigned an array, but is bound to a number");
        refused(binding.set("z", y), "the outputs y and z are the same elements");
        refused(
                binding.set("z", Floats.of(MemorySegment.ofArray(new float[4]).asReadOnly())),
                "z is assigned, but is read-only");
        float[] both = new float[5];
        refused(binding.set("z", Floats.of(both, 0, 4)).set("b", Floats.of(both, 1, 4)), "z partly overlaps b");
        FloatMatrix square = FloatMatrix.of(y, 2, 2);
        refused(bind("y = a + 1").set("y", square).set("a", square.transpose()), "y partly overlaps a");
        refused(
                bind("y = a + 1").set("y", square.slice(0, 0, 1, 2)).set("a", FloatMatrix.of(ones, 2, 2)),
                "y is bound to one row or column");
        refused(bind("y = a + 1").set("a", ones), "y is not bound");
        try (Arena arena = Arena.ofConfined()) {
            binding.set("b", Floats.of(arena.allocate(16)));
        }
        assertThatIllegalStateException().isThrownBy(binding::run).withMessage("the arena of b is closed");
        assertThat(y).containsOnly(0);
    }

    private static void refused(Formula.Binding binding, String message) {
        assertThatIllegalArgumentException().isThrownBy(binding::run).withMessageContaining(message);
    }

    @Test
    void aNameIsCheckedWhenItIsSetOrRead() {
        Formula.Binding binding =
                bind("t = rate * x; s = sum(t)").set("rate", 2).set("x", new float[2]);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> binding.set("rat", 1))
                .withMessageContaining("no name 'rat'; the nearest are rate");
        assertThatIllegalStateException().isThrownBy(() -> binding.scalar("s")).withMessageContaining("not been run");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> binding.run().scalar("t"))
                .withMessageContaining("t is an array");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.formula("My step", "y = 1"))
                .withMessageContaining("lower-case");
    }

    @Test
    void formulasThatDifferInNamesAndNumbersAreOneFamily() {
        float[] x = new float[100];
        bind("y = 2 * a + 2 * b").set("y", x).set("a", x).set("b", x).run();
        bind("out = 0.5 * left + k * right")
                .set("out", x)
                .set("left", x)
                .set("k", 3)
                .set("right", x)
                .run();
        assertThat(ownFamilies(engine)).hasSize(1);
        bind("y = 2 * a - 2 * b").set("y", x).set("a", x).set("b", x).run();
        assertThat(ownFamilies(engine)).hasSize(2);
    }

    @Test
    void beyondTheLimitFormulasShareTheBuiltInFamily() {
        engine.pause();
        for (int terms = 1; terms < FormulaFamilies.MOST + 20; terms++) {
            assertThat(bind("s = sum(x" + " + x".repeat(terms) + ")")
                            .set("x", new float[] {1})
                            .run()
                            .scalar("s"))
                    .isEqualTo(terms + 1);
        }
        assertThat(ownFamilies(engine)).hasSize(FormulaFamilies.MOST);
    }

    @Test
    void aNamedFormulaIsRacedSavedAndPinnedByItsName() throws IOException {
        float[] x = new float[500];
        engine.close();
        try (AdaptiveEngine first =
                Engines.quiet(home).backends("scalar", "native").start()) {
            first.formula("decay", "x = 0.5 * x").bind().set("x", x).run();
            first.tune();
            assertThat(first.explain("decay", Storage.HEAP, x.length).candidates())
                    .anyMatch(candidate -> candidate.nanos().isPresent());
        }
        try (Stream<Path> profiles = Files.list(home.resolve("profiles"))) {
            assertThat(profiles.filter(file -> file.toString().endsWith(".json")))
                    .singleElement()
                    .satisfies(file -> assertThat(file).content().contains("formula-decay.f32"));
        }
        for (String family : List.of("formula-decay.f32", "formula.f32")) {
            try (AdaptiveEngine pinned =
                    Engines.quiet(home).pin(family, "scalar").start()) {
                pinned.formula("decay", "x = 0.5 * x").bind().set("x", x).run();
                assertThat(pinned.selectedName("formula-decay.f32", x.length)).isEqualTo("scalar");
            }
        }
    }
}
