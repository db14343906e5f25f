package dev.himada.internal.encoding;

import dev.himada.internal.memory.FrequentRows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which rows of a {@link Prefilter} repeat an earlier one many times over. A search needs only the first k copies. */
public final class RowCopies {

    /** Fewer copies than this are cheap enough to score. */
    private static final int UNRECORDED = 16;

    private final FrequentRows frequent = new FrequentRows();
    private final int capacity;
    private final float[] values;
    private final float[] other;

    private volatile int @Nullable [] distances;

    RowCopies(int capacity, int cols) {
        this.capacity = capacity;
        this.values = new float[cols];
        this.other = new float[cols];
        frequent.reset(UNRECORDED);
    }

    /** Notes the next row. Equal rows must have equal hashes. */
    void add(RowReader reader, int row, int hash) {
        if (frequent.surplus(row, hash, (first, second) -> same(reader, first, second))) {
            int[] known = distances;
            if (known == null) {
                known = new int[capacity];
                distances = known;
            }
            known[row] = row - frequent.original(hash);
        }
    }

    private boolean same(RowReader reader, int first, int second) {
        reader.read(first, values);
        reader.read(second, other);
        return Arrays.equals(values, other);
    }

    /** Returns how far before each row an equal one is known to be, or 0; or null if no row has many copies. */
    public int @Nullable [] distances() {
        return distances;
    }
}
