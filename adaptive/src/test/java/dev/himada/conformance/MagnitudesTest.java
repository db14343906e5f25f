package dev.himada.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.Families;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.SearchRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gives every variant vectors whose squares overflow or underflow, and rows that are far from zero. */
class MagnitudesTest {
    private static final Offset<Double> CLOSE = within(1e-5);

    /** Each repeats its values to a length that is all tail, one that is fused, and one that is cut into pieces. */
    private static final List<Integer> LENGTHS = List.of(2, 384, 40_000);

    static Stream<Arguments> extremes() {
        return Stream.of(
                Arguments.of(Element.F32, 1e19),
                Arguments.of(Element.F32, 8e37),
                Arguments.of(Element.F32, 1e-24),
                Arguments.of(Element.F32, (double) Float.MIN_VALUE),
                Arguments.of(Element.F64, 1e170),
                Arguments.of(Element.F64, 4e307),
                Arguments.of(Element.F64, 1e-170),
                Arguments.of(Element.F64, Double.MIN_VALUE));
    }

    private static Memory repeated(Element type, int n, double... values) {
        Memory memory = Memory.onHeap(type, n);
        for (int i = 0; i < n; i++) {
            type.set(memory, i, values[i % values.length]);
        }
        return memory;
    }

    @SuppressWarnings("unchecked")
    private static <K> Map<String, K> kernels(String operation, Element type) {
        return Subjects.all().kernels((Family<K>) Families.named(operation + "." + type.label()), Storage.HEAP);
    }

    @ParameterizedTest
    @MethodSource("extremes")
    void aCosineDoesNotDependOnMagnitude(Element type, double scale) {
        for (int n : LENGTHS) {
            Object extreme = repeated(type, n, 3 * scale, 4 * scale).array;
            Object plain = repeated(type, n, 4, 3).array;
            MagnitudesTest.<Reduction<Object>>kernels("cosine", type).forEach((name, cosine) -> {
                assertThat(cosine.reduce(extreme, 0, extreme, 0, n)).as(name).isCloseTo(1, CLOSE);
                assertThat(cosine.reduce(extreme, 0, plain, 0, n)).as(name).isCloseTo(0.96, CLOSE);
                assertThat(cosine.reduce(plain, 0, extreme, 0, n)).as(name).isCloseTo(0.96, CLOSE);
            });
        }
    }

    @ParameterizedTest
    @MethodSource("extremes")
    void extremeRowsAndQueriesRankAsOrdinaryOnes(Element type, double scale) {
        Memory rows = repeated(type, 8, 0, 0, 4 * scale, 3 * scale, 1, 0, 3 * scale, 4 * scale);
        Memory norms = repeated(type, 4, 0, 5 * scale, 1, 5 * scale);
        for (Memory query : List.of(repeated(type, 2, 3, 4), repeated(type, 2, 3 * scale, 4 * scale))) {
            for (Memory stored : Arrays.asList(null, norms)) {
                Corpus corpus = new Corpus(rows, 0, 2, 4, 2, false, stored, 0, null, 4, null, null);
                MagnitudesTest.<ScoreKernel>kernels("score-cosine", type).forEach((name, scorer) -> {
                    int[] ids = new int[4];
                    Object scores = Memory.onHeap(type, 4).array;
                    SearchRequest.of(Metric.COSINE, query, 0, 2, 1, corpus)
                            .select(4, ids, scores)
                            .runOn(scorer);
                    assertThat(ids).as(name).containsExactly(3, 1, 2, 0);
                    assertThat(IntStream.range(0, 3)
                                    .mapToDouble(i -> type.get(scores, i))
                                    .toArray())
                            .as(name)
                            .containsExactly(new double[] {1, 0.96, 0.6}, CLOSE);
                    assertThat(type.get(scores, 3)).as(name).isNaN();
                });
            }
        }
    }

    private static void assertRows(
            String operation,
            Element type,
            double epsilon,
            double[] values,
            IntFunction<double[]> expected,
            Offset<Double> error) {
        for (int n : LENGTHS) {
            MagnitudesTest.<Rowwise<Object>>kernels(operation, type).forEach((name, kernel) -> {
                Object row = repeated(type, n, values).array;
                kernel.apply(row, 0, n, row, 0, n, 1, n, null, 0, null, 0, epsilon);
                assertThat(new double[] {type.get(row, 0), type.get(row, n - 1)})
                        .as("%s by %s at length %d", operation, name, n)
                        .containsExactly(expected.apply(n), error);
            });
        }
    }

    @ParameterizedTest
    @MethodSource("extremes")
    void aNormalisationDoesNotDependOnMagnitude(Element type, double scale) {
        double[] opposite = {4 * scale, -4 * scale};
        assertRows("normalize", type, 0, opposite, n -> new double[] {1 / Math.sqrt(n), -1 / Math.sqrt(n)}, CLOSE);
        assertRows("rms-norm", type, 0, opposite, n -> new double[] {1, -1}, CLOSE);
        assertRows("layer-norm", type, 0, opposite, n -> new double[] {1, -1}, CLOSE);
        // The mean lies seven deviations from zero, for which the contract allows 910 epsilons.
        assertRows("layer-norm", type, 0, new double[] {4 * scale, 3 * scale}, n -> new double[] {1, -1}, within(1e-4));
    }

    @ParameterizedTest
    @ValueSource(doubles = {411.1, 12.7, 0.1, -7e12, 3e38})
    void theLayerNormOfAConstantRowIsZero(double value) {
        for (Element type : List.of(Element.F32, Element.F64)) {
            assertRows("layer-norm", type, 1e-12, new double[] {value}, n -> new double[] {0, 0}, within(0.0));
        }
    }

    @Test
    void aSubnormalMeanKeepsItsDigits() {
        for (Element type : List.of(Element.F32, Element.F64)) {
            double least = type == Element.F32 ? Float.MIN_VALUE : Double.MIN_VALUE;
            assertRows(
                    "layer-norm",
                    type,
                    0x1p-20,
                    new double[] {least, 0},
                    n -> new double[] {512 * least, -512 * least},
                    within(least));
        }
    }
}
