package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.tools.workload.VoidCall;
import dev.himada.workloads.Corpora;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Exact searches of a corpus, with a prefilter or without. */
final class PrefilterTasks {

    private static final int K = 10;

    /** The last rows of a corpus, which a batch takes its queries from. */
    private static final int BATCH_QUERIES = 256;

    private final AdaptiveEngine engine;
    private final FloatMatrix all;
    private final FloatMatrix rows;
    private final Metric metric;
    private int turn;
    private @Nullable FloatCorpus batchCorpus;

    PrefilterTasks(AdaptiveEngine engine, Corpora corpus) throws IOException {
        this.engine = engine;
        this.all = corpus.load();
        this.rows = all.slice(0, 0, all.rows() - Corpora.QUERIES, all.cols());
        this.metric = corpus == Corpora.FASHION
                ? Metric.SQUARED_DISTANCE
                : corpus == Corpora.MINILM ? Metric.COSINE : Metric.DOT;
    }

    private Floats nextQuery() {
        return all.row(rows.rows() + turn++ % Corpora.QUERIES);
    }

    /** Returns a top-10 of the next query. With a prefilter, every query's result is first compared with the plain one. */
    VoidCall search(boolean prefiltered) {
        FloatCorpus plain = FloatCorpus.of(rows);
        FloatCorpus corpus = prefiltered ? plain.withPrefilter(Encoding.INT8) : plain;
        int[] ids = new int[K];
        float[] scores = new float[K];
        for (int q = 0; prefiltered && q < Corpora.QUERIES; q++) {
            Floats query = nextQuery();
            if (!best(query, corpus).equals(best(query, plain))) {
                throw new IllegalStateException("the prefilter changed the result of query " + q);
            }
        }
        return () -> engine.topK(metric, nextQuery(), corpus, ids, scores);
    }

    /** Returns a top-k of the last rows among the others. Its result is first compared with those of one query at a time. */
    VoidCall batch(Metric by, boolean prefiltered, int count, int k) {
        FloatMatrix queries = all.slice(all.rows() - count, 0, count, all.cols());
        FloatCorpus plain = FloatCorpus.of(all.slice(0, 0, all.rows() - BATCH_QUERIES, all.cols()));
        FloatCorpus corpus = prefiltered ? withPrefilter(plain) : plain;
        int[] ids = new int[count * k];
        float[] scores = new float[ids.length];
        engine.topK(by, queries, corpus, k, ids, scores);
        for (int q = 0; q < count; q++) {
            int[] alone = new int[k];
            float[] expected = new float[k];
            engine.topK(by, queries.row(q), plain, alone, expected);
            // The two calls may run variants whose last bits differ, and rows that all but tie may then change places.
            double rounding = 4 * Math.ulp(Math.max(Math.abs(expected[0]), Math.abs(expected[k - 1])));
            for (int i = 0; i < k; i++) {
                if (ids[q * k + i] != alone[i] && !(Math.abs(scores[q * k + i] - expected[i]) <= rounding)) {
                    throw new IllegalStateException(
                            "the batch changed place " + i + " of query " + q + " from row " + alone[i] + " at "
                                    + expected[i] + " to row " + ids[q * k + i] + " at " + scores[q * k + i]);
                }
            }
        }
        return () -> engine.topK(by, queries, corpus, k, ids, scores);
    }

    private FloatCorpus withPrefilter(FloatCorpus plain) {
        if (batchCorpus == null) {
            batchCorpus = plain.withPrefilter(Encoding.INT8);
        }
        return batchCorpus;
    }

    private List<Integer> best(Floats query, FloatCorpus corpus) {
        int[] ids = new int[K];
        engine.topK(metric, query, corpus, ids, new float[K]);
        return IntStream.of(ids).boxed().toList();
    }
}
