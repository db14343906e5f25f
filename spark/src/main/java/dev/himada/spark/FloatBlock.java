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
        double dot = 0;
        double distance = 0;
        double querySquares = 0;
        double rowSquares = 0;
        for (int i = 0; i < vectors.length(); i++) {
            double x = others.get(query, i);
            double y = vectors.get(row, i);
            dot += x * y;
            distance += (x - y) * (x - y);
            querySquares += x * x;
            rowSquares += y * y;
        }
        return switch (metric) {
            case DOT -> dot;
            case COSINE -> Math.clamp(dot / (Math.sqrt(querySquares) * Math.sqrt(rowSquares)), -1.0, 1.0);
            case SQUARED_DISTANCE -> distance;
        };
    }
}
