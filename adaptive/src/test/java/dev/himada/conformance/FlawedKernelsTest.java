package dev.himada.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.api.Storage;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.conformance.Conformance;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.FamiliesF64;
import dev.himada.ops.FamiliesI8;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.ByteDot;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.search.Search;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The harness catches the mistakes that each family invites, shown by spoiling right kernels. */
class FlawedKernelsTest {
    private static <K> void assertCaught(Family<K> family, K kernel, String message) {
        assertThatThrownBy(() -> Conformance.verify(family, kernel, Storage.HEAP, Depth.QUICK))
                .isInstanceOf(MismatchException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aNormThatDoesNotRescale() {
        Reduction<Object> dot = Subjects.scalar(FamiliesF64.DOT);
        assertCaught(FamiliesF64.NORM, (a, i, b, j, n) -> Math.sqrt(dot.reduce(a, i, a, i, n)), "result");
    }

    @Test
    void aFusedAxpy() {
        assertCaught(
                MapOperation.AXPY.on(Element.F32),
                (a, i, b, j, out, o, n, p, q) -> {
                    for (int x = 0; x < n; x++) {
                        ((float[]) out)[(int) o + x] =
                                (float) (p * ((float[]) a)[(int) i + x] + ((float[]) b)[(int) j + x]);
                    }
                },
                "RANDOM");
    }

    @Test
    void aTanhThatCancels() {
        assertCaught(
                MapOperation.TANH.on(Element.F64),
                (a, i, b, j, out, o, n, p, q) -> {
                    for (int x = 0; x < n; x++) {
                        double value = ((double[]) a)[(int) i + x];
                        ((double[]) out)[(int) o + x] =
                                Math.copySign(1 - 2 / (Math.exp(2 * Math.abs(value)) + 1), value);
                    }
                },
                "within");
    }

    @Test
    void aOnePassVariance() {
        Reduction<Object> sum = Subjects.scalar(FamiliesF32.SUM);
        Reduction<Object> dot = Subjects.scalar(FamiliesF32.DOT);
        Rowwise<Object> onePass = (in, i, inStride, out, o, outStride, rows, cols, gain, g, shift, s, epsilon) -> {
            float[] x = (float[]) in;
            float mean = (float) sum.reduce(in, i, in, i, cols) / cols;
            float variance = (float) dot.reduce(in, i, in, i, cols) / cols - mean * mean;
            for (int col = 0; col < cols; col++) {
                double z = (x[(int) i + col] - mean) / Math.sqrt(Math.max(variance, 0) + epsilon);
                ((float[]) out)[(int) o + col] = (float) (z * (gain == null ? 1 : ((float[]) gain)[(int) g + col])
                        + (shift == null ? 0 : ((float[]) shift)[(int) s + col]));
            }
        };
        try (Scratch scratch = Scratch.forChecks(Storage.HEAP)) {
            Trial<Rowwise<Object>> centred =
                    FamiliesF32.LAYER_NORM.trial(Shape.vector(255), scratch.begin(InputPattern.RANDOM, 1));
            assertThatCode(() -> centred.check(onePass)).doesNotThrowAnyException();
            Trial<Rowwise<Object>> offset =
                    FamiliesF32.LAYER_NORM.trial(Shape.vector(255), scratch.begin(InputPattern.LARGE, 1));
            assertThatThrownBy(() -> offset.check(onePass)).isInstanceOf(MismatchException.class);
        }
    }

    @Test
    void aByteSearchThatRunsOver() {
        Search<Object> search = Subjects.scalar(FamiliesI8.MEMCHR);
        assertCaught(FamiliesI8.MEMCHR, (a, i, n, key) -> search.find(a, i, n + 1, key), "exactly -1");
    }

    @Test
    void aByteDotThatWrapsAround() {
        ByteDot<Object> dot = Subjects.scalar(FamiliesI8.DOT);
        assertThatThrownBy(() -> Conformance.verify(
                        FamiliesI8.DOT, (a, i, b, j, n) -> (int) dot.dot(a, i, b, j, n), Storage.HEAP, Depth.FULL))
                .isInstanceOf(MismatchException.class);
    }

    @Test
    void aTopThatBreaksTiesByTheHigherId() {
        ScoreKernel right = Subjects.scalar(FamiliesF32.SCORE_DOT);
        assertCaught(
                FamiliesF32.SCORE_DOT,
                request -> {
                    right.run(request);
                    if (request.found > 1 && request.scores instanceof float[] scores && scores[0] == scores[1]) {
                        int first = request.ids[0];
                        request.ids[0] = request.ids[1];
                        request.ids[1] = first;
                    }
                },
                "top[0][0]");
    }

    @Test
    void theSelfTestFailsAnExactVariantWithOtherBits() {
        Reduction<Object> dot = Subjects.scalar(FamiliesF32.DOT);
        Reduction<Object> split = (a, i, b, j, n) ->
                (float) (dot.reduce(a, i, b, j, n / 2) + dot.reduce(a, i + n / 2, b, j + n / 2, n - n / 2));
        Backend.Library library = new Backend.Library() {
            @Override
            public String description() {
                return "two orders of summation";
            }

            @Override
            public String version() {
                return "1";
            }

            @Override
            @SuppressWarnings("unchecked") // It is asked only for the dot product.
            public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
                Traits exact = new Traits(Traits.Code.JAVA, 0, 1, true);
                return List.of(
                        new Variant<>("whole", exact, storage -> (K) dot),
                        new Variant<>("split", exact, storage -> (K) split));
            }
        };
        List<SelfTest.Result> results = new ArrayList<>();
        new SelfTest(List.of(library), Workers.NONE, name -> name.endsWith(" HEAP"))
                .run(List.of(FamiliesF32.DOT), Depth.QUICK, results::add);
        assertThat(results).hasSize(2);
        assertThat(results.getFirst().verdict().failure()).isNull();
        assertThat(results.getLast().verdict().failure()).hasMessageContaining("differ from those of whole");
    }
}
