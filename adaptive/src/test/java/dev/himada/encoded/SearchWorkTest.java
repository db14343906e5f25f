package dev.himada.encoded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.Explanation;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.ops.FamiliesF32;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How much work a search does, and what the tuner knows of it. */
class SearchWorkTest {
    private static final int ROWS = 20_000;
    private static final int COLS = 48;
    private static final int K = 10;
    private static AdaptiveEngine engine;

    private final float[] values = Vectors.gaussian(ROWS * COLS, 1);
    private final float[] query = Vectors.gaussian(COLS, 2);

    @BeforeAll
    static void start(@TempDir Path home) {
        engine = Engines.quiet(home).threads(1).frozen(true).start();
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private ScoredRows search(Encoding encoding) {
        FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(values, ROWS, COLS)).withPrefilter(encoding);
        return ScoredRows.of(engine, Metric.COSINE, Floats.of(query), corpus);
    }

    @Test
    void aPrefilterLeavesFewRowsToScore() {
        assertThat(search(Encoding.INT8).rows()).hasValueBetween(K, 10 * K);
    }

    @Test
    void aPrefilterGoesOnPayingAmongCopies() {
        Random random = new Random(3);
        for (int row = 5; row < ROWS; row++) {
            System.arraycopy(values, random.nextInt(5) * COLS, values, row * COLS, COLS);
        }
        assertThat(search(Encoding.INT8).rows()).hasValueBetween(K, ROWS / 20);
    }

    @Test
    void boundsThatRuleOutLittleAreMostlyPassedOver() {
        for (int i = values.length - 1; i >= 0; i--) {
            values[i] = 1e4f + values[i];
        }
        assertThat(search(Encoding.BINARY).unscreened()).hasValueBetween(ROWS * 9 / 10, ROWS);
    }

    @Test
    void aNarrowScreenSaysWhenTheDataDefeatsIt() {
        assertThat(searchBatch()).hasValue(0);
        for (int i = 0; i < values.length; i += COLS) {
            values[i] = i / COLS % 2 == 0 ? 300 : -300;
        }
        assertThat(searchBatch()).hasValue(1);
    }

    /** Returns the calls in which the predicted variant gave up its bounds. The queries are the first rows. */
    private AtomicInteger searchBatch() {
        var metered = Engines.table(engine)
                .selectSearch(FamiliesF32.score(Metric.DOT, false), Storage.HEAP, 16, COLS, ROWS, K);
        metered.misfits.set(0);
        FloatMatrix rows = FloatMatrix.of(values, ROWS, COLS);
        engine.topK(
                Metric.DOT, rows.slice(0, 0, 16, COLS), FloatCorpus.of(rows), K, new int[16 * K], new float[16 * K]);
        assumeThat(metered.subject.variant()).endsWith("-int8");
        return metered.misfits;
    }

    @Test
    void aVariantWithoutTheScreenRacesWhereTheOthersScreen() {
        engine.tune("score-dot.f32", Storage.HEAP, 8, COLS, 200);
        assertThat(unscreened(8, COLS, 200).exclusion().orElse("")).doesNotContain("not made for this size");
        assertThat(unscreened(1, COLS, ROWS).exclusion()).hasValue("it is not made for this size");
        assertThat(unscreened(64, COLS, ROWS, 2000).exclusion()).hasValue("it is not made for this size");
    }

    @Test
    void aPrefilterIsPredictedToPayForAFewQueriesOnManyRows() {
        assertThat(predicted(1, COLS, ROWS)).doesNotContain("-unscreened", "-product");
        assertThat(predicted(4, COLS, ROWS)).doesNotContain("-unscreened", "-product");
        assertThat(predicted(1, COLS, 200)).endsWith("-unscreened");
        assertThat(predicted(64, COLS, ROWS)).containsAnyOf("-unscreened", "-product", "-int8");
    }

    @Test
    void aShortScanIsNotPredictedToGainFromThreads(@TempDir Path home) {
        try (AdaptiveEngine two =
                Engines.quiet(home).backends("scalar").threads(2).frozen(true).start()) {
            assertThat(two.explain("prefilter-int8.f32", Storage.HEAP, 1, 256, 1100)
                            .selected())
                    .doesNotContain("-unscreened", "-mt");
        }
    }

    private static String predicted(long... shape) {
        return engine.explain("prefilter-int8.f32", Storage.HEAP, shape).selected();
    }

    @Test
    void aPinForcesTheBoundsOfAPrefilteredSearchAndChangesNoBit(@TempDir Path home) {
        String family = "prefilter-int8.f32";
        FloatCorpus plain = FloatCorpus.of(FloatMatrix.of(values, 2000, 10 * COLS));
        FloatCorpus prefiltered = plain.withPrefilter(Encoding.INT8);
        FloatMatrix queries = FloatMatrix.of(Vectors.gaussian(17 * 10 * COLS, 4), 17, 10 * COLS);
        engine.tune(family, Storage.HEAP, 1, 8, 8);
        for (String variant : engine.variants(family)) {
            if (variant.startsWith("vector")) {
                continue;
            }
            try (AdaptiveEngine pinned = Engines.quiet(home)
                    .threads(1)
                    .frozen(true)
                    .pin(family, variant)
                    .start()) {
                int[][] ids = new int[2][17 * K];
                float[][] scores = new float[2][17 * K];
                pinned.topK(Metric.COSINE, queries, plain, K, ids[0], scores[0]);
                pinned.topK(Metric.COSINE, queries, prefiltered, K, ids[1], scores[1]);
                assertThat(ids[1]).as(variant).isEqualTo(ids[0]);
                assertThat(scores[1]).as(variant).isEqualTo(scores[0]);
                assertThat(pinned.explain(family, Storage.HEAP, 17, 10 * COLS, 2000)
                                .selected())
                        .isEqualTo(variant);
            }
        }
    }

    private static Explanation.Candidate unscreened(long... shape) {
        return engine.explain("score-dot.f32", Storage.HEAP, shape).candidates().stream()
                .filter(candidate -> candidate.name().endsWith("-unscreened"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aLargeKHasABucketOfItsOwnThatTheProfileKeeps(@TempDir Path home) {
        String usual =
                engine.explain("score-dot.f32", Storage.HEAP, 1, COLS, 500).bucket();
        assertThat(engine.explain("score-dot.f32", Storage.HEAP, 1, COLS, 500, 100)
                        .bucket())
                .isEqualTo(usual);
        try (AdaptiveEngine tuned =
                Engines.quiet(home).backends("scalar").threads(2).start()) {
            tuned.topK(
                    Metric.DOT,
                    FloatMatrix.of(query, 1, COLS),
                    FloatCorpus.of(FloatMatrix.of(values, ROWS, COLS).slice(0, 0, 500, COLS)),
                    200,
                    new int[200],
                    new float[200]);
            tuned.tune();
        }
        try (AdaptiveEngine frozen =
                Engines.quiet(home).backends("scalar").threads(2).frozen(true).start()) {
            frozen.tune();
            Explanation large = frozen.explain("score-dot.f32", Storage.HEAP, 1, COLS, 500, 300);
            assertThat(large.bucket()).isEqualTo("heap:one-row-top-1024:2^16");
            assertThat(large.shape()).isEqualTo("1x48x500x200");
        }
    }
}
