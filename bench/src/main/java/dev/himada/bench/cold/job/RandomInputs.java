package dev.himada.bench.cold.job;

import java.util.SplittableRandom;

/** Makes the input data, which is the same in every JVM. */
public final class RandomInputs {
    private final SplittableRandom random = new SplittableRandom(1);

    /** Returns values that are uniform from {@code -bound} to {@code bound}. */
    public float[] uniform(int length, float bound) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = bound * (2 * random.nextFloat() - 1);
        }
        return values;
    }
}
