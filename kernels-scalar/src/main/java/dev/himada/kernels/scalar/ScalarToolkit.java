package dev.himada.kernels.scalar;

import dev.himada.api.Storage;
import dev.himada.spi.Element;
import dev.himada.spi.Traits;
import dev.himada.spi.leaf.ByteLeaves;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Toolkit;

/** Leaves in plain Java. The exact set differs only in the order of its sums. */
final class ScalarToolkit extends Toolkit {
    ScalarToolkit(boolean exact) {
        super(exact ? "scalar-exact" : "scalar", new Traits(Traits.Code.JAVA, 0, 1, exact));
    }

    @Override
    public Leaves<?> leaves(Element element, Storage storage) {
        boolean exact = traits().exact();
        if (element == Element.F32) {
            return storage == Storage.HEAP
                    ? new LeavesF32Heap(exact)
                    : storage == Storage.OFF_HEAP ? new LeavesF32OffHeap(exact) : new LeavesF32Mixed(exact);
        }
        if (element == Element.F64) {
            return storage == Storage.HEAP
                    ? new LeavesF64Heap(exact)
                    : storage == Storage.OFF_HEAP ? new LeavesF64OffHeap(exact) : new LeavesF64Mixed(exact);
        }
        throw new IllegalArgumentException("there are no scalar leaves for " + element.label());
    }

    @Override
    public ByteLeaves<?> bytes(Storage storage) {
        return storage == Storage.HEAP
                ? new BytesI8Heap()
                : storage == Storage.OFF_HEAP ? new BytesI8OffHeap() : new BytesI8Mixed();
    }
}
