package dev.himada.ops.encoded;

import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreTiles;

/** Sums over one query and a block of encoded rows. Sums of integers are exact, so every variant gives the same ones. */
@FunctionalInterface
public interface RowScan {

    /** The optional microkernels. */
    enum Op implements KernelOperation<RowScan> {
        SCAN_F16(RowFormat.F16),
        SCAN_BF16(RowFormat.BF16),
        SCAN_U8(RowFormat.U8),
        SCAN_U4(RowFormat.U4),
        SCAN_Q8_0(RowFormat.Q8_0),
        SCAN_Q4_0(RowFormat.Q4_0),
        SCAN_INT8(RowFormat.INT8),
        SCAN_INT4(RowFormat.INT4),
        SCAN_BITS(RowFormat.BINARY),
        /** Counts the bits that differ from a query of bits. */
        SCAN_HAMMING(RowFormat.BINARY);

        public final RowFormat format;

        Op(RowFormat format) {
            this.format = format;
        }
    }

    /** A microkernel on floats needs at least this many columns, or twice as many nibbles. */
    int LEAST_FLOAT_COLS = 16;

    /**
     * Writes a sum for each of the block's first {@code count} rows to the start of its scores, and any squared norms to their
     * place. Scaled rows take only {@link ScoreTiles.Op#DOTS}, which is then the dot product of the codes.
     */
    void scan(ScanQueries queries, int query, ScoreTiles.Op sum, EncodedRows rows, int count, RowBlock block);
}
