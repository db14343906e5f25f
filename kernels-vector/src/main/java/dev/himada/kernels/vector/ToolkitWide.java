package dev.himada.kernels.vector;

import dev.himada.api.Storage;
import dev.himada.spi.Element;
import dev.himada.spi.Traits;
import dev.himada.spi.leaf.ByteLeaves;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Toolkit;

/** The leaves of one vector width. */
final class ToolkitWide extends Toolkit {
    ToolkitWide(int bits) {
        super("vector-" + bits, new Traits(Traits.Code.VECTOR_API, bits, 1, false));
    }

    @Override
    public Leaves<?> leaves(Element element, Storage storage) {
        if (element == Element.F32) {
            return storage == Storage.HEAP
                    ? new LeavesF32WideHeap()
                    : storage == Storage.OFF_HEAP ? new LeavesF32WideOffHeap() : new LeavesF32WideMixed();
        }
        if (element == Element.F64) {
            return storage == Storage.HEAP
                    ? new LeavesF64WideHeap()
                    : storage == Storage.OFF_HEAP ? new LeavesF64WideOffHeap() : new LeavesF64WideMixed();
        }
        throw new IllegalArgumentException("there are no vector leaves for " + element.label());
    }

    @Override
    public ByteLeaves<?> bytes(Storage storage) {
        return storage == Storage.HEAP
                ? new LeavesI8WideHeap()
                : storage == Storage.OFF_HEAP ? new LeavesI8WideOffHeap() : new LeavesI8WideMixed();
    }
}
