package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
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

    static void measure(Report report) throws IOException {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            FloatMatrix passages = Corpora.MINILM.load();
            int count = passages.rows() - Corpora.QUERIES;
            FloatMatrix asked = passages.slice(count, 0, Corpora.QUERIES, passages.cols());
            new Recall(engine, Corpora.MINILM, passages.slice(0, 0, count, passages.cols()), asked)
                    .addRows(Metric.COSINE, report);
            FloatMatrix tests = FashionMnist.testImages().slice(0, 0, TEST_IMAGES, Corpora.FASHION.cols);
            Recall fashion = new Recall(engine, Corpora.FASHION, FashionMnist.images(), tests);
            Arrays.stream(Metric.values()).forEach(metric -> fashion.addRows(metric, report));
        }
    }

    private void addRows(Metric metric, Report report) {
        FloatCorpus plain = FloatCorpus.of(rows);
        int[] right = best(metric, plain);
        for (Encoding encoding : Encoding.values()) {
            FloatCorpus encoded = plain.encode(encoding);
            report.add(new ReportRow()
                    .text("corpus", corpus.toString())
                    .text("metric", metric.toString())
                    .text("encoding", encoding.toString())
                    .number("recall@" + K, shared(right, best(metric, encoded)), Recall::text)
                    .number(
                            "after rescoring " + RESCORED,
                            shared(right, best(metric, encoded.withRescoring(rows, RESCORED))),
                            Recall::text));
        }
    }

    static String text(double recall) {
        return String.format(Locale.ROOT, "%.3f", recall);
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
