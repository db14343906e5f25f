package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.index.PageLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class VectorIndexTest {
    private AdaptiveEngine engine;

    @BeforeEach
    void start(@TempDir Path home) {
        engine = Engines.quiet(home).start();
    }

    @AfterEach
    void stop() {
        engine.close();
    }

    private static float[] integers(Random random, int length) {
        float[] vector = new float[length];
        for (int i = 0; i < length; i++) {
            vector[i] = random.nextInt(41) - 20;
        }
        return vector;
    }

    private float score(Metric metric, float[] a, float[] b) {
        return switch (metric) {
            case DOT -> engine.dot(a, b);
            case COSINE -> engine.cosine(a, b);
            case SQUARED_DISTANCE -> engine.squaredDistance(a, b);
        };
    }

    /** Each search encodes a sixteenth of the rows. */
    private static void buildPrefilter(VectorIndex<?, ?> index, float[] query) {
        for (int i = 0; i < 17; i++) {
            index.search(query, 1);
        }
    }

    private VectorIndex<Integer, Integer> filled(int rows, int cols) {
        Random random = new Random(rows);
        VectorIndex<Integer, Integer> index = new VectorIndex<>(engine, Metric.DOT, new PageLayout(cols * 100, 15));
        for (int key = 0; key < rows; key++) {
            index.put(key, integers(random, cols), key);
        }
        return index;
    }

    @ParameterizedTest
    @EnumSource
    void aBatchFindsWhatItsQueriesFindOneByOne(Metric metric) {
        int cols = 200;
        Random random = new Random(1);
        VectorIndex<Integer, Integer> index = new VectorIndex<>(engine, metric, new PageLayout(cols * 700, 3));
        Supplier<float[]> vectors = () -> {
            float[] vector = integers(random, cols);
            vector[0] = random.nextFloat();
            return vector;
        };
        index.putAll(IntStream.range(0, 4000)
                .mapToObj(key -> new VectorIndex.Entry<>(key, vectors.get(), key))
                .toList());
        // The prefilters do not cover these yet.
        IntStream.range(4000, 6000).forEach(key -> index.put(key, vectors.get(), key));
        index.removeIf(value -> value % 9 == 0);
        List<float[]> queries = Stream.generate(vectors).limit(70).toList();
        engine.tune(
                "score-" + metric.name().toLowerCase(Locale.ROOT).replace('_', '-') + ".f32",
                Storage.HEAP,
                1,
                cols,
                700);
        engine.pause();

        List<List<VectorIndex.Hit<Integer, Integer>>> all = index.searchAll(queries, 7);
        List<List<VectorIndex.Hit<Integer, Integer>>> even = index.searchAll(queries, 7, value -> value % 2 == 0);

        for (int q = 0; q < queries.size(); q++) {
            assertThat(all.get(q)).usingRecursiveComparison().isEqualTo(index.search(queries.get(q), 7));
            assertThat(keys(even.get(q))).isEqualTo(keys(index.search(queries.get(q), 7, value -> value % 2 == 0)));
        }
        assertThat(index.searchAll(List.of(), 7)).isEmpty();
        assertThat(index.searchAll(queries, 0)).hasSize(70).allMatch(List::isEmpty);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> index.searchAll(List.of(new float[cols], new float[3]), 1))
                .withMessageContaining("query 1 has 3 elements");
        assertThatThrownBy(() -> index.searchAll(Arrays.asList(new float[cols], null), 1))
                .hasMessage("query 1 is null");
    }

    private static List<Integer> keys(List<VectorIndex.Hit<Integer, Integer>> hits) {
        return hits.stream().map(hit -> hit.entry().key()).toList();
    }

    /** The longer rows fill segments that have a prefilter. */
    @ParameterizedTest
    @CsvSource({
        "DOT,3,70",
        "COSINE,5,40",
        "SQUARED_DISTANCE,4,1",
        "DOT,256,1300",
        "COSINE,256,1300",
        "SQUARED_DISTANCE,256,1300"
    })
    void agreesWithAMapThroughRandomChanges(Metric metric, int cols, int segmentRows) {
        Random random = new Random(cols);
        VectorIndex<Integer, Integer> index =
                new VectorIndex<>(engine, metric, new PageLayout(cols * Math.ceilDiv(segmentRows, 13), 13));
        Map<Integer, float[]> model = new LinkedHashMap<>();
        int keys = 4 * segmentRows + 20;
        for (int round = 0; round < 8; round++) {
            for (int step = 0; step < keys / 2; step++) {
                int key = random.nextInt(keys);
                if (random.nextInt(8) < (round == 5 ? 7 : 1)) {
                    assertThat(index.remove(key)).isEqualTo(model.remove(key) != null);
                } else {
                    model.put(key, integers(random, cols));
                    index.put(key, model.get(key), key);
                }
            }
            if (round == 3) {
                int before = model.size();
                model.keySet().removeIf(key -> key % 3 > 0);
                assertThat(index.removeIf(value -> value % 3 > 0)).isEqualTo(before - model.size());
            }
            float[] query = integers(random, cols);
            Predicate<Integer> filter = round % 2 == 0 ? key -> true : key -> key % 2 == 0;
            float sign = metric == Metric.SQUARED_DISTANCE ? 1 : -1;
            List<Float> expected = model.keySet().stream()
                    .filter(filter)
                    .map(key -> sign * score(metric, query, model.get(key)))
                    .sorted()
                    .limit(5)
                    .toList();
            buildPrefilter(index, query);
            float threshold =
                    expected.size() < 4 ? sign * Float.MAX_VALUE : sign * (expected.get(2) + expected.get(3)) / 2;
            for (int k : new int[] {5, Integer.MAX_VALUE}) {
                assertThat(index.search(query, k, threshold, filter)).hasSize((int)
                        expected.stream().filter(key -> key <= sign * threshold).count());
            }
            var hits = round % 2 == 0 ? index.search(query, 5) : index.search(query, 5, filter);
            assertThat(hits).hasSameSizeAs(expected);
            for (int i = 0; i < hits.size(); i++) {
                var entry = hits.get(i).entry();
                assertThat(sign * hits.get(i).score()).isCloseTo(expected.get(i), within(1e-6f));
                assertThat(score(metric, query, entry.vector()))
                        .isCloseTo(hits.get(i).score(), within(1e-6f));
                assertThat(entry.vector()).isEqualTo(model.get(entry.value()));
                assertThat(entry.key()).matches(filter);
            }
        }
        List<Integer> order = new ArrayList<>();
        index.forEach(entry -> order.add(entry.key()));
        assertThat(order).isEqualTo(List.copyOf(model.keySet())).hasSize(index.size());
    }

    @Test
    void aWrongLengthLeavesTheIndexUnchanged() {
        VectorIndex<String, String> index = new VectorIndex<>(engine, Metric.DOT);
        index.put("a", new float[] {1, 2}, "old");
        assertThatThrownBy(() -> index.putAll(List.of(
                        new VectorIndex.Entry<>("a", new float[2], "new"),
                        new VectorIndex.Entry<>("b", new float[3], ""))))
                .hasMessage("a vector has 3 elements but the index's vectors have 2");
        assertThatThrownBy(() -> index.put("b", new float[0], "")).hasMessage("a vector is empty");
        assertThatThrownBy(() -> index.search(new float[1], 1)).hasMessageContaining("the query has 1 elements");
        assertThatThrownBy(() -> index.removeIf(index::remove)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> index.search(new float[2], 1, Double.NaN, null))
                .hasMessage("the threshold is NaN");
        assertThat(index.search(new float[] {1, 1}, Integer.MAX_VALUE))
                .singleElement()
                .matches(hit -> hit.score() == 3 && hit.entry().value().equals("old"));
        index.clear();
        assertThat(index.search(new float[7], 1)).isEmpty();
        index.put("b", new float[3], "");
        assertThat(index.get("a")).isEmpty();
        assertThat(index.get("b").orElseThrow().vector()).hasSize(3);
    }

    @Test
    void cosinesAreRightAtEveryMagnitudeAndNanComesLast() {
        VectorIndex<Integer, String> index = new VectorIndex<>(engine, Metric.COSINE, new PageLayout(4, 1));
        float[][] rows = {{0, 0}, {-3e38f, -3e38f}, {1e-44f, 1e-44f}, {1, 0}};
        for (int i = 0; i < rows.length; i++) {
            index.put(i, rows[i], "");
        }
        var hits = index.search(new float[] {1, 1}, 9);
        assertThat(hits).extracting(hit -> hit.entry().key()).containsExactly(2, 3, 1, 0);
        assertThat(hits.get(2).score()).isCloseTo(-1, within(1e-6f));
        assertThat(index.search(new float[] {1, 1}, 9, Double.NEGATIVE_INFINITY, null))
                .hasSize(3);
    }

    @Test
    void aSearchAndAChangeDoNotWaitForEachOther() {
        VectorIndex<Integer, Integer> index = filled(1, 2);
        float[] query = {1, 1};
        assertThat(index.search(query, 9, value -> elsewhere(() -> index.put(1, query, 1))))
                .hasSize(1);
        assertThat(index.removeIf(value ->
                        elsewhere(() -> assertThat(index.search(query, 9)).hasSize(2))))
                .isEqualTo(2);
    }

    private static boolean elsewhere(Runnable work) {
        CompletableFuture.runAsync(work).orTimeout(30, TimeUnit.SECONDS).join();
        return true;
    }

    /** The filter runs while the search is under way. Later searches free the old prefilters, or encode gaps in them. */
    @ParameterizedTest
    @CsvSource({"true,3000", "true,400", "false,400"})
    void aSearchFindsRowsThatAreRemovedWhileItRuns(boolean prefiltered, int removed) {
        VectorIndex<Integer, Integer> index = filled(3000, 256);
        float[] query = index.get(7).orElseThrow().vector();
        List<Integer> expected = keys(index.search(query, 3000)).subList(0, 10);
        if (prefiltered) {
            buildPrefilter(index, query);
        }
        var hits = index.search(query, 10, value -> {
            if (index.size() == 3000) {
                index.removeIf(key -> key < removed);
                buildPrefilter(index, query);
            }
            return true;
        });
        assertThat(keys(hits)).isEqualTo(expected).contains(7);
        assertThat(keys(index.search(query, 10))).allMatch(key -> key >= removed);
    }

    @Test
    void aChangeThatFailsHalfwayLeavesTheIndexWhole() {
        Object failing = new Object() {
            private int calls;

            @Override
            public int hashCode() {
                if (++calls == 1) {
                    throw new OutOfMemoryError();
                }
                return 0;
            }
        };
        VectorIndex<Object, Integer> index = new VectorIndex<>(engine, Metric.DOT);
        index.put("a", new float[] {1}, 1);
        assertThatThrownBy(() -> index.putAll(Stream.of("a", "b", "a", "b", failing)
                        .map(key -> new VectorIndex.Entry<>(key, new float[] {2}, 2))
                        .toList()))
                .isInstanceOf(OutOfMemoryError.class);
        assertThat(index.get("a").orElseThrow().vector()).containsExactly(1);
        assertThat(index.get("b")).isEmpty();
        assertThat(index.search(new float[] {1}, 9))
                .extracting(VectorIndex.Hit::score)
                .containsExactly(1f);
    }

    @Test
    void neitherSingleAdditionsNorOneSearchEncodeTheWholeIndex() {
        VectorIndex<Integer, Integer> index = filled(1500, 256);
        float[] query = index.get(7).orElseThrow().vector();
        index.search(query, 1);
        assertThat(engine.snapshot().toString()).doesNotContain("prefilter-int8");
        buildPrefilter(index, query);
        assertThat(engine.snapshot().toString()).contains("prefilter-int8");
    }

    @Test
    void searchesSeeWholeChanges() throws Exception {
        VectorIndex<Integer, Integer> index = new VectorIndex<>(engine, Metric.DOT, new PageLayout(64 * 500, 10));
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int step = 1; step <= 6000; step++) {
                float[] vector = new float[64];
                Arrays.fill(vector, step);
                index.putAll(List.of(
                        new VectorIndex.Entry<>(step, vector, step), new VectorIndex.Entry<>(-1, vector, step)));
                index.remove(step % 8 == 0 ? step / 2 : 0);
            }
        });
        float[] ones = new float[64];
        Arrays.fill(ones, 1);
        do {
            assertThat(index.search(ones, 2))
                    .allMatch(hit -> hit.score() == 64f * hit.entry().value())
                    .extracting(VectorIndex.Hit::score)
                    .matches(scores -> scores.isEmpty() || scores.get(0).equals(scores.get(1)));
        } while (!writer.isDone());
        writer.get();
    }
}
