package dev.himada.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.Families;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.Routine;
import dev.himada.ops.attention.Attention;
import dev.himada.ops.attention.AttentionFamily;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.routine.RoutineOp;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gives every variant of the routines and of attention masks, ties, constants, outliers, offsets and extreme magnitudes. */
class AwkwardDataTest {
    private static final Map<String, Map<String, Routine>> ROUTINES = new HashMap<>();

    enum Kind {
        RANDOM,
        MASKED,
        NANS,
        MOSTLY_NANS,
        TIES,
        CONSTANT,
        PEAK,
        OUTLIERS,
        OFFSET,
        SQUARES_OVERFLOW,
        SUMS_OVERFLOW,
        TINY;

        Block matrix(Element type, int rows, int cols, long seed) {
            Random random = new Random(seed);
            double max = type.precision().maxValue();
            int n = rows * cols;
            return of(type, rows, cols, i -> {
                double x = random.nextDouble(-1, 1);
                return switch (this) {
                    case RANDOM -> x;
                    case MASKED -> x < 0.9 ? Double.NEGATIVE_INFINITY : x;
                    case NANS -> i % 3 == 0 ? Double.NaN : x;
                    case MOSTLY_NANS -> x < 0.998 ? Double.NaN : x < 0.999 ? Double.NEGATIVE_INFINITY : x;
                    case TIES -> x < 0 ? -0.0 : x < 0.5 ? 0 : 1;
                    case CONSTANT -> max / 3;
                    case PEAK -> Math.min(i, n - i);
                    case OUTLIERS -> Math.abs(x) > 0.99 ? 1e12 * x : x;
                    case OFFSET -> 1e6 + x;
                    case SQUARES_OVERFLOW -> x * Math.sqrt(max);
                    case SUMS_OVERFLOW -> x * max;
                    case TINY -> x * Math.sqrt(type.precision().minNormal());
                };
            });
        }
    }

    private static Block of(Element type, int rows, int cols, IntToDoubleFunction value) {
        Memory memory = Memory.onHeap(type, rows * cols);
        for (int i = 0; i < rows * cols; i++) {
            type.set(memory, i, value.applyAsDouble(i));
        }
        return Block.dense(memory, rows, cols);
    }

    private static double[] column(Element type, Block matrix, int col) {
        return IntStream.range(0, matrix.rows())
                .mapToDouble(row -> type.get(matrix.memory(), matrix.at(row, col)))
                .toArray();
    }

    private static Map<String, Routine> variants(RoutineOp op, Element type) {
        synchronized (ROUTINES) {
            return ROUTINES.computeIfAbsent(
                    op + "." + type, key -> Subjects.all().kernels(op.on(type), Storage.HEAP));
        }
    }

    /** Returns each variant's statistic of some values, taken as a vector and as a column. */
    private static Map<String, Double> statistics(boolean variance, Element type, double[] values) {
        Block vector = of(type, 1, values.length, i -> values[i]);
        Block matrix = of(type, values.length, 2, i -> i % 2 == 0 ? 1 : values[i / 2]);
        Map<String, Double> results = new HashMap<>();
        variants(variance ? RoutineOp.VARIANCE : RoutineOp.MEAN, type)
                .forEach((name, kernel) -> results.put(name, kernel.run(vector, vector, Routine.NO_INDICES, vector)));
        variants(variance ? RoutineOp.VARIANCE_COLUMNS : RoutineOp.MEAN_COLUMNS, type)
                .forEach((name, kernel) -> {
                    Block out = of(type, 1, 2, i -> -1);
                    kernel.run(matrix, matrix, Routine.NO_INDICES, out);
                    assertThat(type.get(out.memory(), 0)).isEqualTo(variance ? 0 : 1);
                    results.put(name + " by column", type.get(out.memory(), 1));
                });
        return results;
    }

    @ParameterizedTest
    @CsvSource({"F32, 1.5e19, 1e35", "F64, 1.2e154, 1e305"})
    void aStatisticThatTheTypeCanHoldIsReturned(Element type, double spread, double large) {
        assertThat(statistics(true, type, new double[] {spread, -spread}).values())
                .allSatisfy(variance -> assertThat(variance).isCloseTo(spread * spread, withinPercentage(1e-4)));
        for (double value : new double[] {type.round(large), type.precision().maxValue()}) {
            double[] copies = new double[10_000];
            Arrays.fill(copies, value);
            assertThat(statistics(false, type, copies).values())
                    .allSatisfy(mean -> assertThat(mean).isCloseTo(value, withinPercentage(1e-4)));
            assertThat(statistics(true, type, copies).values()).containsOnly(0.0);
        }
    }

    @Property(tries = 120, seed = "1")
    void statisticsKeepTheirBounds(
            @ForAll Kind kind, @ForAll boolean wide, @ForAll @IntRange(min = 1, max = 700) int n, @ForAll long seed) {
        Element type = wide ? Element.F64 : Element.F32;
        double[] values = column(type, kind.matrix(type, n, 1, seed), 0);
        double special = Arrays.stream(values).filter(x -> !Double.isFinite(x)).reduce(0, Double::sum);
        if (special != 0) {
            assertThat(statistics(false, type, values).values()).containsOnly(special);
            assertThat(statistics(true, type, values).values()).containsOnly(Double.NaN);
            return;
        }
        BigDecimal count = BigDecimal.valueOf(n);
        BigDecimal sum = Arrays.stream(values).mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
        double variance = Arrays.stream(values)
                .mapToObj(x -> new BigDecimal(x).pow(2))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .multiply(count)
                .subtract(sum.pow(2))
                .divide(count.pow(2), MathContext.DECIMAL128)
                .doubleValue();
        double epsilon = type.precision().epsilon();
        double delta =
                Arrays.stream(values).map(x -> 131 * epsilon * Math.abs(x) / n).sum();
        statistics(false, type, values)
                .forEach((name, mean) -> assertThat(mean)
                        .as(name)
                        .isCloseTo(sum.divide(count, MathContext.DECIMAL128).doubleValue(), within(delta)));
        double error = 400 * epsilon * (variance + (kind == Kind.CONSTANT ? 0 : delta * delta))
                + 2 * type.precision().minValue();
        statistics(true, type, values)
                .forEach((name, found) -> assertThat(found).as(name).isCloseTo(type.round(variance), within(error)));
    }

    @Property(tries = 150, seed = "2")
    void largestIsTheStartOfAStableSort(@ForAll Kind kind, @ForAll boolean wide, @ForAll long seed) {
        Element type = wide ? Element.F64 : Element.F32;
        Random random = new Random(seed);
        int n = (int) Math.pow(50_000, Math.sqrt(random.nextDouble()));
        int k = (int) Math.pow(Math.min(n, 500), random.nextDouble());
        Block in = kind.matrix(type, 1, n, seed);
        int[] expected = IntStream.range(0, n)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> 0.0 - type.get(in.memory(), i)))
                .limit(k)
                .mapToInt(i -> i)
                .toArray();
        variants(RoutineOp.LARGEST, type).forEach((name, kernel) -> {
            int[] indices = new int[k];
            kernel.run(in, in, indices, of(type, 1, k, i -> 0));
            assertThat(indices).as(name).isEqualTo(expected);
        });
    }

    @ParameterizedTest
    @CsvSource({"F32, 1000000, 1, 1", "F64, 1000000, 1, 1", "F32, 40000, 3, 5", "F32, 5000, 2, 70000"})
    void aScatterKeepsTheBoundOfASum(Element type, int rows, int cols, int targets) {
        Block in = of(type, rows, cols, i -> 0.1);
        int[] ids =
                IntStream.range(0, rows).map(i -> i % 10 == 0 ? 0 : targets - 1).toArray();
        double expected = 7 + type.round(0.1) * (targets == 1 ? rows : rows - rows / 10);
        variants(RoutineOp.SCATTER_ADD, type).forEach((name, kernel) -> {
            Block out = of(type, targets, cols, i -> 7);
            kernel.run(in, in, ids, out);
            assertThat(column(type, out, cols - 1)[targets - 1])
                    .as(name)
                    .isCloseTo(expected, within(128 * type.precision().epsilon() * expected));
        });
    }

    @ParameterizedTest
    @CsvSource({"F32, 10", "F32, 300", "F64, 10", "F64, 300"})
    void aGramOfTinyAndOrdinaryValuesKeepsItsBound(Element type, int rows) {
        int cols = 140;
        double tiny = Math.sqrt(type.precision().minNormal()) / 30;
        Block in = of(type, rows, cols, i -> i % cols == 5 ? 1e9 : tiny * (i % 9 - 6));
        double[] last = column(type, in, cols - 1);
        variants(RoutineOp.GRAM, type).forEach((name, kernel) -> {
            Block out = of(type, cols, cols, i -> -1);
            kernel.run(in, in, Routine.NO_INDICES, out);
            double[] found = column(type, out, cols - 1);
            assertThat(column(type, out, 5)[5]).as(name).isCloseTo(1e18 * rows, withinPercentage(0.01));
            assertThat(found[5]).as(name).isCloseTo(1e9 * Arrays.stream(last).sum(), withinPercentage(0.01));
            assertThat(found[cols - 1])
                    .as(name)
                    .isCloseTo(Arrays.stream(last).map(x -> x * x).sum(), withinPercentage(0.01));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"sin", "cos"})
    @SuppressWarnings("unchecked")
    void largeAnglesAreRightNextToZerosAndAmongOthers(String function) {
        DoubleUnaryOperator exact = function.equals("sin") ? StrictMath::sin : StrictMath::cos;
        Random random = new Random(3);
        float[] angles = new float[3000];
        for (int i = 0; i < angles.length; i++) {
            float first = (float) Math.scalb(random.nextDouble(-2, 2), i % 60);
            angles[i] = i % 97 == 0 ? Float.NaN : first;
            for (float x = first, step = 0; step < 100; step++, x = Math.nextUp(x)) {
                angles[i] = Math.abs(exact.applyAsDouble(x)) < Math.abs(exact.applyAsDouble(angles[i])) ? x : angles[i];
            }
        }
        Family<Elementwise<Object>> family = (Family<Elementwise<Object>>) Families.named(function + ".f32");
        Subjects.all().kernels(family, Storage.HEAP).forEach((name, kernel) -> {
            float[] out = angles.clone();
            kernel.map(out, 0, out, 0, out, 0, out.length, 0, 0);
            for (int i = 0; i < out.length; i++) {
                float expected = (float) exact.applyAsDouble(angles[i]);
                float error = Float.isNaN(expected) ? 0 : 3 * Math.ulp(expected);
                assertThat(out[i]).as("%s of %s", name, angles[i]).isCloseTo(expected, within(error));
            }
        });
    }

    private static double[] attend(Attention kernel, Element type, Block q, Block k, Block v) {
        Block out = of(type, q.rows(), (int) v.cols(), i -> -1);
        kernel.attend(q, k, v, new Attention.Sequences(1, 1, new int[] {q.rows()}, new int[] {k.rows()}, true), 1, out);
        return column(type, out, (int) v.cols() - 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void whatAMaskHidesNeverReachesAResult(Element type) {
        Subjects.all().kernels(new AttentionFamily(type), Storage.HEAP).forEach((name, kernel) -> {
            for (double special : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
                Block ones = of(type, 3, 1, i -> 1);
                assertThat(attend(kernel, type, ones, ones, of(type, 3, 1, i -> i < 2 ? 5 + 2 * i : special)))
                        .as(name)
                        .containsExactly(5, 6, special);

                // The 110 queries are the last of 330 keys, and the first 60 of them see only ordinary ones.
                Block q = Kind.RANDOM.matrix(type, 110, 5, 1);
                Block k = Kind.RANDOM.matrix(type, 330, 5, 2);
                Block v = Kind.RANDOM.matrix(type, 330, 5, 3);
                double[] clean = attend(kernel, type, q, k, v);
                type.set(v.memory(), v.at(280, 4), special);
                type.set(v.memory(), v.at(290, 0), special);
                type.set(k.memory(), k.at(300, 0), special);
                double[] spoilt = attend(kernel, type, q, k, v);
                assertThat(spoilt).as(name).startsWith(Arrays.copyOf(clean, 60));
                assertThat(Arrays.copyOfRange(spoilt, 60, 80)).as(name).containsOnly(special);
            }
        });
    }
}
