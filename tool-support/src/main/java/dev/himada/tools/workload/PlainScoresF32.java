// Twins: f64
package dev.himada.tools.workload;

import dev.himada.api.Metric;
import java.util.function.DoubleSupplier;

/** Bulk scoring with f32 queries, one row at a time. */
final class PlainScoresF32 {
    private PlainScoresF32() {}

    /** Scores the query and the row that start at two indexes. */
    private interface Score {
        float of(int query, int row);
    }

    static DoubleSupplier of(Workload work) {
        int count = work.m();
        int cols = work.k();
        int rows = work.n();
        float[] queries = RandomF32.array((long) count * cols, 1);
        float[] out = new float[Math.multiplyExact(count, rows)];
        Score score = work.hasByteRows()
                ? onBytes(work.metric(), queries, RandomBytes.array((long) rows * cols, 2), cols)
                : onReals(work.metric(), queries, RandomF32.array((long) rows * cols, 2), cols);
        return () -> {
            for (int q = 0; q < count; q++) {
                for (int r = 0; r < rows; r++) {
                    out[q * rows + r] = score.of(q * cols, r * cols);
                }
            }
            return out[out.length - 1];
        };
    }

    private static Score onReals(Metric metric, float[] queries, float[] rows, int cols) {
        return switch (metric) {
            case DOT -> (query, row) -> PlainFoldsF32.dot(queries, query, rows, row, cols);
            case COSINE -> (query, row) -> PlainFoldsF32.cosine(queries, query, rows, row, cols);
            case SQUARED_DISTANCE -> (query, row) -> PlainFoldsF32.squaredDistance(queries, query, rows, row, cols);
        };
    }

    /** Widening a row first lets the JIT vectorise that step, which it cannot do inside a sum. */
    private static Score onBytes(Metric metric, float[] queries, byte[] rows, int cols) {
        float[] wide = new float[cols];
        Score score = onReals(metric, queries, wide, cols);
        return (query, row) -> {
            for (int i = 0; i < cols; i++) {
                wide[i] = rows[row + i];
            }
            return score.of(query, 0);
        };
    }
}
