package dev.himada.ops.encoded;

import dev.himada.ops.score.RowBlock;

/** Lines up what is known of each row with the sums of a block, so that loops over both need no look-up of ids. */
@SuppressWarnings("NullAway") // The block is set before each use.
final class BlockValues {
    private final float[][] gathered = new float[3][RowBlock.ROWS];
    private int turn;
    private RowBlock block;
    private int count;

    BlockValues over(RowBlock rows, int rowCount) {
        block = rows;
        count = rowCount;
        return this;
    }

    double[] sums() {
        return block.scores;
    }

    int id(int index) {
        return block.ids[index];
    }

    /** Returns the index of the block's first row in what {@link #of} returns. */
    int start() {
        return block.consecutive ? block.ids[0] : 0;
    }

    /** Returns an array in which the elements of the block's rows follow one another. The latest three are valid at once. */
    float[] of(float[] byRow) {
        if (block.consecutive) {
            return byRow;
        }
        turn = (turn + 1) % gathered.length;
        float[] values = gathered[turn];
        int[] ids = block.ids;
        for (int i = 0; i < count; i++) {
            values[i] = byRow[ids[i]];
        }
        return values;
    }
}
