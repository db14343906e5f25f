package dev.himada.ops.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.conformance.Conformance;
import dev.himada.internal.conformance.Verdict;
import dev.himada.internal.memory.Element;
import dev.himada.ops.Families;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.conformance.PlainKernels.Flaw;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConformanceTest {
    private static final PlainKernels RIGHT = new PlainKernels(Element.F32, Flaw.NONE);

    static List<Family<?>> families() {
        return Families.core();
    }

    private static <K> void verify(Family<K> family, Flaw flaw, Storage storage, Depth depth) throws MismatchException {
        Conformance.verify(family, new PlainKernels(family.element(), flaw).of(family), storage, depth);
    }

    private static <K> void assertCaught(Family<K> family, K kernel, String message) {
        assertThatThrownBy(() -> Conformance.verify(family, kernel, Storage.HEAP, Depth.QUICK))
                .isInstanceOf(MismatchException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @MethodSource("families")
    void plainLoopsPass(Family<?> family) {
        assertThatCode(() -> {
                    for (Storage storage : Storage.values()) {
                        verify(family, Flaw.NONE, storage, Depth.QUICK);
                    }
                })
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @MethodSource("families")
    void quickCatchesEveryFlaw(Family<?> family) {
        for (Flaw flaw : EnumSet.complementOf(EnumSet.of(Flaw.NONE))) {
            // The exponential of a subnormal is 1, flushed or not.
            if (flaw != Flaw.FLUSHED_SUBNORMALS || !family.name().startsWith("softmax")) {
                assertThatThrownBy(() -> verify(family, flaw, Storage.HEAP, Depth.QUICK), "%s", flaw)
                        .isInstanceOf(MismatchException.class)
                        .hasMessageMatching(
                                family + " at size [0-9x]+ on HEAP, pattern \\w+, .*: expected .* but got .*");
            }
        }
    }

    @Test
    void readsBeyondAnOperandAreCaught() {
        Reduction<Object> min = RIGHT.of(FamiliesF32.MIN);
        assertCaught(
                FamiliesF32.MIN,
                (a, i, b, j, n) -> {
                    double right = min.reduce(a, i, b, j, n);
                    return ((float[]) a)[(int) (i + n)] < right ? -Float.MAX_VALUE : right;
                },
                "result");
        Reduction<Object> sum = RIGHT.of(FamiliesF32.SUM);
        assertCaught(
                FamiliesF32.SUM,
                (a, i, b, j, n) -> sum.reduce(a, i, b, j, n) + 0 * ((float[]) a)[(int) (i + n)],
                "NaN");
    }

    @Test
    void writesToPaddingGapsAndInputsAreCaught() {
        Elementwise<Object> clamp = RIGHT.of(MapOperation.CLAMP.on(Element.F32));
        assertCaught(
                MapOperation.CLAMP.on(Element.F32),
                (a, i, b, j, out, o, n, p, q) -> clamp.map(a, i, b, j, out, o, n + 1, p, q),
                "overwritten");
        Rowwise<Object> softmax = RIGHT.of(FamiliesF32.SOFTMAX);
        assertCaught(
                FamiliesF32.SOFTMAX,
                (in, i, inStride, out, o, outStride, rows, cols, gain, g, shift, s, epsilon) -> {
                    softmax.apply(in, i, inStride, out, o, outStride, rows, cols, gain, g, shift, s, epsilon);
                    if (rows > 1 && cols > 0 && outStride > cols) {
                        ((float[]) out)[(int) (o + cols)] = 0;
                    }
                },
                "overwritten at offset 3");
        Reduction<Object> max = RIGHT.of(FamiliesF32.MAX);
        assertCaught(
                FamiliesF32.MAX,
                (a, i, b, j, n) -> {
                    Arrays.sort((float[]) a, (int) i, (int) (i + n));
                    return max.reduce(a, i, b, j, n);
                },
                "a was overwritten");
    }

    @Test
    void aKernelThatCannotWorkInPlaceIsCaught() {
        Elementwise<Object> clamp = RIGHT.of(MapOperation.CLAMP.on(Element.F32));
        assertCaught(
                MapOperation.CLAMP.on(Element.F32),
                (a, i, b, j, out, o, n, p, q) -> {
                    Arrays.fill((float[]) out, (int) o, (int) (o + n), 0);
                    clamp.map(a, i, b, j, out, o, n, p, q);
                },
                "in[");
    }

    @Test
    void aLostSignOfZeroIsCaught() {
        Reduction<Object> min = RIGHT.of(FamiliesF32.MIN);
        assertCaught(FamiliesF32.MIN, (a, i, b, j, n) -> min.reduce(a, i, b, j, n) + 0.0, "exactly -0.0");
    }

    @Test
    void aProductThatReadsOldOutputIsCaught() {
        Matmul<Object> matmul = RIGHT.of(FamiliesF32.MATMUL);
        assertCaught(
                FamiliesF32.MATMUL,
                g -> matmul.multiply(g.block(0, 0, 0, g.m, g.k, g.n).scaled(g.alpha, g.beta == 0 ? 1e-300 : g.beta)),
                "but got NaN, with alpha");
    }

    @Test
    void aKernelThatThrowsIsAMismatch() {
        assertCaught(
                FamiliesF32.DOT,
                (a, i, b, j, n) -> {
                    throw new UnsatisfiedLinkError("no dot");
                },
                "no dot");
    }

    @Test
    void aFullHeapIsNotBlamedOnTheKernel() {
        Reduction<Object> starved = (a, i, b, j, n) -> {
            throw new OutOfMemoryError();
        };
        assertThatThrownBy(() -> Conformance.verify(FamiliesF32.DOT, starved, Storage.HEAP, Depth.QUICK))
                .isInstanceOf(OutOfMemoryError.class);
    }

    @Test
    void theCheckpointCancels() {
        assertThatThrownBy(() -> Conformance.verify(
                        FamiliesF32.DOT, RIGHT.of(FamiliesF32.DOT), Scratch.forChecks(Storage.HEAP), Depth.FULL, () -> {
                            throw new CancellationException();
                        }))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void aWrongKernelDoesNotTaintTheOthers() {
        Map<String, Reduction<Object>> kernels = new LinkedHashMap<>();
        kernels.put("wrong", (a, i, b, j, n) -> {
            Arrays.fill((float[]) a, 7);
            return 0;
        });
        kernels.put("right", RIGHT.of(FamiliesF32.SUM));
        try (Scratch scratch = Scratch.forChecks(Storage.HEAP)) {
            Map<String, Verdict> verdicts =
                    Conformance.verifyAll(FamiliesF32.SUM, kernels, scratch, Depth.QUICK, () -> {});
            assertThat(verdicts.get("wrong").failure()).isNotNull();
            assertThat(verdicts.get("right").failure()).isNull();
        }
    }

    @Test
    void theHashTellsOrdersOfSummationApart() throws MismatchException {
        Reduction<Object> sum = RIGHT.of(FamiliesF32.SUM);
        Reduction<Object> split = (a, i, b, j, n) -> n <= 4096
                ? sum.reduce(a, i, b, j, n)
                : (float) (sum.reduce(a, i, b, j, 77) + sum.reduce(a, i + 77, b, j + 77, n - 77));
        long hash = Conformance.verify(FamiliesF32.SUM, sum, Storage.HEAP, Depth.QUICK);
        assertThat(Conformance.verify(FamiliesF32.SUM, sum, Storage.MIXED, Depth.QUICK))
                .isEqualTo(hash);
        assertThat(Conformance.verify(FamiliesF32.SUM, split, Storage.HEAP, Depth.QUICK))
                .isNotEqualTo(hash);
    }

    @ParameterizedTest
    @MethodSource("families")
    <K> void aSeedGivesTheSameTrialOnEveryStorage(Family<K> family) throws MismatchException {
        K kernel = new PlainKernels(family.element(), Flaw.NONE).of(family);
        Set<Long> hashes = new HashSet<>();
        for (Storage storage : Storage.values()) {
            try (Scratch scratch = Scratch.forChecks(storage)) {
                hashes.add(family.trial(family.sizing().shape(33), scratch.begin(InputPattern.RANDOM, 5))
                        .check(kernel));
            }
        }
        assertThat(hashes).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("families")
    <K> void timingOperandsCanBeCheckedAtAnySize(Family<K> family) {
        List<Shape> shapes = switch (family.sizing().dimensions()) {
            case 2 -> List.of(Shape.rows(0, 0), Shape.rows(9_000, 10), Shape.rows(2, 70_001));
            case 1 -> List.of(Shape.vector(0), Shape.vector(768), Shape.vector(200_003));
            default -> List.of(new Shape(0, 0, 0), new Shape(200, 3, 300), new Shape(3, 70_001, 2));
        };
        for (Shape shape : shapes) {
            try (Scratch scratch = Scratch.forTiming(Storage.MIXED)) {
                Trial<K> trial = family.trial(shape, scratch);
                K kernel = new PlainKernels(family.element(), Flaw.NONE).of(family);
                trial.run(kernel);
                assertThatCode(() -> trial.check(kernel)).as("%s", shape).doesNotThrowAnyException();
            }
        }
    }

    @Test
    void aSampledCheckSeesTheLastElement() {
        try (Scratch scratch = Scratch.forTiming(Storage.HEAP)) {
            Trial<Elementwise<Object>> trial =
                    MapOperation.CLAMP.on(Element.F32).trial(Shape.vector(100_001), scratch);
            assertThatThrownBy(() -> trial.check(
                            new PlainKernels(Element.F32, Flaw.DROPPED_STEP).of(MapOperation.CLAMP.on(Element.F32))))
                    .hasMessageStartingWith("out[100000]");
        }
    }
}
