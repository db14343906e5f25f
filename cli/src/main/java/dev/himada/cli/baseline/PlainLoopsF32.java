package dev.himada.cli.baseline;

import java.util.Arrays;
import java.util.function.DoubleSupplier;

/** Each core family as a straightforward f32 loop: the baseline of every speed-up. */
final class PlainLoopsF32 {
    private PlainLoopsF32() {}

    /** Returns a call that yields its result, or the last element of it. */
    static DoubleSupplier of(Workload work) {
        int n = work.shape().getLast();
        if (work.operation().equals("matmul")) {
            int m = work.shape().get(0);
            int k = work.shape().get(1);
            float[] a = RandomF32.array((long) m * k, 1);
            float[] b = RandomF32.array((long) k * n, 2);
            float[] c = new float[Math.multiplyExact(m, n)];
            return () -> matmul(a, b, c, m, k, n);
        }
        float[] a = RandomF32.array(n, 1);
        float[] b = RandomF32.array(n, 2);
        return switch (work.operation()) {
            case "dot" -> () -> dot(a, b);
            case "sum" -> () -> sum(a);
            case "min" -> () -> min(a);
            case "max" -> () -> max(a);
            case "argmax" -> () -> argmax(a);
            case "softmax" -> () -> softmax(a, b);
            case "clamp" -> () -> clamp(a, -Workload.CLAMP_BOUND, Workload.CLAMP_BOUND, b);
            default -> throw new IllegalArgumentException(work.family() + " has no plain loop");
        };
    }

    private static float dot(float[] a, float[] b) {
        float sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    private static float sum(float[] a) {
        float sum = 0;
        for (float x : a) {
            sum += x;
        }
        return sum;
    }

    private static float min(float[] a) {
        float min = Float.POSITIVE_INFINITY;
        for (float x : a) {
            min = Math.min(min, x);
        }
        return min;
    }

    private static float max(float[] a) {
        float max = Float.NEGATIVE_INFINITY;
        for (float x : a) {
            max = Math.max(max, x);
        }
        return max;
    }

    private static int argmax(float[] a) {
        int best = 0;
        for (int i = 1; i < a.length; i++) {
            if (a[i] > a[best]) {
                best = i;
            }
        }
        return best;
    }

    private static float softmax(float[] in, float[] out) {
        float max = max(in);
        float sum = 0;
        for (int i = 0; i < in.length; i++) {
            out[i] = (float) Math.exp(in[i] - max);
            sum += out[i];
        }
        for (int i = 0; i < out.length; i++) {
            out[i] /= sum;
        }
        return out[out.length - 1];
    }

    private static float clamp(float[] in, float lo, float hi, float[] out) {
        for (int i = 0; i < in.length; i++) {
            out[i] = Math.min(hi, Math.max(in[i], lo));
        }
        return out[out.length - 1];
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
}
