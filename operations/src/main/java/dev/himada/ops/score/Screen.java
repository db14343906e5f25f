package dev.himada.ops.score;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.KernelOperation;

/**
 * Rules rows out of a top-k at the speed of a matrix product. It estimates each score from a product, bounds the estimate's
 * error, and reports the pairs whose upper bound is not below their query's threshold. Bounds are on keys, of which the
 * greater is better, and hold for the score that any variant computes. A pair that cannot be bounded is reported with NaN.
 */
public interface Screen {
    /** This microkernel is optional, and takes rows of bytes too. */
    enum Op implements KernelOperation<Screen> {
        SCREEN
    }

    /** Packs {@code block.queries} queries into the block's panels. */
    void pack(Memory queries, long offset, long stride, int cols, ScreenBlock block);

    /** Screens the rows that the first {@code count} ids name, and returns the number of survivors. */
    int screen(Memory rows, long offset, long stride, int cols, int count, ScoreBlock ids, ScreenBlock block);
}
