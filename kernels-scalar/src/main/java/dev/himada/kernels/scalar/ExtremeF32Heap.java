// Twins: f64, off-heap, mixed
package dev.himada.kernels.scalar;

import dev.himada.internal.Specializer;
import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.ops.reduce.Reduction;
import java.lang.invoke.MethodHandles;

/** The template of min and max. Their order does not matter, so the JIT vectorises the plain loop. */
final class ExtremeF32Heap implements Reduction<float[]> {
    private static final Op OP = Specializer.operation(MethodHandles.lookup(), Op.class);

    @Override
    public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
        var at = AccessF32Heap.index(aOffset);
        float best = OP == Op.MIN ? Float.POSITIVE_INFINITY : Float.NEGATIVE_INFINITY;
        for (int i = 0; i < (int) n; i++) {
            float x = AccessF32Heap.get(a, at + i);
            best = OP == Op.MIN ? Math.min(best, x) : Math.max(best, x);
        }
        return best;
    }
}
