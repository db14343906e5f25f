// Twins: f64, 128-bit, off-heap, mixed
package dev.himada.kernels.vector;

import dev.himada.internal.Specializer;
import dev.himada.kernels.vector.gemm.TilesF32WideHeap;
import dev.himada.kernels.vector.loops.ExtremeF32WideHeap;
import dev.himada.kernels.vector.loops.MapLoopsF32WideHeap;
import dev.himada.kernels.vector.loops.SearchF32WideHeap;
import dev.himada.kernels.vector.loops.SumF32WideHeap;
import dev.himada.kernels.vector.loops.WideningF32Wide;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.score.Widening;
import dev.himada.ops.search.Search;
import java.lang.invoke.MethodHandles;

/** Loads the loop that serves an operation. */
final class VectorLoaderF32WideHeap {
    private VectorLoaderF32WideHeap() {}

    static Object load(KernelOperation<?> operation) {
        if (operation instanceof MapOperation map) {
            return MapLoopsF32WideHeap.of(map);
        } else if (operation == Widening.Op.WIDEN) {
            return new WideningF32Wide();
        } else if (operation == Tiles.Op.MATMUL) {
            return new TilesF32WideHeap();
        }
        boolean extreme = operation == Reduction.Op.MIN || operation == Reduction.Op.MAX;
        Class<?> template = operation instanceof Search.Op
                ? SearchF32WideHeap.class
                : extreme ? ExtremeF32WideHeap.class : SumF32WideHeap.class;
        return Specializer.<Object>specialize(MethodHandles.lookup(), template, operation);
    }
}
