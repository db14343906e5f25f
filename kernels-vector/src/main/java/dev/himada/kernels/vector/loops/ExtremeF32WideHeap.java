// Twins: f64, 128-bit, off-heap, mixed
package dev.himada.kernels.vector.loops;

import static dev.himada.kernels.vector.loops.VectorClassF32Wide.EXACT;

import dev.himada.internal.Specializer;
import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.ops.reduce.Reduction;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The template of min and max. The vector operators treat NaN and the zeros as {@link Math} does. */
public final class ExtremeF32WideHeap implements Reduction<float[]> {
    private static final boolean MIN = Specializer.operation(MethodHandles.lookup(), Op.class) == Op.MIN;
    private static final VectorOperators.Associative FOLD = MIN ? VectorOperators.MIN : VectorOperators.MAX;
    private static final float IDENTITY = MIN ? Float.POSITIVE_INFINITY : Float.NEGATIVE_INFINITY;
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    @Override
    public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
        if (n >= LANES) {
            return vectors(a, aOffset, (int) n);
        }
        float best = IDENTITY;
        for (int i = 0; i < (int) n; i++) {
            float x = AccessF32Heap.get(a, aOffset + i);
            best = MIN ? Math.min(best, x) : Math.max(best, x);
        }
        return best;
    }

    /** An element may be seen twice, so the last loads step back and leave no tail. */
    private static float vectors(float[] a, long offset, int n) {
        var at = AccessF32Heap.index(offset);
        int last = n - LANES;
        FloatVector best = FloatVector.broadcast(SPECIES, IDENTITY);
        for (int i = 0; i < n; i += 4 * LANES) {
            FloatVector x0 = EXACT.cast(FloatVector.fromArray(SPECIES, a, at + Math.min(i, last)));
            FloatVector x1 = EXACT.cast(FloatVector.fromArray(SPECIES, a, at + Math.min(i + LANES, last)));
            FloatVector x2 = EXACT.cast(FloatVector.fromArray(SPECIES, a, at + Math.min(i + 2 * LANES, last)));
            FloatVector x3 = EXACT.cast(FloatVector.fromArray(SPECIES, a, at + Math.min(i + 3 * LANES, last)));
            best = x0.lanewise(FOLD, x1).lanewise(FOLD, x2.lanewise(FOLD, x3)).lanewise(FOLD, best);
        }
        return EXACT.cast(best).reduceLanes(FOLD);
    }
}
