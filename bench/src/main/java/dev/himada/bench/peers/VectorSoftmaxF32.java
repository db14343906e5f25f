// Twins: f64
package dev.himada.bench.peers;

import dev.himada.tools.workload.PlainRowsF32;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The softmax that a programmer would write on the Vector API's EXP. */
final class VectorSoftmaxF32 {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;

    private VectorSoftmaxF32() {}

    static void run(float[] in, float[] out) {
        int bound = SPECIES.loopBound(in.length);
        float max = Math.max(vectorMax(in, bound), PlainRowsF32.max(in, bound, in.length));
        float scale = 1 / (vectorExp(in, max, out, bound) + PlainRowsF32.exp(in, max, out, bound, in.length));
        for (int i = 0; i < out.length; i++) {
            out[i] *= scale;
        }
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
