// Twins: f64
package dev.himada.tools.workload;

import java.util.SplittableRandom;

/** Operands to time kernels on. */
public final class RandomF32 {
    private RandomF32() {}

    /** Returns values from -1 to 1, the same ones for the same seed. */
    public static float[] array(long length, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[Math.toIntExact(length)];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat(-1, 1);
        }
        return values;
    }
}
