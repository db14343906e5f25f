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

/** Exact searches of a corpus, with a prefilter or without. */
final class PrefilterTasks {

    private static final int K = 10;

    private final AdaptiveEngine engine;
    private final FloatMatrix all;
    private final FloatMatrix rows;
    private final Metric metric;
    private int turn;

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

    private List<Integer> best(Floats query, FloatCorpus corpus) {
        int[] ids = new int[K];
        engine.topK(metric, query, corpus, ids, new float[K]);
        return IntStream.of(ids).boxed().toList();
    }
}
