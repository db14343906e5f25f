package dev.himada.kernels.natives;

import dev.himada.api.Storage;
import dev.himada.internal.Traits;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.platform.InstructionSet;
import dev.himada.ops.analytics.BlockKernel;
import dev.himada.ops.analytics.ListedRows;
import dev.himada.ops.attention.KeyScan;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.encoded.RowScan;
import dev.himada.ops.formula.Interpreter;
import dev.himada.ops.gemm.DenseProduct;
import dev.himada.ops.gemm.EncodedTiles;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.score.ScoreTiles;
import dev.himada.ops.score.Widening;
import dev.himada.ops.topk.Screen;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The C kernels of one instruction set, in one form. */
final class NativeKernels extends IsaKernels {
    private final Binary binary;
    private final InstructionSet set;
    private final Symbols.Form form;
    private final int cacheBytes;

    /** By type. Every formula has a family, and all share these. They are immutable, so threads may race for them. */
    private final Interpreter[] interpreters = new Interpreter[Element.values().length];

    NativeKernels(Binary binary, InstructionSet set, Symbols.Form form, int cacheBytes) {
        super(
                "native-" + set.label() + form.suffix,
                new Traits(Traits.Code.NATIVE, set.vectorBits(), 1, form == Symbols.Form.EXACT));
        this.binary = binary;
        this.set = set;
        this.form = form;
        this.cacheBytes = cacheBytes;
    }

    @Override
    public int cacheBytes() {
        return cacheBytes > 0 ? cacheBytes : super.cacheBytes();
    }

    /** Narrow vectors cannot keep up with memory, so their streaming kernels are not worth a race. */
    @Override
    public @Nullable IsaKernels streaming() {
        return form == Symbols.Form.USUAL && set.vectorBits() > 128
                ? new NativeKernels(binary, set, Symbols.Form.STREAMING, cacheBytes)
                : null;
    }

    @Override
    public List<IsaKernels> extensions() {
        List<IsaKernels> extended = new ArrayList<>();
        for (String extension : form != Symbols.Form.STREAMING ? set.extensions() : List.<String>of()) {
            extended.add(encoded(extension));
        }
        return extended;
    }

    @Override
    public int speedup(KernelOperation<?> operation) {
        return encoded("").speedup(operation);
    }

    private IsaKernels encoded(String extension) {
        return new EncodedKernels(this, new Symbols(binary, set, Element.F32, form), extension);
    }

    @Override
    public boolean has(KernelOperation<?> operation, Element first, Element second) {
        if (isEncoded(operation)) {
            return encoded("").has(operation, first, second);
        }
        boolean readsBytes =
                second == Element.I8 && (operation == Widening.Op.WIDEN || operation instanceof ScoreTiles.Op);
        return (second == first || readsBytes)
                && !(traits().exact() && isFused(operation))
                && new Symbols(binary, set, first, form).has(Symbols.name(operation));
    }

    private static boolean isEncoded(KernelOperation<?> operation) {
        return operation instanceof RowScan.Op
                || operation instanceof EncodedTiles.Op
                || (operation instanceof Screen.Op && operation != Screen.Op.SCREEN);
    }

    /** A fused kernel has an order of operations of its own, which is not that of deterministic mode. */
    private static boolean isFused(KernelOperation<?> operation) {
        return operation instanceof Reduction.Fused
                || operation instanceof Rowwise.Op
                || operation instanceof Gemv.Op
                || operation instanceof KeyScan.Op
                || operation instanceof ScoreTiles.Op
                || operation instanceof Tiles.Direct
                || operation instanceof DenseProduct.Op;
    }

    @Override
    public Object load(KernelOperation<?> operation, Element first, Element second, Storage storage) {
        Symbols symbols = new Symbols(binary, set, first, form);
        if (isEncoded(operation)) {
            return encoded("").load(operation, first, second, storage);
        } else if (operation instanceof ScoreTiles.Op tiles) {
            return new NativeScoreTiles(symbols.kernel("score"), tiles.ordinal(), second == Element.I8);
        } else if (operation instanceof BlockKernel.Op) {
            return new NativeBlockKernel(symbols.kernel(Symbols.name(operation)));
        } else if (operation instanceof ListedRows.Op) {
            return new NativeBlockKernel.Listed(symbols.kernel(Symbols.name(operation)));
        } else if (operation instanceof KeyScan.Op) {
            return new NativeBlockKernel.Keys(symbols.kernel(Symbols.name(operation)));
        } else if (operation == Interpreter.Op.FORMULA) {
            if (interpreters[first.ordinal()] == null) {
                interpreters[first.ordinal()] = new NativeInterpreter(symbols);
            }
            return interpreters[first.ordinal()];
        } else if (operation == Screen.Op.SCREEN) {
            return new NativeScreen(symbols.kernel("screen"));
        } else if (operation == Widening.Op.WIDEN) {
            return new NativeScoreTiles.Widen(symbols.kernel("widen"));
        }
        boolean heap = storage == Storage.HEAP;
        return switch (first) {
            case F32 ->
                heap ? NativeCallsF32Heap.load(operation, symbols) : NativeCallsF32OffHeap.load(operation, symbols);
            case F64 ->
                heap ? NativeCallsF64Heap.load(operation, symbols) : NativeCallsF64OffHeap.load(operation, symbols);
            case I8 ->
                heap ? NativeCallsI8Heap.load(operation, symbols) : NativeCallsI8OffHeap.load(operation, symbols);
        };
    }
}
