package dev.himada.encoded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.internal.Views;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.FamiliesEncoded;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OffCentreSearchTest {
    private static final int ROWS = 3000;
    private static final int COLS = 100;
    private static final int QUERIES = 40;
    private static final int K = 10;
    private static final List<Encoding> SCALED = List.of(Encoding.INT8, Encoding.INT4, Encoding.BINARY);
    private static AdaptiveEngine engine;

    enum Kind {
        OFFSET,
        FAR_OFFSET,
        NON_NEGATIVE,
        SPARSE,
        WIDE_COLUMN,
        SHIFTED_COLUMN,
        OFFSET_AND_WIDE_COLUMNS;

        float[] values(int rows, long seed) {
            float[] values = Vectors.gaussian(rows * COLS, seed);
            for (int i = 0; i < values.length; i++) {
                float x = values[i];
                values[i] = switch (this) {
                    case OFFSET -> x + 30;
                    case FAR_OFFSET -> x + 1000;
                    case NON_NEGATIVE -> Math.abs(x);
                    case SPARSE -> Math.max(0, x - 1.25f);
                    case WIDE_COLUMN -> i % COLS == 5 ? 1000 * x : x;
                    case SHIFTED_COLUMN -> i % COLS == 5 ? x + 300 : x;
                    case OFFSET_AND_WIDE_COLUMNS -> i % COLS % 40 == 5 ? 100 * x : x + 20;
                };
            }
            return values;
        }

        FloatMatrix rows() {
            return FloatMatrix.of(values(ROWS, 1), ROWS, COLS);
        }

        FloatMatrix queries() {
            return FloatMatrix.of(values(QUERIES, 2), QUERIES, COLS);
        }

        /** Far from the origin, floats cannot tell the cosines apart. */
        List<Metric> metrics() {
            return this == FAR_OFFSET ? List.of(Metric.DOT, Metric.SQUARED_DISTANCE) : List.of(Metric.values());
        }
    }

    @BeforeAll
    static void start(@TempDir Path home) {
        engine = Engines.quiet(home).deterministic(true).start();
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private static int[] best(Metric metric, FloatMatrix queries, FloatCorpus corpus) {
        int[] ids = new int[queries.rows() * K];
        engine.topK(metric, queries, corpus, K, ids, new float[ids.length]);
        return ids;
    }

    private static float[] scores(AdaptiveEngine on, Metric metric, Floats query, FloatCorpus corpus) {
        float[] scores = new float[corpus.candidates()];
        on.score(metric, query, corpus, Floats.of(scores));
        return scores;
    }

    private static double recall(int[] right, int[] found) {
        return IntStream.range(0, found.length)
                .map(i -> (int) Arrays.stream(right, i / K * K, i / K * K + K)
                        .filter(id -> id == found[i])
                        .count())
                .average()
                .orElseThrow();
    }

    @Test
    void bitsTellApartRowsThatAreAllPositive() {
        FloatMatrix rows = FloatMatrix.of(new float[] {1, 9, 1, 9, 9, 1, 9, 1}, 2, 4);
        int[] ids = new int[2];
        float[] distances = new float[2];
        engine.topK(Metric.SQUARED_DISTANCE, rows.row(1), FloatCorpus.of(rows).encode(Encoding.BINARY), ids, distances);
        assertThat(ids).containsExactly(1, 0);
        assertThat(distances).containsExactly(new float[] {0, 256}, within(1e-3f));
    }

    /** Gaussian rows around the origin give about 0.98, 0.83 and 0.3, and bits give 0.65 after rescoring. */
    @ParameterizedTest
    @EnumSource
    void recallIsAboutThatOfCentredRows(Kind kind) {
        FloatMatrix rows = kind.rows();
        FloatMatrix queries = kind.queries();
        FloatCorpus full = FloatCorpus.of(rows);
        for (Encoding encoding : SCALED) {
            FloatCorpus narrow = full.encode(encoding);
            for (Metric metric : kind.metrics()) {
                int[] right = best(metric, queries, full);
                assertThat(recall(right, best(metric, queries, narrow)))
                        .as("%s, %s", encoding, metric)
                        .isGreaterThan(new double[] {0.96, 0.8, 0.15}[SCALED.indexOf(encoding)]);
                assertThat(recall(right, best(metric, queries, narrow.withRescoring(rows, 50))))
                        .as("%s, %s, rescored", encoding, metric)
                        .isGreaterThan(encoding == Encoding.BINARY ? 0.5 : 0.99);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPrefilterStaysExactAndItsBoundOnDistancesTight(Kind kind) {
        FloatCorpus full = FloatCorpus.of(kind.rows());
        FloatCorpus prefiltered = full.withPrefilter(Encoding.INT8);
        FloatMatrix queries = kind.queries();
        for (int q = 0; q < 8; q++) {
            FloatMatrix query = queries.slice(q, 0, 1, COLS);
            assertThat(best(Metric.SQUARED_DISTANCE, query, prefiltered))
                    .isEqualTo(best(Metric.SQUARED_DISTANCE, query, full));
            assertThat(ScoredRows.of(engine, Metric.SQUARED_DISTANCE, queries.row(q), prefiltered)
                            .rows())
                    .hasValueLessThan(ROWS / 8);
        }
    }

    @ParameterizedTest
    @EnumSource
    void noScoreIsBetterThanThePrefiltersBound(Kind kind) {
        Random random = new Random(6);
        for (int exponent : new int[] {-38, 0, 30}) {
            float[] values = kind.values(300, exponent);
            for (int i = 0; i < values.length; i++) {
                // The second half of the rows are near copies of the first row.
                float near = values[i % COLS] + random.nextInt(-1, 2) * Math.ulp(values[i % COLS]);
                values[i] = i < values.length / 2 ? Math.scalb(values[i], exponent) : near;
            }
            FloatMatrix rows = FloatMatrix.of(values, 300, COLS);
            FloatCorpus full = FloatCorpus.of(rows);
            for (Encoding encoding : SCALED) {
                assertBounded(rows, full, encoding);
            }
        }
    }

    private static void assertBounded(FloatMatrix rows, FloatCorpus full, Encoding encoding) {
        Prefilter prefilter = Views.of(full.withPrefilter(encoding)).prefilter();
        for (Metric metric : Metric.values()) {
            for (int q = 0; q < 3; q++) {
                float[] bounds = Engines.bounds(engine, metric, rows.row(q), prefilter);
                float[] scores = scores(engine, metric, rows.row(q), full);
                int sign = metric == Metric.SQUARED_DISTANCE ? -1 : 1;
                assertThat(IntStream.range(0, bounds.length).filter(i -> !(sign * bounds[i] >= sign * scores[i])))
                        .as("%s, %s", encoding, metric)
                        .isEmpty();
            }
        }
    }

    @Test
    void filtersIdsAndBatchesGiveTheSameScores() {
        FloatMatrix queries = Kind.OFFSET_AND_WIDE_COLUMNS.queries();
        BitSet half = BitSet.valueOf(new Random(3).longs(ROWS / 64).toArray());
        int[] listed = new Random(4).ints(700, 0, ROWS).toArray();
        for (Encoding encoding : SCALED) {
            FloatCorpus narrow =
                    FloatCorpus.of(Kind.OFFSET_AND_WIDE_COLUMNS.rows()).encode(encoding);
            for (Metric metric : Metric.values()) {
                float[] batch = new float[QUERIES * listed.length];
                engine.score(
                        metric,
                        queries,
                        narrow.withIds(listed).withFilter(half),
                        FloatMatrix.of(batch, QUERIES, listed.length));
                float[] expected = new float[batch.length];
                for (int q = 0; q < QUERIES; q++) {
                    float[] all = scores(engine, metric, queries.row(q), narrow);
                    for (int i = 0; i < listed.length; i++) {
                        expected[q * listed.length + i] = half.get(listed[i]) ? all[listed[i]] : Float.NaN;
                    }
                }
                assertThat(batch).isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"INT8", "INT4", "BINARY"})
    void everyVariantGivesTheSameScores(Encoding encoding, @TempDir Path home) {
        Floats query = Kind.NON_NEGATIVE.queries().row(0);
        FloatCorpus narrow = FloatCorpus.of(Kind.NON_NEGATIVE.rows()).encode(encoding);
        String family = FamiliesEncoded.score(RowFormat.of(encoding)).name();
        List<String> variants;
        try (AdaptiveEngine other = Engines.quiet(home).threads(2).start()) {
            variants = other.variants(family);
        }
        for (String variant : variants) {
            try (AdaptiveEngine pinned =
                    Engines.quiet(home).threads(2).pin(family, variant).start()) {
                for (Metric metric : Metric.values()) {
                    assertThat(scores(pinned, metric, query, narrow))
                            .as(variant)
                            .isEqualTo(scores(engine, metric, query, narrow));
                }
            }
        }
    }

    @Test
    void theHammingDistanceIsThatOfTheRowsOwnSigns() {
        FloatMatrix rows = Kind.SPARSE.rows();
        EncodedMatrix signs = EncodedMatrix.encode(rows, Encoding.BINARY);
        FloatCorpus centred = FloatCorpus.of(rows).encode(Encoding.BINARY);
        Bytes query = Bytes.of(signs.bytes(7));
        float[] expected = new float[ROWS];
        float[] distances = new float[ROWS];
        engine.hamming(query, FloatCorpus.of(signs), Floats.of(expected));
        engine.hamming(query, centred, Floats.of(distances));
        assertThat(distances).isEqualTo(expected);
        int[] ids = new int[1];
        float[] least = new float[1];
        engine.topKHamming(query, centred.withIds(3, 7, 9), ids, least);
        assertThat(ids).containsExactly(7);
        assertThat(least).containsExactly(0);
    }

    @Test
    void centredRowsAreRoundedAsTheyAre() {
        FloatMatrix rows = FloatMatrix.of(Vectors.gaussian(ROWS * COLS, 1), ROWS, COLS);
        for (Encoding encoding : SCALED) {
            assertThat(scores(
                            engine,
                            Metric.DOT,
                            rows.row(0),
                            FloatCorpus.of(rows).encode(encoding)))
                    .isEqualTo(scores(
                            engine, Metric.DOT, rows.row(0), FloatCorpus.of(EncodedMatrix.encode(rows, encoding))));
        }
    }

    @Test
    void zerosAndValuesThatAreNotFiniteKeepTheirRules() {
        float[] values = Kind.OFFSET.values(50, 1);
        Arrays.fill(values, 0, COLS, 0);
        FloatMatrix rows = FloatMatrix.of(values, 50, COLS);
        float[] odd = new float[COLS];
        for (Encoding encoding : SCALED) {
            FloatCorpus narrow = FloatCorpus.of(rows).encode(encoding);
            assertThat(scores(engine, Metric.COSINE, rows.row(1), narrow)[0]).isNaN();
            assertThat(scores(engine, Metric.COSINE, rows.row(0), narrow)[1]).isNaN();
            assertThat(scores(engine, Metric.DOT, rows.row(1), narrow)[0]).isZero();
            Arrays.fill(odd, Float.MAX_VALUE);
            assertThat(scores(engine, Metric.COSINE, Floats.of(odd), narrow)[1]).isCloseTo(1, within(1e-3f));
            odd[3] = Float.POSITIVE_INFINITY;
            for (Metric metric : Metric.values()) {
                assertThat(scores(engine, metric, Floats.of(odd), narrow)[1]).isNaN();
            }
        }
        values[2 * COLS + 3] = Float.NaN;
        assertThatThrownBy(() -> FloatCorpus.of(rows).encode(Encoding.BINARY))
                .hasMessageContaining("row 2 and column 3 is NaN");
    }

    @Test
    void aRowIsNearItselfAtAnyShapeAndMagnitude() {
        Random random = new Random(5);
        for (int trial = 0; trial < 200; trial++) {
            int count = random.nextInt(1, 30);
            int cols = random.nextInt(1, 70);
            int exponent = random.nextInt(-110, 90);
            float[] values = Vectors.gaussian(count * cols, trial);
            for (int i = 0; i < values.length; i++) {
                values[i] = Math.scalb(values[i] + trial % 4 * 10, exponent);
            }
            FloatMatrix rows = FloatMatrix.of(values, count, cols);
            FloatCorpus narrow = FloatCorpus.of(rows).encode(Encoding.INT8);
            for (FloatCorpus corpus : List.of(narrow, narrow.encode(Encoding.INT8))) {
                assertThat(scores(engine, Metric.COSINE, rows.row(0), corpus)[0])
                        .as("trial %d", trial)
                        .isCloseTo(1, within(1e-3f));
            }
        }
        assertThat(FloatCorpus.of(FloatMatrix.of(new float[0], 0, 5))
                        .encode(Encoding.BINARY)
                        .candidates())
                .isZero();
        assertThat(FloatCorpus.of(FloatMatrix.of(new float[0], 5, 0))
                        .encode(Encoding.BINARY)
                        .candidates())
                .isEqualTo(5);
    }
}
