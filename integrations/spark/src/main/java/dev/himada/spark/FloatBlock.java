// Twins: f64
package dev.himada.spark;

import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import scala.collection.Seq;

/** A block that is scored in f32. */
final class FloatBlock extends JoinBlock {
    private final FloatVectors vectors;

    FloatBlock(String label, int length, int capacity) {
        super(label, length);
        vectors = new FloatVectors(length, capacity);
    }

    @Override
    int store(Seq<?> vector) {
        return vectors.add(vector);
    }

    @Override
    int[] topK(JoinBlock queries, Metric metric, int k) {
        FloatMatrix matrix = ((FloatBlock) queries).vectors.matrix();
        int[] rows = new int[matrix.rows() * k];
        ExecutorEngine.get().topK(metric, matrix, FloatCorpus.of(vectors.matrix()), k, rows, new float[rows.length]);
        return rows;
    }

    @Override
    double score(JoinBlock queries, int query, int row, Metric metric) {
        FloatVectors others = ((FloatBlock) queries).vectors;
        if (metric == Metric.COSINE) {
            return cosine(others, query, row);
        }
        double sum = 0;
        for (int i = 0; i < vectors.length(); i++) {
            double x = others.get(query, i);
            double y = vectors.get(row, i);
            sum += metric == Metric.DOT ? x * y : (x - y) * (x - y);
        }
        return sum;
    }

    private double cosine(FloatVectors others, int query, int row) {
        double queryScale = scaleToOne(others, query);
        double rowScale = scaleToOne(vectors, row);
        double dot = 0;
        double querySquares = 0;
        double rowSquares = 0;
        for (int i = 0; i < vectors.length(); i++) {
            double x = others.get(query, i) * queryScale;
            double y = vectors.get(row, i) * rowScale;
            dot += x * y;
            querySquares += x * x;
            rowSquares += y * y;
        }
        return Math.clamp(dot / (Math.sqrt(querySquares) * Math.sqrt(rowSquares)), -1.0, 1.0);
    }

    /** Returns the power of two that brings a vector's greatest element near 1, so that its squares stay in range. */
    private static double scaleToOne(FloatVectors vectors, int row) {
        double peak = 0;
        for (int i = 0; i < vectors.length(); i++) {
            peak = Math.max(peak, Math.abs(vectors.get(row, i)));
        }
        return Math.scalb(1.0, -Math.getExponent(peak));
    }
}
