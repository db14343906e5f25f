package dev.himada.kernels.natives;

import dev.himada.ops.encoded.RowScan;
import dev.himada.ops.encoded.ScanQueries;
import dev.himada.ops.score.ScoreBlock;
import dev.himada.ops.score.ScoreTiles;
import dev.himada.spi.memory.EncodedRows;

/** The call into a C scan of encoded rows, which has the signature of the screen. */
record NativeScan(long kernel) implements RowScan {

    @Override
    public void scan(ScanQueries queries, int query, ScoreTiles.Op sum, EncodedRows rows, int count, ScoreBlock block) {
        NativeScreen.call(
                kernel,
                queries.offHeap(),
                rows.memory(),
                true,
                rows.offset(),
                rows.stride(),
                rows.cols(),
                count,
                block,
                block.scores,
                block.scoresSegment,
                sum.ordinal(),
                queries.offset(query),
                queries.sum(query));
    }
}
