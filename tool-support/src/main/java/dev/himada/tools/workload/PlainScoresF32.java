// Twins: f64
package dev.himada.tools.workload;

import dev.himada.api.Metric;

/** Bulk scoring with f32 queries, one row at a time. */
final class PlainScoresF32 {
    private PlainScoresF32() {}

    /** Scores the query and the row that start at two indexes. */
    private interface Score {
        float of(int query, int row);
    }

    static VoidCall of(OperandsF32 s) {
        Metric metric = s.work.metric();
        Score score = s.work.hasByteRows() ? onBytes(metric, s.a, s.byteRows, s.k) : onReals(metric, s.a, s.b, s.k);
        return () -> {
            for (int q = 0; q < s.m; q++) {
                for (int r = 0; r < s.n; r++) {
                    s.c[q * s.n + r] = score.of(q * s.k, r * s.k);
                }
            }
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
