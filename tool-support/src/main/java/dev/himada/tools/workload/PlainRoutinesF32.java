// Twins: f64
package dev.himada.tools.workload;

import dev.himada.ops.routine.RoutineOp;
import java.util.Arrays;
import java.util.function.DoubleSupplier;

/** The f32 routines, and attention, as plain loops. */
final class PlainRoutinesF32 {
    private PlainRoutinesF32() {}

    static DoubleSupplier of(RoutineOp op, OperandsF32 s) {
        float[] in = s.a;
        float[] other = s.b;
        // A routine without an output returns one number, or the last of those that it selects.
        float[] out = s.c.length > 0
                ? s.c
                : new float[op == RoutineOp.LARGEST ? Math.min(RoutineOp.USUAL_COUNT, in.length) : 1];
        int rows = s.m;
        int cols = s.k;
        int[] targets = Workload.ids(op, rows);
        Runnable loop = switch (op) {
            case MEAN, VARIANCE -> () -> columns(op, in, in.length, 1, out);
            case SUM_COLUMNS, MEAN_COLUMNS, VARIANCE_COLUMNS -> () -> columns(op, in, rows, cols, out);
            case SUM_ROWS, NORM_ROWS -> () -> rows(op == RoutineOp.NORM_ROWS, in, cols, out);
            case TRANSPOSE -> () -> transpose(in, rows, cols, out);
            case BROADCAST_ADD, BROADCAST_SUBTRACT, BROADCAST_MULTIPLY, BROADCAST_DIVIDE ->
                () -> broadcast(op, in, other, out);
            case GRAM -> () -> gram(in, cols, out);
            case SCATTER_ADD -> () -> scatterAdd(in, targets, cols, out);
            case GATHER ->
                () -> {
                    for (int i = 0; i < rows; i++) {
                        System.arraycopy(in, targets[i] * cols, out, i * cols, cols);
                    }
                };
            case CUMSUM -> () -> cumsum(in, out);
            case SORT ->
                () -> {
                    System.arraycopy(in, 0, out, 0, in.length);
                    Arrays.sort(out);
                };
            case CONV1D ->
                () -> {
                    for (int i = 0; i < out.length; i++) {
                        out[i] = PlainFoldsF32.dot(in, i, other, 0, other.length);
                    }
                };
            case LARGEST -> () -> largest(in, out);
        };
        return () -> {
            loop.run();
            return out[out.length - 1];
        };
    }

    private static void columns(RoutineOp op, float[] in, int rows, int cols, float[] out) {
        float[] means = new float[cols];
        for (int start = 0; start < in.length; start += cols) {
            for (int j = 0; j < cols; j++) {
                means[j] += in[start + j];
            }
        }
        boolean variance = op == RoutineOp.VARIANCE || op == RoutineOp.VARIANCE_COLUMNS;
        for (int j = 0; j < cols; j++) {
            means[j] /= op == RoutineOp.SUM_COLUMNS ? 1 : rows;
            out[j] = variance ? 0 : means[j];
        }
        for (int start = 0; variance && start < in.length; start += cols) {
            for (int j = 0; j < cols; j++) {
                out[j] += (in[start + j] - means[j]) * (in[start + j] - means[j]);
            }
        }
        for (int j = 0; variance && j < cols; j++) {
            out[j] /= rows;
        }
    }

    private static void rows(boolean norms, float[] in, int cols, float[] out) {
        for (int row = 0; row < out.length; row++) {
            float sum = 0;
            for (int i = row * cols; i < (row + 1) * cols; i++) {
                sum += norms ? in[i] * in[i] : in[i];
            }
            out[row] = norms ? (float) Math.sqrt(sum) : sum;
        }
    }

    private static void transpose(float[] in, int rows, int cols, float[] out) {
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < cols; j++) {
                out[j * rows + i] = in[i * cols + j];
            }
        }
    }

    private static void broadcast(RoutineOp op, float[] in, float[] row, float[] out) {
        for (int start = 0; start < in.length; start += row.length) {
            for (int j = 0; j < row.length; j++) {
                float x = in[start + j];
                out[start + j] = op == RoutineOp.BROADCAST_ADD
                        ? x + row[j]
                        : op == RoutineOp.BROADCAST_SUBTRACT
                                ? x - row[j]
                                : op == RoutineOp.BROADCAST_MULTIPLY ? x * row[j] : x / row[j];
            }
        }
    }

    private static void gram(float[] in, int cols, float[] out) {
        Arrays.fill(out, 0);
        for (int start = 0; start < in.length; start += cols) {
            for (int i = 0; i < cols; i++) {
                for (int j = 0; j < cols; j++) {
                    out[i * cols + j] += in[start + i] * in[start + j];
                }
            }
        }
    }

    private static void scatterAdd(float[] in, int[] targets, int cols, float[] out) {
        for (int i = 0; i < targets.length; i++) {
            for (int j = 0; j < cols; j++) {
                out[targets[i] * cols + j] += in[i * cols + j];
            }
        }
    }

    private static void cumsum(float[] in, float[] out) {
        float sum = 0;
        for (int i = 0; i < in.length; i++) {
            sum += in[i];
            out[i] = sum;
        }
    }

    private static void largest(float[] in, float[] out) {
        Arrays.fill(out, Float.NEGATIVE_INFINITY);
        for (float x : in) {
            if (x > out[out.length - 1]) {
                int at = out.length - 1;
                for (; at > 0 && x > out[at - 1]; at--) {
                    out[at] = out[at - 1];
                }
                out[at] = x;
            }
        }
    }

    /** Returns attention with one head. */
    static VoidCall attention(float[] q, float[] k, float[] v, float[] out, int width) {
        float[] weights = new float[k.length / width];
        return () -> {
            Arrays.fill(out, 0);
            for (int start = 0; start < q.length; start += width) {
                for (int key = 0; key < weights.length; key++) {
                    weights[key] = PlainFoldsF32.dot(q, start, k, key * width, width) / (float) Math.sqrt(width);
                }
                PlainRowsF32.softmax(weights, weights, weights.length);
                for (int key = 0; key < weights.length; key++) {
                    for (int j = 0; j < width; j++) {
                        out[start + j] += weights[key] * v[key * width + j];
                    }
                }
            }
        };
    }
}
