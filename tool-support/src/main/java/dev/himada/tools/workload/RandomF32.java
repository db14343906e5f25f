// Twins: f64
package dev.himada.tools.workload;

import dev.himada.ops.map.MapOperation;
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

    /** Returns the first operand of a family of vectors or rows. An operation such as the square root gets no negative number. */
    public static float[] first(Workload work) {
        float[] values = array((long) work.m() * work.n(), 1);
        if (MapOperation.named(work.operation())
                .filter(map -> !map.takesNegatives())
                .isPresent()) {
            for (int i = 0; i < values.length; i++) {
                values[i] = Math.abs(values[i]);
            }
        }
        return values;
    }
}
