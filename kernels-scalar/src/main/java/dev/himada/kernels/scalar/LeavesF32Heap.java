package dev.himada.kernels.scalar;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Search;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Specializer;
import dev.himada.spi.leaf.Tiles;
import java.lang.invoke.MethodHandles;

/** Says which loop serves each operation. */
final class LeavesF32Heap implements Leaves<float[]> {
    @Override
    public Reduction<float[]> reduction(Reduction.Op op) {
        if (op == Reduction.Op.DOT) {
            return new SumF32Heap();
        }
        return switch (op) {
            case DOT, SUM -> Specializer.specialize(MethodHandles.lookup(), SumF32Heap.class, op);
            case MIN, MAX -> Specializer.specialize(MethodHandles.lookup(), ExtremeF32Heap.class, op);
        };
    }

    @Override
    public Search<float[]> search(Search.Op op) {
        return Specializer.specialize(MethodHandles.lookup(), SearchF32Heap.class, op);
    }

    @Override
    public Elementwise<float[]> elementwise(Elementwise.Op op) {
        return Specializer.specialize(MethodHandles.lookup(), MapF32Heap.class, op);
    }

    @Override
    public Tiles<float[]> tiles() {
        return new TilesF32Heap();
    }
}
