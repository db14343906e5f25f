package dev.himada.encoded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.VectorIndex;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Screens and prefilters skip the surplus copies of a row, which must change no result. */
class RepeatedRowsTest {
    private static final int ROWS = 9000;
    private static final int COLS = 32;
    private static final int QUERIES = 8;
    private static final int K = 10;
    private static AdaptiveEngine engine;

    private final FloatMatrix queries = FloatMatrix.of(Vectors.gaussian(QUERIES * COLS, 2), QUERIES, COLS);
    private final float[] values = Vectors.gaussian(ROWS * COLS, 1);
    private final FloatMatrix rows = FloatMatrix.of(values, ROWS, COLS);

    /** A sixth of the rows are zeros, and the others copies of five rows. A few copies differ in their last element. */
    RepeatedRowsTest() {
        Random random = new Random(3);
        float[] originals = Arrays.copyOf(values, 6 * COLS);
        Arrays.fill(originals, 0, COLS, 0);
        for (int row = 0; row < ROWS; row++) {
            System.arraycopy(originals, random.nextInt(6) * COLS, values, row * COLS, COLS);
            values[row * COLS + COLS - 1] += row % 500 == 499 ? 0.01f : 0;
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

    private int[] sorted(Metric metric, int query, FloatCorpus corpus, IntStream candidates) {
        float[] scores = new float[ROWS];
        engine.score(metric, queries.row(query), corpus, Floats.of(scores));
        int sign = metric == Metric.SQUARED_DISTANCE ? 1 : -1;
        return candidates
                .boxed()
                .sorted(Comparator.<Integer>comparingDouble(id -> sign * scores[id] + 0.0)
                        .thenComparing(id -> id))
                .limit(K)
                .mapToInt(id -> id)
                .toArray();
    }

    private int[] best(Metric metric, int first, int count, FloatCorpus corpus) {
        int[] ids = new int[count * K];
        engine.topK(metric, queries.slice(first, 0, count, COLS), corpus, K, ids, new float[ids.length]);
        return ids;
    }

    @ParameterizedTest
    @EnumSource
    void theFirstCandidatesAmongCopiesAreFound(Metric metric) {
        float[] norms = new float[ROWS];
        engine.rowNorms(rows, Floats.of(norms));
        IntStream.range(8000, 8020).forEach(row -> norms[row] *= 0.9f);
        BitSet late = BitSet.valueOf(new Random(4).longs(ROWS / 64).toArray());
        late.clear(0, 1000);
        int[] shuffled = new Random(5).ints(ROWS, 0, ROWS).toArray();
        for (FloatCorpus plain :
                List.of(FloatCorpus.of(rows), FloatCorpus.of(rows).withNorms(Floats.of(norms)))) {
            FloatCorpus prefiltered = plain.withPrefilter(Encoding.INT8);
            int[] all = best(metric, 0, QUERIES, plain);
            int[] filtered = best(metric, 0, QUERIES, plain.withFilter(late));
            int[] listed = best(metric, 0, QUERIES, plain.withIds(shuffled));
            for (int q = 0; q < QUERIES; q++) {
                assertThat(Arrays.copyOfRange(all, q * K, q * K + K))
                        .isEqualTo(sorted(metric, q, plain, IntStream.range(0, ROWS)))
                        .isEqualTo(best(metric, q, 1, prefiltered));
                assertThat(Arrays.copyOfRange(filtered, q * K, q * K + K))
                        .isEqualTo(sorted(metric, q, plain, late.stream()))
                        .isEqualTo(best(metric, q, 1, prefiltered.withFilter(late)));
                assertThat(Arrays.copyOfRange(listed, q * K, q * K + K))
                        .isEqualTo(sorted(metric, q, plain, IntStream.of(shuffled)));
            }
            assertThat(best(metric, 0, 1, prefiltered.withIds(shuffled))).isEqualTo(Arrays.copyOf(listed, K));
        }
    }

    @Test
    void anIndexFindsLaterCopiesOnceTheFirstAreRemoved() {
        VectorIndex<Integer, Integer> index = new VectorIndex<>(engine, Metric.COSINE);
        for (int row = 0; row < ROWS; row++) {
            index.put(row, Arrays.copyOfRange(values, row * COLS, row * COLS + COLS), row);
        }
        float[] query = Arrays.copyOf(Vectors.gaussian(QUERIES * COLS, 2), COLS);
        for (int first : new int[] {0, 600}) {
            index.removeIf(row -> row < first);
            int[] expected = sorted(Metric.COSINE, 0, FloatCorpus.of(rows), IntStream.range(first, ROWS));
            // Each search extends the prefilter.
            for (int search = 0; search < 40; search++) {
                assertThat(index.search(query, K).stream()
                                .mapToInt(hit -> hit.entry().key())
                                .toArray())
                        .isEqualTo(expected);
            }
        }
    }
}
