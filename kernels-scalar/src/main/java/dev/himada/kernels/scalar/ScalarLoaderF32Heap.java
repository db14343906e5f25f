// Twins: f64, off-heap, mixed
package dev.himada.kernels.scalar;

import dev.himada.internal.Specializer;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.score.Widening;
import dev.himada.ops.search.Search;
import java.lang.invoke.MethodHandles;

/** Loads the loop that serves an operation. */
final class ScalarLoaderF32Heap {
    private ScalarLoaderF32Heap() {}

    static Object load(KernelOperation<?> operation, boolean exact) {
        if (operation == Reduction.Op.DOT) {
            return exact ? new ExactSumF32Heap() : new SumF32Heap();
        } else if (operation == Reduction.Op.MIN || operation == Reduction.Op.MAX) {
            return specialize(ExtremeF32Heap.class, operation);
        } else if (operation instanceof Reduction.Op) {
            return specialize(exact ? ExactSumF32Heap.class : SumF32Heap.class, operation);
        } else if (operation instanceof Search.Op) {
            return specialize(SearchF32Heap.class, operation);
        } else if (operation instanceof MapOperation) {
            return specialize(MapF32Heap.class, operation);
        }
        return operation == Widening.Op.WIDEN ? new WideningF32() : new TilesF32Heap();
    }

    private static Object specialize(Class<?> template, KernelOperation<?> operation) {
        return Specializer.<Object>specialize(MethodHandles.lookup(), template, operation);
    }
}
