// Twins: f64
package dev.himada.tools.workload;

import java.util.Arrays;

/** The loops that a programmer would write to solve a system: Gaussian elimination, or Gram-Schmidt for least squares. */
final class PlainSolveF32 {
    private PlainSolveF32() {}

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
