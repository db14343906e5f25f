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

class EncodedSearchTest {
    private static final int ROWS = 6000;
    private static final int COLS = 70;
    private static AdaptiveEngine engine;

    private final float[] values = Vectors.gaussian(ROWS * COLS, 1);
    private final FloatMatrix rows = FloatMatrix.of(values, ROWS, COLS);

    /** The engine is deterministic, so that equal results have equal bits whichever variant runs. */
    @BeforeAll
    static void start(@TempDir Path home) {
        engine = Engines.quiet(home).deterministic(true).start();
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private static List<String> top(Metric metric, FloatMatrix queries, FloatCorpus corpus, int k) {
        int[] ids = new int[queries.rows() * k];
        float[] scores = new float[ids.length];
        int found = engine.topK(metric, queries, corpus, k, ids, scores);
        return IntStream.range(0, ids.length)
                .filter(i -> i % k < found)
                .mapToObj(i -> ids[i] + ": " + scores[i])
                .toList();
    }

    private void assertPrefilterChangesNothing(FloatCorpus corpus, FloatMatrix queries) {
        for (Encoding encoding : List.of(Encoding.INT8, Encoding.INT4, Encoding.BINARY)) {
            FloatCorpus prefiltered = corpus.withPrefilter(encoding);
            for (Metric metric : Metric.values()) {
                for (int q = 0; q < queries.rows(); q++) {
                    FloatMatrix some = queries.slice(q, 0, q == 0 ? 3 : 1, COLS);
                    int k = q % 2 == 0 ? 10 : 1;
                    assertThat(top(metric, some, prefiltered, k))
                            .as("%s, %s, query %d", encoding, metric, q)
                            .isEqualTo(top(metric, some, corpus, k));
                }
            }
        }
    }

    @Test
    void aPrefilterKeepsTiesAndOddValues() {
        for (int row = 50; row < ROWS; row += 400) {
            System.arraycopy(values, 0, values, row * COLS, COLS);
        }
        Arrays.fill(values, 3 * COLS, 4 * COLS, 0);
        values[4 * COLS] = Float.NaN;
        values[5 * COLS] = Float.POSITIVE_INFINITY;
        for (int i = 0; i < COLS; i++) {
            values[6 * COLS + i] = values[i] * 1e30f;
            values[7 * COLS + i] = values[COLS + i] * 1e-30f;
        }
        assertPrefilterChangesNothing(FloatCorpus.of(rows), rows.slice(0, 0, 12, COLS));
    }

    @Test
    void aPrefilterKeepsFiltersIdsAndNorms() {
        FloatMatrix queries = FloatMatrix.of(Vectors.gaussian(4 * COLS, 2), 4, COLS);
        float[] norms = new float[ROWS];
        engine.rowNorms(rows, Floats.of(norms));
        norms[9] /= 100;
        BitSet few = new BitSet();
        few.set(20, 25);
        BitSet half = BitSet.valueOf(new Random(3).longs(ROWS / 64).toArray());
        FloatCorpus corpus = FloatCorpus.of(rows);
        assertPrefilterChangesNothing(corpus.withNorms(Floats.of(norms)), queries);
        assertPrefilterChangesNothing(corpus.withFilter(few), queries);
        assertPrefilterChangesNothing(
                corpus.withFilter(half)
                        .withIds(new Random(4).ints(5000, 0, ROWS).toArray()),
                queries);
    }

    @Test
    void aPrefilterTellsNearlyEqualRowsApart() {
        for (int i = values.length - 1; i >= COLS; i--) {
            values[i] = 1000 + values[i % COLS] + values[i] * 1e-3f;
        }
        assertPrefilterChangesNothing(FloatCorpus.of(rows), rows.slice(1, 0, 8, COLS));
    }

    @ParameterizedTest
    @EnumSource
    void encodedScoresAreNearTheTrueOnesAndRescoringGivesThose(Encoding encoding) {
        FloatCorpus full = FloatCorpus.of(rows);
        FloatCorpus narrow = full.encode(encoding);
        float[] expected = new float[ROWS];
        float[] scores = new float[ROWS];
        engine.score(Metric.COSINE, rows.row(0), full, Floats.of(expected));
        engine.score(Metric.COSINE, rows.row(0), narrow, Floats.of(scores));
        assertThat(scores)
                .containsExactly(expected, within(new float[] {2e-4f, 2e-3f, 1e-2f, 0.1f, 0.4f}[encoding.ordinal()]));
        FloatMatrix queries = rows.slice(0, 0, 2, COLS);
        for (Metric metric : Metric.values()) {
            assertThat(top(metric, queries, narrow.withRescoring(rows, 2000), 3))
                    .isEqualTo(top(metric, queries, full, 3));
        }
    }

    @Test
    void theHammingDistanceCountsUnlikeBits() {
        FloatCorpus corpus = FloatCorpus.of(EncodedMatrix.ofBits(Bytes.of(new byte[] {-1, -1, 1, 0, 0, 0x0F}), 3, 12));
        float[] distances = new float[3];
        engine.hamming(Bytes.of(new byte[2]), corpus, Floats.of(distances));
        assertThat(distances).containsExactly(12, 1, 0);
        int[] ids = new int[3];
        assertThat(engine.topKHamming(Bytes.of(new byte[2]), corpus, ids, distances))
                .isEqualTo(3);
        assertThat(ids).containsExactly(2, 1, 0);
        assertThatThrownBy(() -> engine.topKHamming(Bytes.of(new byte[3]), corpus, ids, distances))
                .hasMessageContaining("3 bytes");
        assertThatThrownBy(() -> engine.topKHamming(Bytes.of(new byte[2]), FloatCorpus.of(rows), ids, distances))
                .hasMessageContaining("needs a corpus of bits");
    }

    @Test
    void optionsThatDoNotFitAreRefused() {
        FloatCorpus corpus = FloatCorpus.of(rows);
        assertThatThrownBy(() -> corpus.withPrefilter(Encoding.F16))
                .hasMessage("a prefilter is INT8, INT4 or BINARY, not F16");
        assertThatThrownBy(() -> corpus.withRescoring(rows, 5)).hasMessageContaining("not encoded");
        FloatCorpus narrow = corpus.encode(Encoding.INT8);
        assertThatThrownBy(() -> narrow.withPrefilter(Encoding.INT8)).hasMessageContaining("is encoded");
        assertThatThrownBy(() -> narrow.withRescoring(rows.slice(0, 0, 5, COLS), 5))
                .hasMessageContaining("5 rows");
    }
}
