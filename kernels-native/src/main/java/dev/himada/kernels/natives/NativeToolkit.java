package dev.himada.kernels.natives;

import dev.himada.api.Storage;
import dev.himada.spi.Element;
import dev.himada.spi.Traits;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Toolkit;

/** The C kernels of one instruction set. */
final class NativeToolkit extends Toolkit {
    private final Binary binary;
    private final InstructionSet set;

    NativeToolkit(Binary binary, InstructionSet set) {
        super("native-" + set.label(), new Traits(Traits.Code.NATIVE, set.vectorBits(), 1, false));
        this.binary = binary;
        this.set = set;
    }

    @Override
    public Leaves<?> leaves(Element element, Storage storage) {
        Symbols symbols = new Symbols(binary, set, element);
        return switch (element) {
            case F32 ->
                switch (storage) {
                    case HEAP -> new LeavesF32Heap(symbols);
                    case OFF_HEAP -> new LeavesF32OffHeap(symbols);
                    case MIXED, SHARED, MAPPED -> new LeavesF32Mixed(symbols);
                };
            case F64 ->
                switch (storage) {
                    case HEAP -> new LeavesF64Heap(symbols);
                    case OFF_HEAP -> new LeavesF64OffHeap(symbols);
                    case MIXED, SHARED, MAPPED -> new LeavesF64Mixed(symbols);
                };
            case I8 -> throw new IllegalArgumentException(name() + " has no kernels for " + element.label());
        };
    }
}
