package dev.himada.bench.cold.job;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.tools.workload.RandomF32;

/** Each step finds the ten rows of a corpus that have the largest dot product with one query. */
@SuppressWarnings("NullAway.Init") // prepare() makes the view.
public final class TopKJob implements ColdJob {
    private static final int K = 10;
    private static final int QUERIES = 64;

    private final int rows;
    private final int width;
    private final float[] vectors;
    private final float[] queries;
    private final int[] ids = new int[K];
    private final float[] scores = new float[K];
    private FloatCorpus corpus;

    public TopKJob(int rows, int width) {
        this.rows = rows;
        this.width = width;

        vectors = RandomF32.array((long) rows * width, 0);
        queries = RandomF32.array((long) QUERIES * width, 1);
    }

    @Override
    public void prepare() {
        corpus = FloatCorpus.of(FloatMatrix.of(vectors, rows, width));
    }

    @Override
    public double step(AdaptiveEngine engine, long index) {
        engine.topK(Metric.DOT, Floats.of(queries, (int) (index % QUERIES) * width, width), corpus, ids, scores);
        return Math.abs(scores[0]) + Math.abs(scores[K - 1]);
    }
}
