package dev.himada.encoded;

import java.util.Random;

/** Seeded data for the tests of narrow numbers. */
final class Vectors {
    private Vectors() {}

    static float[] gaussian(int length, long seed) {
        Random random = new Random(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return values;
    }
}
