package dev.himada.kernels.natives;

import dev.himada.api.Storage;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.encoded.RowScan;
import dev.himada.ops.encoded.ScanQueries;
import dev.himada.ops.gemm.EncodedTiles;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreTiles;
import dev.himada.ops.topk.Screen;

/**
 * The C kernels on narrow numbers. Those that use an extension of an instruction set are a set of their own, so that they are
 * raced and checked beside the plain ones.
 */
final class EncodedKernels extends IsaKernels {
    /** About how many times as fast as the set's f32 tiles each kind of product is. */
    private static final int AMX_SPEEDUP = 8;

    private static final int EXTENDED_BYTES_SPEEDUP = 4;
    private static final int PLAIN_BYTES_SPEEDUP = 2;

    /** The rows of two AMX tiles, and a multiple of the height of every tile in vector registers. */
    private static final int AMX_ROWS = 32;

    private static final int VECTOR_ROWS = 12;

    private final Symbols symbols;
    private final String extension;
    private final int cacheBytes;

    /** Takes the name of an extension, or an empty string for the kernels that need none. */
    EncodedKernels(IsaKernels set, Symbols symbols, String extension) {
        super(extension.isEmpty() ? set.name() : set.name() + "-" + extension, set.traits());
        this.symbols = symbols;
        this.extension = extension;
        this.cacheBytes = set.cacheBytes();
    }

    @Override
    public int cacheBytes() {
        return cacheBytes;
    }

    @Override
    public boolean permitted() {
        return !extension.equals("amx") || symbols.binary().ask("permit_amx", 0) != 0;
    }

    /** With int8 weights the tiles spend much of their time on scales, and VNNI can beat them. */
    @Override
    public int speedup(KernelOperation<?> operation) {
        if (operation == Screen.Op.SCREEN_INT8) {
            return extension.equals("amx") ? 2 * AMX_SPEEDUP : bytesSpeedup();
        }
        boolean halves = operation == EncodedTiles.Op.MATMUL_BF16 || operation == Screen.Op.SCREEN_BF16;
        return extension.equals("amx") && halves ? AMX_SPEEDUP : 1;
    }

    private int bytesSpeedup() {
        return extension.isEmpty() ? PLAIN_BYTES_SPEEDUP : EXTENDED_BYTES_SPEEDUP;
    }

    @Override
    public boolean has(KernelOperation<?> operation, Element first, Element second) {
        boolean exact =
                operation instanceof Screen.Op || (operation instanceof RowScan.Op scan && scan.format.scaled());
        return first == Element.F32
                && (exact || !traits().exact())
                && symbols.has(extended(Symbols.name(operation)))
                && (extension.isEmpty() || symbols.binary().runs(extension));
    }

    @Override
    public Object load(KernelOperation<?> operation, Element first, Element second, Storage storage) {
        String name = Symbols.name(operation);
        long kernel = symbols.exactly(extended(name));
        if (operation instanceof RowScan.Op) {
            return new NativeRowScan(kernel);
        } else if (operation instanceof Screen.Op) {
            return new NativeScreen(kernel);
        }
        boolean integers = name.contains("int");
        String rounder = integers ? "round_int8" : extended(name.replace("matmul", "round"));
        boolean amx = extension.equals("amx");
        int speedup = amx ? AMX_SPEEDUP : integers ? bytesSpeedup() : 1;
        return new NativeEncodedTiles(symbols.exactly(rounder), kernel, amx ? AMX_ROWS : VECTOR_ROWS, speedup);
    }

    private String extended(String name) {
        return extension.isEmpty() ? name : name + "_" + extension;
    }

    /** The call into a C scan of encoded rows. */
    private record NativeRowScan(long kernel) implements RowScan {
        @Override
        public void scan(
                ScanQueries queries, int query, ScoreTiles.Op sum, EncodedRows rows, int count, RowBlock block) {
            Calls.Scan.call(
                    kernel,
                    queries.offHeap(),
                    rows.memory(),
                    rows.offset(),
                    rows.stride(),
                    rows.cols(),
                    count,
                    block.ids,
                    block.idsSegment,
                    block.scores,
                    block.scoresSegment,
                    sum.ordinal(),
                    queries.offset(query),
                    queries.sum(query));
        }
    }
}
