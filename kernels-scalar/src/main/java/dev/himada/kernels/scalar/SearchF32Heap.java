// Twins: f64, off-heap, mixed
package dev.himada.kernels.scalar;

import dev.himada.internal.Specializer;
import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.ops.search.Search;
import java.lang.invoke.MethodHandles;

/** The template of the searches for an extreme element. */
final class SearchF32Heap implements Search<float[]> {
    private static final Op OP = Specializer.operation(MethodHandles.lookup(), Op.class);

    @Override
    public long find(float[] a, long offset, long n, int key) {
        var at = AccessF32Heap.index(offset);
        float best = OP == Op.ARGMAX ? Float.NEGATIVE_INFINITY : Float.POSITIVE_INFINITY;
        int position = 0;
        for (int i = 0; i < (int) n; i++) {
            float x = AccessF32Heap.get(a, at + i);
            // The negation lets one comparison catch both a better element and a NaN.
            if (!(OP == Op.ARGMAX ? x <= best : x >= best)) {
                if (Float.isNaN(x)) {
                    return i;
                }
                best = x;
                position = i;
            }
        }
        return position;
    }
}
