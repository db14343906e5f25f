package dev.himada.ops.score;

import java.lang.foreign.MemorySegment;

/** The rows that one call of a {@link ScoreTiles} works on, and its results. Each array also has a ready-made segment. */
public final class ScoreBlock {
    /** The most rows in one call. */
    public static final int ROWS = 256;

    /** The most queries in one call. */
    public static final int QUERIES = 4;

    /** Where in {@link #scores} the squared norms of the rows go. */
    public static final int NORMS = QUERIES * ROWS;

    /** The ids of the rows, all valid. They are often consecutive. */
    public final int[] ids = new int[ROWS];

    /** Whether the ids are known to be consecutive. */
    public boolean consecutive;

    /** The score of query q and the block's row i is at q·ROWS + i. */
    public final double[] scores = new double[NORMS + ROWS];

    public final MemorySegment idsSegment = MemorySegment.ofArray(ids);
    public final MemorySegment scoresSegment = MemorySegment.ofArray(scores);
}
