package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.himada.api.DoubleMatrix;
import dev.himada.api.Doubles;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The statistics, sequences and attention through the public API, at sizes where plain loops go wrong. */
class AnalyticsTest {
    @TempDir
    static Path home;

    private static AdaptiveEngine engine;

    @BeforeAll
    static void start() {
        engine = Engines.quiet(home).start();
        engine.pause();
    }

    @AfterAll
    static void close() {
        engine.close();
    }

    @Test
    void inDeterministicModeTheSumsAndNormsOfRowsAreThoseOfEachRowAlone() {
        Random random = new Random(3);
        int rows = 19;
        try (AdaptiveEngine exact = Engines.quiet(home).deterministic(true).start()) {
            exact.tune("sum-rows.f32", Storage.HEAP, rows, 200);
            for (int cols : new int[] {5, 64, 128, 129, 256, 257, 700, 1024, 1025}) {
                double[] doubles = random.doubles((long) rows * cols, -1, 2).toArray();
                float[] floats = new float[doubles.length];
                IntStream.range(0, floats.length).forEach(i -> floats[i] = (float) doubles[i]);
                FloatMatrix singles = FloatMatrix.of(floats, rows, cols);
                DoubleMatrix wide = DoubleMatrix.of(doubles, rows, cols);
                float[][] out = new float[2][rows];
                double[][] wideOut = new double[2][rows];
                exact.rowSums(singles, Floats.of(out[0]));
                exact.rowNorms(singles, Floats.of(out[1]));
                exact.rowSums(wide, Doubles.of(wideOut[0]));
                exact.rowNorms(wide, Doubles.of(wideOut[1]));
                for (int row = 0; row < rows; row++) {
                    assertThat(new double[] {out[0][row], out[1][row], wideOut[0][row], wideOut[1][row]})
                            .as("row %d of %d columns", row, cols)
                            .containsExactly(
                                    exact.sum(singles.row(row)),
                                    exact.norm(singles.row(row)),
                                    exact.sum(wide.row(row)),
                                    exact.norm(wide.row(row)));
                }
                assertThat(exact.selectedName("norm-rows.f32", Storage.HEAP, rows, cols))
                        .startsWith("native");
            }
        }
    }

    @Test
    void columnsOfMillionsOfRowsFarFromZeroStayAccurate() {
        int rows = 3_000_000;
        float[] values = new float[2 * rows];
        for (int i = 0; i < rows; i++) {
            values[2 * i] = 10_000 + i % 3;
            values[2 * i + 1] = 411.1f;
        }
        FloatMatrix matrix = FloatMatrix.of(values, rows, 2);
        float[] out = new float[2];

        engine.columnSums(matrix, Floats.of(out));
        assertThat(out[0]).isEqualTo(10_001f * rows);
        engine.columnMeans(matrix, Floats.of(out));
        assertThat(out).containsExactly(new float[] {10_001, 411.1f}, within(1e-3f));
        engine.columnVariances(matrix, Floats.of(out));
        assertThat(out[0]).isCloseTo(2 / 3f, within(1e-6f));
        assertThat(out[1]).isZero();
        Arrays.fill(values, 411.1f);
        assertThat(engine.variance(values)).isZero();
        assertThat(engine.mean(new float[0])).isNaN();
    }

    @Test
    void anglesOfAnyMagnitudeHaveTheirSines() {
        float[] angles = {0, (float) Math.PI, 3e38f, Float.POSITIVE_INFINITY};
        engine.cos(angles, angles);
        assertThat(angles).containsExactly(1, -1, (float) StrictMath.cos(3e38f), Float.NaN);
        double[] wide = {Math.PI / 2, 1e300};
        engine.sin(wide, wide);
        assertThat(wide).containsExactly(1, StrictMath.sin(1e300));
    }

    @Test
    void runningSumsNeitherStallNorFall() {
        float[] values = new float[(1 << 24) + 4000];
        Arrays.fill(values, 1);
        engine.cumsum(values, values);
        assertThat(values[values.length - 1]).isEqualTo((float) values.length);

        Random random = new Random(1);
        double[] terms = random.doubles(100_000).map(x -> Math.pow(x, 200)).toArray();
        engine.cumsum(terms, terms);
        assertThat(terms).isSorted();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 1000, Integer.MAX_VALUE})
    void sortsAsArraysDoes(int distinct) {
        float[] specials = {-0f, Float.NaN, 0, Float.POSITIVE_INFINITY, -Float.MIN_VALUE, Float.NEGATIVE_INFINITY};
        Random random = new Random(distinct);
        for (int n : new int[] {129, 700, 300_001}) {
            float[] values = new float[n];
            for (int i = 0; i < n; i++) {
                int pick = random.nextInt(distinct);
                values[i] = pick < specials.length ? specials[pick] : pick - distinct / 2;
            }
            float[] sorted = new float[n];
            engine.sort(values, sorted);
            Arrays.sort(values);
            assertThat(Arrays.mismatch(sorted, values)).isEqualTo(-1);
        }
    }

    @Test
    void attentionOnSlicesIsTheThreeCallsForEachHead() {
        int width = 8;
        float[] values = Engines.integers(70 * 6 * width, 1);
        engine.scale(values, 0.25f, values);
        FloatMatrix all = FloatMatrix.of(values, 70, 6 * width);
        FloatMatrix out = FloatMatrix.of(new float[values.length], 70, 2 * width);

        engine.attention(
                all.slice(0, 0, 70, 16),
                all.slice(0, 16, 70, 16),
                all.slice(0, 32, 70, 16),
                AttentionLayout.heads(2).sequences(9, 61).scale(1),
                out);

        FloatMatrix weights = FloatMatrix.of(new float[61 * 61], 61, 61);
        FloatMatrix head = FloatMatrix.of(new float[61 * width], 61, width);
        engine.matmul(all.slice(9, 8, 61, width), all.transpose().slice(24, 9, width, 61), weights);
        engine.softmax(weights, weights);
        engine.matmul(weights, all.slice(9, 40, 61, width), head);
        for (int i = 0; i < 61 * width; i++) {
            assertThat(out.get(9 + i / width, 8 + i % width)).isCloseTo(head.get(i / width, i % width), within(1e-5f));
        }
    }

    @Test
    void buffersMayBeLongerThanTheirShape() {
        float[] c = {9, 9, 9};
        engine.matmul(new float[] {1, 2, 7}, new float[] {3, 4, 7, 7}, c, 1, 2, 1);
        assertThat(c).containsExactly(11, 9, 9);
        engine.gemv(new float[] {1, 2, 7}, new float[] {1, 1, 7}, c, 1, 2);
        assertThat(c).containsExactly(3, 9, 9);
        int[] ids = {9, 9, 9};
        FloatMatrix rows = FloatMatrix.of(new float[] {1, 2, 7}, 2, 1);
        engine.topK(Metric.DOT, rows, FloatCorpus.of(rows), 1, ids, c);
        assertThat(ids).containsExactly(1, 1, 9);
    }

    @Test
    void badArgumentsAreNamedBeforeAnythingIsWritten() {
        float[] sums = new float[4];
        FloatMatrix out = FloatMatrix.of(sums, 2, 2);
        FloatMatrix in = FloatMatrix.of(new float[] {1, 2, 3, 4, 5, 6}, 3, 2);
        assertThatThrownBy(() -> engine.scatterAdd(in, new int[] {0, 1, 2}, out))
                .hasMessage("ids[2] is 2 but out has 2 rows");
        assertThatThrownBy(() -> engine.gather(in, new int[] {0, -1}, out))
                .hasMessage("ids[1] is -1 but in has 3 rows");
        assertThatThrownBy(() -> engine.transpose(in, out)).hasMessage("out is 2x2 but must be 2x3");
        assertThatThrownBy(() -> engine.transpose(out, out)).hasMessageContaining("overlaps");
        assertThatThrownBy(() -> engine.subtract(out, out.row(0), out)).hasMessageContaining("overlaps row");
        assertThatThrownBy(() -> engine.conv1d(new float[2], new float[3], sums))
                .hasMessageContaining("taps has 3");
        assertThatThrownBy(() -> engine.attention(out, in, in, AttentionLayout.heads(3), out))
                .hasMessageContaining("3 heads");
        assertThatThrownBy(() -> in.slice(2, 0, 2, 1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(sums).containsOnly(0);
    }

    @Test
    void aFamilyNeedsNoTypeAndAWrongNameGetsTheNearest() {
        assertThat(engine.explain("score-dot", Storage.HEAP, 1, 8, 8).family()).isEqualTo("score-dot.f32");
        assertThatThrownBy(() -> engine.explain("sofmax", Storage.HEAP, 8))
                .hasMessageContaining("the nearest are softmax,")
                .hasMessageNotContaining("gemv");
    }

    @Test
    void gatherTakesListedRowsInAnyOrderAndNumber() {
        double[] out = new double[8];
        engine.gather(
                DoubleMatrix.of(new double[] {1, 2, 3, 4, 5, 6}, 3, 2),
                new int[] {2, 0, 2, 1},
                DoubleMatrix.of(out, 4, 2));

        assertThat(out).containsExactly(5, 6, 1, 2, 5, 6, 3, 4);
    }

    @Test
    void weightsTellTheirSize() {
        FloatMatrix matrix = FloatMatrix.of(new float[256 * 128], 256, 128);

        assertThat(FloatWeights.pack(matrix).byteSize()).isEqualTo(4 * 256 * 128);
        assertThat(FloatWeights.pack(matrix, Encoding.INT4).byteSize()).isBetween(256 * 128 / 2L, 256 * 128L);
    }
}
