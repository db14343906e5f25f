package dev.himada.kernels.natives;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreTiles;
import dev.himada.ops.score.Widening;

/** The call into the C tiles of bulk scoring. Its segments are all ready-made, so it serves every type and storage. */
record NativeScoreTiles(long kernel, int metric, boolean byteRows) implements ScoreTiles {
    @Override
    public void score(Memory queries, long offset, long stride, int count, Corpus corpus, RowBlock block) {
        Calls.Score.call(
                kernel,
                queries,
                offset,
                stride,
                count,
                corpus.memory(),
                corpus.offset(),
                corpus.stride(),
                corpus.cols(),
                block.size,
                block.ids,
                block.idsSegment,
                block.scores,
                block.scoresSegment,
                metric,
                byteRows,
                block.nextQuarters);
    }

    /** The call into the C conversion of bytes, which lies beside the tiles. */
    record Widen(long kernel) implements Widening {
        @Override
        public void widen(Memory bytes, long offset, Memory out, int n) {
            Calls.Widen.call(kernel, bytes, offset, out, n);
        }
    }
}
