// Twins: f64
package dev.himada.tools.workload;

/** The f32 families that work row by row, as plain loops. */
public final class PlainRowsF32 {
    private PlainRowsF32() {}

    static void search(boolean greatest, float[] in, int cols, int[] out) {
        for (int row = 0; row < out.length; row++) {
            out[row] =
                    greatest ? PlainFoldsF32.argmax(in, row * cols, cols) : PlainFoldsF32.argmin(in, row * cols, cols);
        }
    }

    static void softmax(float[] in, float[] out, int cols) {
        for (int start = 0; start < in.length; start += cols) {
            float sum = exp(in, max(in, start, start + cols), out, start, start + cols);
            for (int i = start; i < start + cols; i++) {
                out[i] /= sum;
            }
        }
    }

    public static float max(float[] in, int from, int to) {
        float max = Float.NEGATIVE_INFINITY;
        for (int i = from; i < to; i++) {
            max = Math.max(max, in[i]);
        }
        return max;
    }

    /**
     * Writes the exponentials of a softmax, and returns their sum.
     *
     * @param in the logits
     * @param max what is taken from each first
     * @param out where the exponentials go
     * @param from the first index
     * @param to the index after the last
     */
    public static float exp(float[] in, float max, float[] out, int from, int to) {
        float sum = 0;
        for (int i = from; i < to; i++) {
            out[i] = (float) Math.exp(in[i] - max);
            sum += out[i];
        }
        return sum;
    }

    static void normalize(float[] in, float[] out, int cols) {
        for (int start = 0; start < in.length; start += cols) {
            float scale = (float) (1 / Math.sqrt(PlainFoldsF32.dot(in, start, in, start, cols)));
            for (int i = start; i < start + cols; i++) {
                out[i] = in[i] * scale;
            }
        }
    }

    static void layerNorm(float[] in, float[] gain, float[] shift, float[] out) {
        int cols = gain.length;
        for (int start = 0; start < in.length; start += cols) {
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
    }

    static void rmsNorm(float[] in, float[] gain, float[] out) {
        int cols = gain.length;
        for (int start = 0; start < in.length; start += cols) {
            float scale =
                    (float) (1 / Math.sqrt(PlainFoldsF32.dot(in, start, in, start, cols) / cols + Workload.EPSILON));
            for (int i = 0; i < cols; i++) {
                out[start + i] = in[start + i] * scale * gain[i];
            }
        }
    }
}
