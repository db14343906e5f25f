package dev.himada.workloads;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Lloyd's k-means, starting from the first k points. */
public final class KMeans {
    private final AdaptiveEngine engine;
    private final FloatMatrix points;
    private final FloatMatrix centres;
    private final FloatMatrix ones;
    private final int[] nearest;
    private final float[] distances;

    public KMeans(AdaptiveEngine engine, FloatMatrix points, int k) {
        this.engine = engine;
        this.points = points;
        this.centres = FloatMatrix.of(new float[k * points.cols()], k, points.cols());
        engine.scatterAdd(
                points.slice(0, 0, k, points.cols()), IntStream.range(0, k).toArray(), centres);
        float[] column = new float[points.rows()];
        Arrays.fill(column, 1);
        this.ones = FloatMatrix.of(column, column.length, 1);
        this.nearest = new int[points.rows()];
        this.distances = new float[points.rows()];
    }

    /** Moves each centre to the mean of the points nearest to it. Returns their mean squared distance before the move. */
    public float iterate() {
        int k = centres.rows();
        engine.topK(Metric.SQUARED_DISTANCE, points, FloatCorpus.of(centres), 1, nearest, distances);
        FloatMatrix sums = FloatMatrix.of(new float[k * points.cols()], k, points.cols());
        float[] counts = new float[k];
        engine.scatterAdd(points, nearest, sums);
        engine.scatterAdd(ones, nearest, FloatMatrix.of(counts, k, 1));
        for (int centre = 0; centre < k; centre++) {
            if (counts[centre] > 0) {
                engine.scale(sums.row(centre), 1 / counts[centre], centres.row(centre));
            }
        }
        return engine.mean(distances);
    }

    public static void main(String[] args) throws IOException {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            KMeans clustering = new KMeans(engine, FashionMnist.images(), 64);
            for (int iteration = 1; iteration <= 10; iteration++) {
                System.out.printf("iteration %d: mean squared distance %.0f%n", iteration, clustering.iterate());
            }
        }
    }
}
