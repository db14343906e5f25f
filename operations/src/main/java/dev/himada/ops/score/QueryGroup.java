package dev.himada.ops.score;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;

/** Up to {@link ScorePass#GROUP} queries, and what they are scored against. A pass reuses one for all of its calls. */
@SuppressWarnings("NullAway") // The fields are set for each call, and cleared so that the pool keeps no operand alive.
final class QueryGroup {
    private static final int BLOCK_BYTES = 128 << 10;

    Scoring scoring;
    Memory queries;
    long offset;
    long stride;
    int count;
    Corpus corpus;

    void set(Scoring arithmetic, Memory memory, long first, long step, int queryCount, Corpus rows) {
        scoring = arithmetic;
        queries = memory;
        offset = first;
        stride = step;
        count = queryCount;
        corpus = rows;
    }

    void clear() {
        scoring = null;
        queries = null;
        corpus = null;
    }

    /** Returns how many rows make a block that stays in the second-level cache together with the queries. */
    int rowsPerCall() {
        EncodedRows encoded = corpus.encoded();
        int rowBytes = Math.clamp(
                encoded == null
                        ? scoring.element().bytes(corpus.cols())
                        : encoded.format().bytes(corpus.cols()),
                1,
                BLOCK_BYTES);
        return Math.clamp((BLOCK_BYTES / rowBytes) & -8, 8, ScoreBlock.ROWS);
    }
}
