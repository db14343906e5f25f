package dev.himada.conformance;

import dev.himada.Sweep;
import dev.himada.api.Encoding;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.Families;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.search.TopKSelector;
import dev.himada.ops.topk.ScoreFamily;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The top-k of many queries rules rows out by bounds. It must find just what sorting every score finds, on data that strains them. The
 * {@link Sweep} pairs three times as many kernels with each kind of data.
 */
@Tag(Sweep.TAG)
class ScreenedTopKTest {
    private static final int QUERIES = 70;
    private static final int COLS = 67;
    private static final int SPARSITY = Sweep.ON ? 1 : 3;

    enum Data {
        RANDOM,
        FAR_FROM_THE_ORIGIN,
        NEAR_DUPLICATES,
        CONSTANT,
        RISING,
        EVERY_MAGNITUDE,
        OUTLYING_COLUMNS,
        UNLIKE_LENGTHS,
        CLUSTERS,
        SPECIAL_VALUES;

        double value(Element type, Random random, int row, int col) {
            return switch (this) {
                case RANDOM -> random.nextGaussian();
                case FAR_FROM_THE_ORIGIN -> 1e4 + random.nextGaussian();
                case NEAR_DUPLICATES ->
                    (row % 5 - 2.5)
                            * (col + 1)
                            * (1 + random.nextInt(4) * type.precision().epsilon());
                case CONSTANT -> 0.3;
                case RISING -> row + random.nextDouble();
                case EVERY_MAGNITUDE ->
                    Math.scalb(random.nextGaussian(), (row % 37 - 19) * (type == Element.F32 ? 7 : 55));
                case OUTLYING_COLUMNS -> (col % 30 == 1 ? 50 : 1) * random.nextGaussian() + (col == 5 ? 200 : 0);
                case UNLIKE_LENGTHS -> Math.scalb(3 + random.nextGaussian(), row * 7 % 9);
                case CLUSTERS -> (row % 3 - 1) * 300 * (col % 2) + random.nextGaussian();
                case SPECIAL_VALUES ->
                    row % 11 == 3
                            ? 0
                            : random.nextInt(1000) == 0 ? 1.0 / (col % 2) - 1.0 / (col % 3) : random.nextGaussian();
            };
        }

        Memory matrix(Element type, int rows) {
            Random random = new Random(rows);
            Memory matrix = Memory.onHeap(type, rows * COLS);
            for (int i = 0; i < rows * COLS; i++) {
                type.set(matrix, i, value(type, random, i / COLS, i % COLS));
            }
            return matrix;
        }
    }

    @ParameterizedTest
    @EnumSource
    @SuppressWarnings("unchecked")
    @Execution(ExecutionMode.CONCURRENT)
    void findsWhatScoringEveryRowFinds(Data data) {
        Random random = new Random(data.ordinal());
        // A long corpus is visited in sections.
        int count = data == Data.RISING ? 8200 : 700;
        for (Element type : List.of(Element.F32, Element.F64)) {
            Memory queries = data.matrix(type, QUERIES);
            Memory rows = data.matrix(type, count);
            for (String metric : List.of("dot", "cosine", "squared-distance")) {
                var family = (Family<ScoreKernel>) Families.named("score-" + metric + "." + type.label());
                Subjects.all().kernels(family, Storage.HEAP).forEach((name, scorer) -> {
                    if (name.startsWith("native")
                            && random.nextInt(data == Data.RISING ? 4 * SPARSITY : SPARSITY) == 0) {
                        // Stored norms count even if they are wrong, as these are.
                        Memory norms = random.nextInt(3) == 0 ? data.matrix(type, count / COLS + 1) : null;
                        int[] listed = random.nextInt(4) == 0
                                ? random.ints(count, 0, count).toArray()
                                : null;
                        Corpus corpus =
                                new Corpus(rows, 0, COLS, count, COLS, false, norms, 0, listed, count, null, null);
                        int k = new int[] {1, 10, name.contains("16") || name.contains("int8") ? 20 : 40}
                                [random.nextInt(3)];
                        compare(
                                family + " " + name,
                                type,
                                ((ScoreFamily) family).operation(),
                                scorer,
                                queries,
                                QUERIES,
                                corpus,
                                null,
                                k);
                    }
                });
            }
        }
    }

    /** The rows are then packed once for all groups of queries, and a group for which the bounds fail changes those of the next. */
    @ParameterizedTest
    @EnumSource
    @Execution(ExecutionMode.CONCURRENT)
    void findsTheNearestOfAFewRowsForManyQueries(Data data) {
        Random random = new Random(data.ordinal());
        Memory queries = data.matrix(Element.F32, 600);
        for (Metric metric : Metric.values()) {
            screens(FamiliesF32.score(metric, false)).forEach((name, scorer) -> {
                int count = 16 + random.nextInt(200);
                BitSet filter = new BitSet();
                random.ints(3L * count, 0, count).forEach(filter::set);
                Corpus corpus = new Corpus(data.matrix(Element.F32, count), 0, COLS, count, COLS, false)
                        .withFilter(random.nextBoolean() ? filter : null);
                compare(name, Element.F32, metric, scorer, queries, 600, corpus, null, 1);
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    @Execution(ExecutionMode.CONCURRENT)
    void findsTheSameFromTheCodesOfAPrefilter(Data data) {
        Random random = new Random(data.ordinal());
        Corpus rows = new Corpus(data.matrix(Element.F32, 900), 0, COLS, 900, COLS, false);
        Prefilter prefilter = Prefilter.of(RowReader.of(rows), 900, COLS, Encoding.INT8);
        Memory queries = data.matrix(Element.F32, QUERIES);
        for (Metric metric : Metric.values()) {
            screens(FamiliesEncoded.prefilter(RowFormat.INT8)).forEach((name, scorer) -> {
                Corpus corpus = random.nextBoolean()
                        ? rows
                        : rows.withIds(random.ints(800, 0, 900).toArray(), 800);
                compare(name, Element.F32, metric, scorer, queries, 1 + random.nextInt(QUERIES), corpus, prefilter, 7);
            });
        }
    }

    /** The threshold of a large k is guessed from a sample. */
    @ParameterizedTest
    @EnumSource
    @Execution(ExecutionMode.CONCURRENT)
    void findsALargeK(Data data) {
        Corpus rows = new Corpus(data.matrix(Element.F32, 5000), 0, COLS, 5000, COLS, false);
        screens(FamiliesF32.score(Metric.DOT, false))
                .forEach((name, scorer) -> compare(
                        name, Element.F32, Metric.DOT, scorer, data.matrix(Element.F32, 2), 2, rows, null, 1500));
    }

    @Test
    void findsALargeKThatTheSampleOverrates() {
        float[] values = new float[5000 * COLS];
        Corpus rows = new Corpus(Memory.of(values), 0, COLS, 5000, COLS, false);
        Memory query = Data.CONSTANT.matrix(Element.F32, 1);
        RowBlock sample = new RowBlock();
        sample.sample(rows, 153, 0, 153);
        for (int i = 0; i < sample.size; i++) {
            values[sample.ids[i] * COLS] = 1 + i;
        }
        screens(FamiliesF32.score(Metric.DOT, false))
                .forEach((name, scorer) -> compare(name, Element.F32, Metric.DOT, scorer, query, 1, rows, null, 1500));
    }

    private static Map<String, ScoreKernel> screens(Family<ScoreKernel> family) {
        Map<String, ScoreKernel> kernels = new TreeMap<>(Subjects.all().kernels(family, Storage.HEAP));
        kernels.keySet().removeIf(name -> !name.matches("native.*-(int8|bf16)(-mt)?|native-(avx2|neon)"));
        return kernels;
    }

    private static void compare(
            String name,
            Element type,
            Metric metric,
            ScoreKernel scorer,
            Memory queries,
            int count,
            Corpus corpus,
            Prefilter prefilter,
            int k) {
        int sign = metric == Metric.SQUARED_DISTANCE ? -1 : 1;
        int[] ids = new int[count * k];
        Object scores = Memory.onHeap(type, ids.length).array;
        SearchRequest request = SearchRequest.of(metric, queries, 0, COLS, count, corpus);
        request.prefilter = prefilter;
        request.select(k, ids, scores).runOn(scorer);
        int[] expectedIds = new int[k];
        Object expected = Memory.onHeap(type, k).array;
        Memory all = Memory.onHeap(type, corpus.rows());
        TopKSelector selector = new TopKSelector();
        for (int query = 0; query < count; query++) {
            SearchRequest.of(metric, queries, query * COLS, COLS, 1, corpus)
                    .scoreAll(all, 0, corpus.rows())
                    .runOn(scorer);
            selector.reset(k);
            for (int i = 0; i < corpus.candidates(); i++) {
                if (corpus.filter() == null || corpus.filter().get(i)) {
                    selector.offer(sign * type.get(all, i), corpus.ids() == null ? i : corpus.ids()[i]);
                }
            }
            selector.drain(type, sign, expectedIds, expected, 0);
            for (int rank = 0; rank < k; rank++) {
                int at = query * k + rank;
                if (ids[at] != expectedIds[rank]
                        || Double.compare(type.get(scores, at), type.get(expected, rank)) != 0) {
                    throw new AssertionError(name + ", query " + query + ", rank " + rank + " of " + k + ": row "
                            + ids[at] + " instead of " + expectedIds[rank]);
                }
            }
        }
    }
}
