package dev.himada.bench.cold.job;

import dev.himada.AdaptiveEngine;
import dev.himada.tools.workload.RandomF32;

/** Each step takes the dot product of one vector with every vector of a set that fits the cache. */
public final class DotJob implements ColdJob {
    private final float[][] vectors;

    DotJob(int count, int length) {

        vectors = new float[count][];
        for (int i = 0; i < count; i++) {
            vectors[i] = RandomF32.array(length, i);
        }
    }

    @Override
    public double step(AdaptiveEngine engine, long index) {
        float[] query = vectors[(int) (index % vectors.length)];
        double sum = 0;
        for (float[] vector : vectors) {
            sum += Math.abs(engine.dot(query, vector));
        }
        return sum;
    }
}
