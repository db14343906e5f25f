package dev.himada.kernels.scalar;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Search;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Specializer;
import dev.himada.spi.leaf.Tiles;
import dev.himada.spi.leaf.Widening;
import java.lang.invoke.MethodHandles;

/** Says which loop serves each operation. */
final class LeavesF32Heap implements Leaves<float[]> {
    private final boolean exact;

    LeavesF32Heap(boolean exact) {
        this.exact = exact;
    }

    @Override
    public Reduction<float[]> reduction(Reduction.Op op) {
        if (op == Reduction.Op.DOT) {
            return exact ? new ExactSumF32Heap() : new SumF32Heap();
        }
        Class<? extends Reduction<float[]>> template = switch (op) {
            case DOT, SQUARED_DISTANCE, SUM -> exact ? ExactSumF32Heap.class : SumF32Heap.class;
            case MIN, MAX -> ExtremeF32Heap.class;
        };
        return Specializer.specialize(MethodHandles.lookup(), template, op);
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
    public Widening widening() {
        return new WideningF32();
    }

    @Override
    public Tiles<float[]> tiles() {
        return new TilesF32Heap();
    }
}
