// Twins: f64
package dev.himada.bench.peers;

import dev.himada.tools.workload.Workload;
import java.util.Arrays;
import java.util.List;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** What a programmer would write without a library, on the arrays that every contender shares. */
final class LoopPeersF32 {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;

    private LoopPeersF32() {}

    static List<TrialContender> of(TrialOperandsF32 s) {
        TrialContender plain = TrialContender.rival(
                "plain",
                switch (s.operation) {
                    case "dot" -> () -> dot(s.a, 0, s.b);
                    case "gemv" -> () -> gemv(s.a, s.b, s.c);
                    case "matmul" -> () -> matmul(s.a, s.b, s.c, s.m, s.k, s.n);
                    case "softmax" -> () -> softmax(s.a, s.c);
                    case "sum" -> () -> sum(s.a);
                    case "argmax" -> () -> argmax(s.a);
                    case "clamp" -> () -> clamp(s.a, s.c);
                    case "add" -> () -> add(s.a, s.b, s.c);
                    default -> throw new IllegalArgumentException(s.operation + " has no plain loop");
                });
        return s.operation.equals("softmax")
                ? List.of(plain, TrialContender.rival("vector-exp", () -> vectorSoftmax(s.a, s.c)))
                : List.of(plain);
    }

    private static float dot(float[] a, int start, float[] b) {
        float sum = 0;
        for (int i = 0; i < b.length; i++) {
            sum += a[start + i] * b[i];
        }
        return sum;
    }

    private static int gemv(float[] a, float[] x, float[] y) {
        for (int row = 0; row < y.length; row++) {
            y[row] = dot(a, row * x.length, x);
        }
        return 0;
    }

    private static int matmul(float[] a, float[] b, float[] c, int m, int k, int n) {
        Arrays.fill(c, 0);
        for (int i = 0; i < m; i++) {
            for (int p = 0; p < k; p++) {
                float scale = a[i * k + p];
                for (int j = 0; j < n; j++) {
                    c[i * n + j] += scale * b[p * n + j];
                }
            }
        }
        return 0;
    }

    private static float sum(float[] a) {
        float sum = 0;
        for (float value : a) {
            sum += value;
        }
        return sum;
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

    private static int clamp(float[] a, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Math.min(Workload.CLAMP_BOUND, Math.max(a[i], -Workload.CLAMP_BOUND));
        }
        return 0;
    }

    private static int add(float[] a, float[] b, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = a[i] + b[i];
        }
        return 0;
    }

    private static int softmax(float[] in, float[] out) {
        float max = max(in, 0, Float.NEGATIVE_INFINITY);
        float sum = exp(in, max, out, 0);
        for (int i = 0; i < out.length; i++) {
            out[i] /= sum;
        }
        return 0;
    }

    private static float max(float[] in, int from, float start) {
        float max = start;
        for (int i = from; i < in.length; i++) {
            max = Math.max(max, in[i]);
        }
        return max;
    }

    private static float exp(float[] in, float max, float[] out, int from) {
        float sum = 0;
        for (int i = from; i < in.length; i++) {
            out[i] = (float) Math.exp(in[i] - max);
            sum += out[i];
        }
        return sum;
    }

    private static int vectorSoftmax(float[] in, float[] out) {
        int bound = SPECIES.loopBound(in.length);
        float max = max(in, bound, vectorMax(in, bound));
        float scale = 1 / (vectorExp(in, max, out, bound) + exp(in, max, out, bound));
        for (int i = 0; i < out.length; i++) {
            out[i] *= scale;
        }
        return 0;
    }

    private static float vectorMax(float[] in, int bound) {
        FloatVector max = FloatVector.broadcast(SPECIES, Float.NEGATIVE_INFINITY);
        for (int i = 0; i < bound; i += SPECIES.length()) {
            max = max.max(FloatVector.fromArray(SPECIES, in, i));
        }
        return max.reduceLanes(VectorOperators.MAX);
    }

    private static float vectorExp(float[] in, float max, float[] out, int bound) {
        FloatVector sum = FloatVector.zero(SPECIES);
        for (int i = 0; i < bound; i += SPECIES.length()) {
            FloatVector power = FloatVector.fromArray(SPECIES, in, i).sub(max).lanewise(VectorOperators.EXP);
            power.intoArray(out, i);
            sum = sum.add(power);
        }
        return sum.reduceLanes(VectorOperators.ADD);
    }
}
