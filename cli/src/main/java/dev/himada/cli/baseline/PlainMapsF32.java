package dev.himada.cli.baseline;

import java.util.Optional;
import java.util.function.DoubleSupplier;

/** The elementwise f32 families. Each has a loop of its own, as in a real program, for the JIT to vectorise. */
final class PlainMapsF32 {
    private PlainMapsF32() {}

    static Optional<DoubleSupplier> of(Workload work, float[] a, float[] b) {
        float[] out = new float[a.length];
        return Optional.ofNullable(
                switch (work.operation()) {
                    case "add" -> () -> add(a, b, out);
                    case "subtract" -> () -> subtract(a, b, out);
                    case "multiply" -> () -> multiply(a, b, out);
                    case "divide" -> () -> divide(a, b, out);
                    case "axpy" -> () -> axpy(a, b);
                    case "scale" -> () -> scale(a, out);
                    case "clamp" -> () -> clamp(a, out);
                    case "relu" -> () -> relu(a, out);
                    case "abs" -> () -> abs(a, out);
                    case "negate" -> () -> negate(a, out);
                    case "sqrt" -> () -> sqrt(a, out);
                    case "exp" -> () -> exp(a, out);
                    case "sigmoid" -> () -> sigmoid(a, out);
                    case "tanh" -> () -> tanh(a, out);
                    default -> null;
                });
    }

    private static float add(float[] a, float[] b, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = a[i] + b[i];
        }
        return out[out.length - 1];
    }

    private static float subtract(float[] a, float[] b, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = a[i] - b[i];
        }
        return out[out.length - 1];
    }

    private static float multiply(float[] a, float[] b, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = a[i] * b[i];
        }
        return out[out.length - 1];
    }

    private static float divide(float[] a, float[] b, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = a[i] / b[i];
        }
        return out[out.length - 1];
    }

    private static float axpy(float[] x, float[] y) {
        for (int i = 0; i < y.length; i++) {
            y[i] += Workload.FACTOR * x[i];
        }
        return y[y.length - 1];
    }

    private static float scale(float[] a, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Workload.FACTOR * a[i];
        }
        return out[out.length - 1];
    }

    private static float clamp(float[] a, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Math.min(Workload.CLAMP_BOUND, Math.max(a[i], -Workload.CLAMP_BOUND));
        }
        return out[out.length - 1];
    }

    private static float relu(float[] a, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Math.max(a[i], 0);
        }
        return out[out.length - 1];
    }

    private static float abs(float[] a, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Math.abs(a[i]);
        }
        return out[out.length - 1];
    }

    private static float negate(float[] a, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = -a[i];
        }
        return out[out.length - 1];
    }

    private static float sqrt(float[] a, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = (float) Math.sqrt(a[i]);
        }
        return out[out.length - 1];
    }

    private static float exp(float[] a, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = (float) Math.exp(a[i]);
        }
        return out[out.length - 1];
    }

    private static float sigmoid(float[] a, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = 1 / (1 + (float) Math.exp(-a[i]));
        }
        return out[out.length - 1];
    }

    private static float tanh(float[] a, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = (float) Math.tanh(a[i]);
        }
        return out[out.length - 1];
    }
}
