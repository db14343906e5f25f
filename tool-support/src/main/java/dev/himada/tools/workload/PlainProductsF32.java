// Twins: f64
package dev.himada.tools.workload;

import dev.himada.api.Activation;
import dev.himada.ops.map.MapOperation;
import java.util.Arrays;

/** The f32 matrix products and solves as plain loops. */
final class PlainProductsF32 {
    private PlainProductsF32() {}

    static void gemv(float[] matrix, float[] x, float[] y) {
        for (int row = 0; row < y.length; row++) {
            y[row] = PlainFoldsF32.dot(matrix, row * x.length, x, 0, x.length);
        }
    }

    /**
     * Uses the i-k-j loop order, which reads along rows. The textbook i-j-k order is much slower, and would inflate
     * every speed-up.
     */
    static void matmul(float[] a, float[] b, float[] c, int m, int k, int n) {
        Arrays.fill(c, 0);
        for (int i = 0; i < m; i++) {
            for (int p = 0; p < k; p++) {
                float scale = a[i * k + p];
                for (int j = 0; j < n; j++) {
                    c[i * n + j] += scale * b[p * n + j];
                }
            }
        }
    }

    static void finish(float[] bias, Activation activation, float[] c) {
        for (int start = 0; start < c.length; start += bias.length) {
            for (int j = 0; j < bias.length; j++) {
                float x = c[start + j] + bias[j];
                c[start + j] = activation == Activation.RELU
                        ? Math.max(x, 0)
                        : activation == Activation.GELU
                                ? (float) MapOperation.GELU.plain(x, 0, 0, 0)
                                : x / (1 + (float) Math.exp(-x));
            }
        }
    }

    /** Solves by Gaussian elimination, or by Gram-Schmidt for least squares. */
    static void solve(float[] a, float[] b, float[] x) {
        int n = x.length;
        float[][] rows = new float[b.length][];
        for (int i = 0; i < b.length; i++) {
            rows[i] = Arrays.copyOfRange(a, i * n, (i + 1) * n + 1);
            rows[i][n] = b[i];
        }
        float[][] upper = new float[n][];
        for (int j = 0; j < n; j++) {
            upper[j] = b.length == n ? pivotRow(rows, j) : projections(rows, j);
            for (int i = b.length == n ? j + 1 : 0; i < b.length; i++) {
                float[] row = rows[i];
                float factor = row[j] / upper[j][j];
                for (int col = j + 1; col <= n; col++) {
                    row[col] -= factor * upper[j][col];
                }
            }
        }
        for (int i = n - 1; i >= 0; i--) {
            float rest = upper[i][n];
            for (int j = i + 1; j < n; j++) {
                rest -= upper[i][j] * x[j];
            }
            x[i] = rest / upper[i][i];
        }
    }

    private static float[] pivotRow(float[][] rows, int j) {
        int best = j;
        for (int i = j + 1; i < rows.length; i++) {
            best = Math.abs(rows[i][j]) > Math.abs(rows[best][j]) ? i : best;
        }
        float[] pivot = rows[best];
        rows[best] = rows[j];
        return pivot;
    }

    private static float[] projections(float[][] rows, int j) {
        float[] sums = new float[rows[0].length];
        for (float[] row : rows) {
            for (int col = j; col < sums.length; col++) {
                sums[col] += row[j] * row[col];
            }
        }
        return sums;
    }
}
