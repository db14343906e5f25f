package dev.himada.kernels.scalar;

import dev.himada.api.Storage;
import dev.himada.spi.Element;
import dev.himada.spi.Traits;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Toolkit;

/** Leaves in plain Java. None fuses a multiply-add, so their bits are the same on every machine. */
final class ScalarToolkit extends Toolkit {
    ScalarToolkit() {
        super("scalar", new Traits(Traits.Code.JAVA, 0, 1, true));
    }

    @Override
    public Leaves<?> leaves(Element element, Storage storage) {
        if (element == Element.F32) {
            return storage == Storage.HEAP
                    ? new LeavesF32Heap()
                    : storage == Storage.OFF_HEAP ? new LeavesF32OffHeap() : new LeavesF32Mixed();
        }
        if (element == Element.F64) {
            return storage == Storage.HEAP
                    ? new LeavesF64Heap()
                    : storage == Storage.OFF_HEAP ? new LeavesF64OffHeap() : new LeavesF64Mixed();
        }
        throw new IllegalArgumentException("there are no scalar leaves for " + element.label());
    }
}
