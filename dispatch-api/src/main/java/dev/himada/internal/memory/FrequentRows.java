package dev.himada.internal.memory;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Recognises rows that occur many times, such as the embedding of an empty text. No bound can tell their copies apart, but ties go
 * to the lower id, so only the first k copies can be among the best k. Each hash has one slot, which goes to a row by majority
 * vote, so a rare row may be missed. One thread uses it.
 */
public final class FrequentRows {

    /** Compares rows whose hashes agree. */
    public interface Equality {
        boolean same(int row, int other);
    }

    private static final int SLOT_BITS = 10;

    private final int[] hashes = new int[1 << SLOT_BITS];
    private final int[] originals = new int[hashes.length];
    private final int[] votes = new int[hashes.length];

    /** The latest copy, and the length of the run of rising ids that it ends. */
    private final int[] latest = new int[hashes.length];

    private final int[] runs = new int[hashes.length];

    /** The lowest id that ends a long enough run. */
    private final int[] cutoffs = new int[hashes.length];

    private int enough;

    /** Forgets all rows, and takes the number of copies after which the others are surplus. */
    public void reset(int copies) {
        enough = copies;
        Arrays.fill(votes, 0);
    }

    /**
     * Notes a row, in any order of ids, and returns whether enough copies with lower ids have been noted.
     *
     * @param equality is null if only equal rows have equal hashes
     */
    public boolean surplus(int row, int hash, @Nullable Equality equality) {
        int slot = slot(hash);
        if (votes[slot] == 0) {
            hashes[slot] = hash;
            originals[slot] = row;
            runs[slot] = 0;
            cutoffs[slot] = Integer.MAX_VALUE;
        } else if (hashes[slot] != hash || (equality != null && !equality.same(row, originals[slot]))) {
            votes[slot]--;
            return false;
        }
        votes[slot]++;
        if (row > cutoffs[slot]) {
            return true;
        }
        runs[slot] = row > latest[slot] ? runs[slot] + 1 : 1;
        latest[slot] = row;
        if (runs[slot] == enough) {
            cutoffs[slot] = row;
        }
        return false;
    }

    /** Returns the row that the latest surplus one with this hash is a copy of. */
    public int original(int hash) {
        return originals[slot(hash)];
    }

    private static int slot(int hash) {
        return (hash * 0x9E3779B9) >>> -SLOT_BITS;
    }
}
