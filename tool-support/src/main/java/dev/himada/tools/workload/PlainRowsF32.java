// Twins: f64
package dev.himada.tools.workload;

import java.util.Optional;
import java.util.function.DoubleSupplier;

/** The f32 families that work row by row. */
final class PlainRowsF32 {
    private PlainRowsF32() {}

    /** Works on the row that starts at an index. */
    private interface Row {
        void apply(int start);
    }

    static Optional<DoubleSupplier> of(Workload work, float[] in) {
        int cols = work.n();
        float[] gain = RandomF32.array(cols, 2);
        float[] shift = RandomF32.array(cols, 3);
        float[] out = new float[in.length];
        Row row = switch (work.operation()) {
            case "softmax" -> start -> softmax(in, out, start, cols);
            case "normalize" -> start -> normalize(in, out, start, cols);
            case "layer-norm" -> start -> layerNorm(in, gain, shift, out, start);
            case "rms-norm" -> start -> rmsNorm(in, gain, out, start);
            default -> null;
        };
        if (row == null) {
            return Optional.empty();
        }
        return Optional.of(() -> {
            for (int start = 0; start < in.length; start += cols) {
                row.apply(start);
            }
            return out[out.length - 1];
        });
    }

    static int search(boolean greatest, float[] in, int cols, int[] out) {
        for (int row = 0; row < out.length; row++) {
            int start = row * cols;
            int best = 0;
            for (int i = 1; i < cols; i++) {
                if (greatest ? in[start + i] > in[start + best] : in[start + i] < in[start + best]) {
                    best = i;
                }
            }
            out[row] = best;
        }
        return out[out.length - 1];
    }

    static void softmax(float[] in, float[] out, int start, int cols) {
        float max = Float.NEGATIVE_INFINITY;
        for (int i = start; i < start + cols; i++) {
            max = Math.max(max, in[i]);
        }
        float sum = 0;
        for (int i = start; i < start + cols; i++) {
            out[i] = (float) Math.exp(in[i] - max);
            sum += out[i];
        }
        for (int i = start; i < start + cols; i++) {
            out[i] /= sum;
        }
    }

    private static void normalize(float[] in, float[] out, int start, int cols) {
        float scale = (float) (1 / Math.sqrt(PlainFoldsF32.dot(in, start, in, start, cols)));
        for (int i = start; i < start + cols; i++) {
            out[i] = in[i] * scale;
        }
    }

    private static void layerNorm(float[] in, float[] gain, float[] shift, float[] out, int start) {
        int cols = gain.length;
        float mean = 0;
        for (int i = 0; i < cols; i++) {
            mean += in[start + i];
        }
        mean /= cols;
        float squares = 0;
        for (int i = 0; i < cols; i++) {
            squares += (in[start + i] - mean) * (in[start + i] - mean);
        }
        float scale = (float) (1 / Math.sqrt(squares / cols + Workload.EPSILON));
        for (int i = 0; i < cols; i++) {
            out[start + i] = (in[start + i] - mean) * scale * gain[i] + shift[i];
        }
    }

    private static void rmsNorm(float[] in, float[] gain, float[] out, int start) {
        int cols = gain.length;
        float scale = (float) (1 / Math.sqrt(PlainFoldsF32.dot(in, start, in, start, cols) / cols + Workload.EPSILON));
        for (int i = 0; i < cols; i++) {
            out[start + i] = in[start + i] * scale * gain[i];
        }
    }
}
