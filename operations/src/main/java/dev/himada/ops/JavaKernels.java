package dev.himada.ops;

import dev.himada.internal.Traits;
import dev.himada.internal.memory.Element;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.ByteDot;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.score.Widening;
import dev.himada.ops.search.Search;

/** A set of microkernels in Java. It has those that every family needs, and none of the optional fused ones. */
public abstract class JavaKernels extends IsaKernels {
    protected JavaKernels(String name, Traits traits) {
        super(name, traits);
    }

    @Override
    public final boolean has(KernelOperation<?> operation, Element first, Element second) {
        if (operation == ByteDot.Op.DOT || operation == Search.ByValue.INDEX_OF) {
            return first == Element.I8 && second == Element.I8;
        }
        boolean oneType = operation instanceof Reduction.Op
                || operation instanceof Search.Op
                || operation instanceof MapOperation
                || operation == Tiles.Op.MATMUL;
        return (first == Element.F32 || first == Element.F64)
                && (operation == Widening.Op.WIDEN ? second == Element.I8 : oneType && second == first);
    }
}
