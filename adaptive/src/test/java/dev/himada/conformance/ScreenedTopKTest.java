package dev.himada.conformance;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.Families;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.SearchRequest;
import dev.himada.ops.search.TopKSelector;
import dev.himada.ops.topk.ScoreFamily;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The top-k of many queries rules rows out by bounds. It must find just what sorting every score finds, on data that strains them. */
class ScreenedTopKTest {
    private static final int QUERIES = 70;
    private static final int COLS = 19;

    enum Data {
        RANDOM,
        FAR_FROM_THE_ORIGIN,
        NEAR_DUPLICATES,
        CONSTANT,
        RISING,
        EVERY_MAGNITUDE,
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
                case SPECIAL_VALUES ->
                    row % 11 == 3
                            ? 0
                            : random.nextInt(300) == 0 ? 1.0 / (col % 2) - 1.0 / (col % 3) : random.nextGaussian();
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
                    if (name.startsWith("native")) {
                        // Stored norms count even if they are wrong, as these are.
                        Memory norms = random.nextInt(3) == 0 ? data.matrix(type, count / COLS + 1) : null;
                        int[] listed = random.nextInt(4) == 0
                                ? random.ints(count, 0, count).toArray()
                                : null;
                        Corpus corpus =
                                new Corpus(rows, 0, COLS, count, COLS, false, norms, 0, listed, count, null, null);
                        int k = new int[] {1, 10, 40}[random.nextInt(3)];
                        compare(
                                family + " " + name,
                                type,
                                ((ScoreFamily) family).operation(),
                                scorer,
                                queries,
                                corpus,
                                k);
                    }
                });
            }
        }
    }

    private static void compare(
            String name, Element type, Metric metric, ScoreKernel scorer, Memory queries, Corpus corpus, int k) {
        int sign = metric == Metric.SQUARED_DISTANCE ? -1 : 1;
        int[] ids = new int[QUERIES * k];
        Object scores = Memory.onHeap(type, ids.length).array;
        SearchRequest.of(metric, queries, 0, COLS, QUERIES, corpus)
                .select(k, ids, scores)
                .runOn(scorer);
        int[] expectedIds = new int[k];
        Object expected = Memory.onHeap(type, k).array;
        Memory all = Memory.onHeap(type, corpus.rows());
        TopKSelector selector = new TopKSelector();
        for (int query = 0; query < QUERIES; query++) {
            SearchRequest.of(metric, queries, query * COLS, COLS, 1, corpus)
                    .scoreAll(all, 0, corpus.rows())
                    .runOn(scorer);
            selector.reset(k);
            for (int i = 0; i < corpus.rows(); i++) {
                selector.offer(sign * type.get(all, i), corpus.ids() == null ? i : corpus.ids()[i]);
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
