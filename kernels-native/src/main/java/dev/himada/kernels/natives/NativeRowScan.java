package dev.himada.kernels.natives;

import dev.himada.internal.memory.EncodedRows;
import dev.himada.ops.encoded.RowScan;
import dev.himada.ops.encoded.ScanQueries;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreTiles;

/** The call into a C scan of encoded rows. */
record NativeRowScan(long kernel) implements RowScan {
    @Override
    public void scan(ScanQueries queries, int query, ScoreTiles.Op sum, EncodedRows rows, int count, RowBlock block) {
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
