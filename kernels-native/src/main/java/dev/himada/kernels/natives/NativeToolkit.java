package dev.himada.kernels.natives;

import dev.himada.api.Storage;
import dev.himada.spi.Element;
import dev.himada.spi.Traits;
import dev.himada.spi.leaf.ByteLeaves;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Toolkit;
import org.jspecify.annotations.Nullable;

/** The C kernels of one instruction set. */
final class NativeToolkit extends Toolkit {
    /** Which of a set's kernels a toolkit has. */
    enum Form {
        USUAL(""),
        /** The usual kernels of the widest set, which are raced in more forms. */
        WIDEST(""),
        EXACT("-exact"),
        STREAMING("-stream");

        private final String suffix;

        Form(String suffix) {
            this.suffix = suffix;
        }
    }

    private final Binary binary;
    private final InstructionSet set;
    private final Form form;
    private final int cacheBytes;

    NativeToolkit(Binary binary, InstructionSet set, Form form, int cacheBytes) {
        super(
                "native-" + set.label() + form.suffix,
                new Traits(Traits.Code.NATIVE, set.vectorBits(), 1, form == Form.EXACT));
        this.binary = binary;
        this.set = set;
        this.form = form;
        this.cacheBytes = cacheBytes;
    }

    @Override
    public int cacheBytes() {
        return cacheBytes > 0 ? cacheBytes : super.cacheBytes();
    }

    @Override
    public boolean alternatives() {
        return form == Form.WIDEST;
    }

    /** Narrow vectors cannot keep up with memory, so they have no streaming kernels. */
    @Override
    public @Nullable Toolkit streaming() {
        return form == Form.WIDEST && set.vectorBits() > 128
                ? new NativeToolkit(binary, set, Form.STREAMING, cacheBytes)
                : null;
    }

    @Override
    public Leaves<?> leaves(Element element, Storage storage) {
        Symbols symbols = new Symbols(binary, set, element, traits().exact(), form == Form.STREAMING);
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
