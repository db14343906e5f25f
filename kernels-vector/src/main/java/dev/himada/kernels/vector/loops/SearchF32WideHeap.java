// Twins: f64, 128-bit, off-heap, mixed
package dev.himada.kernels.vector.loops;

import static dev.himada.kernels.vector.loops.VectorClassF32Wide.EXACT;

import dev.himada.internal.Specializer;
import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.search.Search;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The template of the searches for an extreme element: one pass finds its value, and a second its position. */
public final class SearchF32WideHeap implements Search<float[]> {
    private static final Op OP = Specializer.operation(MethodHandles.lookup(), Op.class);
    private static final Reduction<float[]> EXTREME = Specializer.specialize(
            MethodHandles.lookup(), ExtremeF32WideHeap.class, OP == Op.ARGMAX ? Reduction.Op.MAX : Reduction.Op.MIN);
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    @Override
    public long find(float[] a, long offset, long n, int key) {
        float best = (float) EXTREME.reduce(a, offset, a, offset, n);
        // C2 boxes masks of two lanes on x86.
        int i = LANES == 2 || n < LANES || Float.isNaN(best) ? 0 : skip(a, offset, (int) n & -LANES, best);
        for (; i < n - 1; i++) {
            float x = AccessF32Heap.get(a, offset + i);
            if (x == best || Float.isNaN(x)) {
                return i;
            }
        }
        return n - 1;
    }

    /** Returns the start of the first vector that holds the value, or n. */
    private static int skip(float[] a, long offset, int n, float value) {
        var at = AccessF32Heap.index(offset);
        for (int i = 0; i < n; i += LANES) {
            FloatVector x = EXACT.cast(FloatVector.fromArray(SPECIES, a, at + i));
            if (x.eq(value).anyTrue()) {
                return i;
            }
        }
        return n;
    }
}
