package dev.himada.internal.encoding;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.FrequentRows;
import dev.himada.internal.memory.Memory;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Which rows of a {@link Prefilter} repeat an earlier one many times over. A search needs only the first k copies. */
public final class RowCopies {

    /** Fewer copies than this are cheap enough to score. */
    private static final int UNRECORDED = 16;

    private final FrequentRows frequent = new FrequentRows();
    private final int capacity;
    private final float[] values;
    private final float[] other;

    /** How far before each row its original is, or 0. Rows without many copies need no such array. */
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

    /** Returns the corpus without the candidates that have k copies among those before them. */
    public Corpus withoutSurplus(Corpus corpus, int k) {
        int[] known = distances;
        if (known == null || corpus.ids() != null) {
            return corpus;
        }
        BitSet filter = corpus.filter();
        Memory norms = corpus.norms();
        int[] copies = new int[corpus.candidates()];
        long[] kept = new long[Math.ceilDiv(copies.length, Long.SIZE)];
        for (int row = 0; row < copies.length; row++) {
            int original = row - known[row];
            if (filter == null || filter.get(row)) {
                // A row with another stored norm has another cosine.
                boolean alike = norms == null || norm(corpus, norms, row) == norm(corpus, norms, original);
                kept[row / Long.SIZE] |= (alike ? (copies[original]++ - k) >>> 31 : 1L) << row;
            }
        }
        return corpus.withFilter(BitSet.valueOf(kept));
    }

    private static double norm(Corpus corpus, Memory norms, int row) {
        return Element.F32.get(norms, corpus.normsOffset() + row);
    }
}
