// Twins: f64
package dev.himada.tools.workload;

import dev.himada.api.Activation;
import dev.himada.ops.map.MapOperation;
import java.util.Arrays;

/** The f32 matrix products as plain loops. */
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
}
