package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import dev.himada.workloads.Corpora;
import dev.himada.workloads.FashionMnist;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** The share of the true ten best that an encoded search finds, alone and after rescoring. */
record Recall(AdaptiveEngine engine, Corpora corpus, FloatMatrix rows, FloatMatrix queries) {
    private static final int K = 10;
    private static final int RESCORED = 50;
    private static final int TEST_IMAGES = 1000;

    static void printAll() throws IOException {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            FloatMatrix passages = Corpora.MINILM.load();
            int count = passages.rows() - Corpora.QUERIES;
            FloatMatrix asked = passages.slice(count, 0, Corpora.QUERIES, passages.cols());
            new Recall(engine, Corpora.MINILM, passages.slice(0, 0, count, passages.cols()), asked)
                    .print(Metric.COSINE);
            FloatMatrix tests = FashionMnist.testImages().slice(0, 0, TEST_IMAGES, Corpora.FASHION.cols);
            Recall fashion = new Recall(engine, Corpora.FASHION, FashionMnist.images(), tests);
            Arrays.stream(Metric.values()).forEach(fashion::print);
        }
    }

    private void print(Metric metric) {
        FloatCorpus plain = FloatCorpus.of(rows);
        int[] right = best(metric, plain);
        for (Encoding encoding : Encoding.values()) {
            FloatCorpus encoded = plain.encode(encoding);
            System.out.printf(
                    Locale.ROOT,
                    "recall@%d of %s on %s by %s: %.3f, and %.3f after rescoring %d rows%n",
                    K,
                    encoding,
                    corpus,
                    metric,
                    shared(right, best(metric, encoded)),
                    shared(right, best(metric, encoded.withRescoring(rows, RESCORED))),
                    RESCORED);
        }
    }

    private int[] best(Metric metric, FloatCorpus searched) {
        int[] ids = new int[queries.rows() * K];
        engine.topK(metric, queries, searched, K, ids, new float[ids.length]);
        return ids;
    }

    private static double shared(int[] right, int[] found) {
        return (double) IntStream.range(0, found.length)
                        .filter(i ->
                                Arrays.stream(right, i / K * K, i / K * K + K).anyMatch(id -> id == found[i]))
                        .count()
                / found.length;
    }
}
