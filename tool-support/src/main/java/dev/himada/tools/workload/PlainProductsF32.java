// Twins: f64
package dev.himada.tools.workload;

import dev.himada.api.Activation;
import java.util.Arrays;
import java.util.function.DoubleSupplier;

/** The f32 matrix products. */
final class PlainProductsF32 {
    private PlainProductsF32() {}

    static DoubleSupplier of(Workload work) {
        int m = work.m();
        int k = work.k();
        int n = work.n();
        float[] a = RandomF32.array((long) m * k, 1);
        float[] b = RandomF32.array((long) k * n, 2);
        float[] bias = RandomF32.array(n, 3);
        float[] c = new float[Math.multiplyExact(m, n)];
        Activation activation = work.activation();
        if (activation == Activation.NONE) {
            return () -> matmul(a, b, c, m, k, n);
        }
        return () -> {
            matmul(a, b, c, m, k, n);
            return finish(bias, activation, c);
        };
    }

    static float gemv(float[] matrix, float[] x, float[] y) {
        for (int row = 0; row < y.length; row++) {
            y[row] = PlainFoldsF32.dot(matrix, row * x.length, x, 0, x.length);
        }
        return y[y.length - 1];
    }

    /** The i-k-j order walks along rows. The textbook order would flatter every speed-up. */
    private static float matmul(float[] a, float[] b, float[] c, int m, int k, int n) {
        Arrays.fill(c, 0);
        for (int i = 0; i < m; i++) {
            for (int p = 0; p < k; p++) {
                float scale = a[i * k + p];
                for (int j = 0; j < n; j++) {
                    c[i * n + j] += scale * b[p * n + j];
                }
            }
        }
        return c[c.length - 1];
    }

    private static float finish(float[] bias, Activation activation, float[] c) {
        for (int start = 0; start < c.length; start += bias.length) {
            for (int j = 0; j < bias.length; j++) {
                float x = c[start + j] + bias[j];
                c[start + j] = activation == Activation.RELU
                        ? Math.max(x, 0)
                        : activation == Activation.GELU ? gelu(x) : x / (1 + (float) Math.exp(-x));
            }
        }
        return c[c.length - 1];
    }

    /** The JDK has no erf, so this takes formula 7.1.26 of Abramowitz and Stegun, which is good to 1.5e-7. */
    private static float gelu(float x) {
        double z = Math.abs(x) / Math.sqrt(2);
        double t = 1 / (1 + 0.3275911 * z);
        double series =
                t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
        double tail = series * Math.exp(-z * z) / 2;
        return (float) (x * (x < 0 ? tail : 1 - tail));
    }
}
