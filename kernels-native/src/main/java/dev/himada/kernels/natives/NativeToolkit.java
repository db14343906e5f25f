package dev.himada.kernels.natives;

import dev.himada.api.Storage;
import dev.himada.spi.Element;
import dev.himada.spi.Traits;
import dev.himada.spi.leaf.ByteLeaves;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Toolkit;

/** The C kernels of one instruction set. */
final class NativeToolkit extends Toolkit {
    private final Binary binary;
    private final InstructionSet set;

    NativeToolkit(Binary binary, InstructionSet set, boolean exact) {
        super(
                "native-" + set.label() + (exact ? "-exact" : ""),
                new Traits(Traits.Code.NATIVE, set.vectorBits(), 1, exact));
        this.binary = binary;
        this.set = set;
    }

    @Override
    public Leaves<?> leaves(Element element, Storage storage) {
        Symbols symbols = new Symbols(binary, set, element, traits().exact());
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

    @Override
    public ByteLeaves<?> bytes(Storage storage) {
        Symbols symbols = new Symbols(binary, set, Element.I8, traits().exact());
        return switch (storage) {
            case HEAP -> new BytesHeap(symbols);
            case OFF_HEAP -> new BytesOffHeap(symbols);
            case MIXED, SHARED, MAPPED -> new BytesMixed(symbols);
        };
    }
}
