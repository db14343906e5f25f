package dev.himada.kernels.vector;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Search;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Specializer;
import dev.himada.spi.leaf.Tiles;
import java.lang.invoke.MethodHandles;

/** Says which loop serves each operation. */
final class LeavesF32WideHeap implements Leaves<float[]> {
    @Override
    public Reduction<float[]> reduction(Reduction.Op op) {
        Class<? extends Reduction<float[]>> template = switch (op) {
            case DOT, SUM -> SumF32WideHeap.class;
            case MIN, MAX -> ExtremeF32WideHeap.class;
        };
        return Specializer.specialize(MethodHandles.lookup(), template, op);
    }

    @Override
    public Search<float[]> search(Search.Op op) {
        return Specializer.specialize(MethodHandles.lookup(), SearchF32WideHeap.class, op);
    }

    @Override
    public Elementwise<float[]> elementwise(Elementwise.Op op) {
        return Specializer.specialize(MethodHandles.lookup(), MapF32WideHeap.class, op);
    }

    @Override
    public Tiles<float[]> tiles() {
        return new TilesF32WideHeap();
    }
}
