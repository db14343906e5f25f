package dev.himada.ops.search;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.FrequentRows;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Drops from a top-k the rows that have k copies with lower ids. Comparing a row costs far less than scoring it for many queries. */
public final class SurplusRows {
    /** The elements of a row that its hash covers. */
    private static final int HASHED = 4;

    private final FrequentRows frequent = new FrequentRows();
    private boolean started;
    private int k;

    /** Begins a search. The table is cleared only if the search comes to need it. */
    public void reset(int wanted) {
        k = wanted;
        started = false;
    }

    /** Moves the ids of the rows that may place to the front, and returns how many they are. The queries are of the given type. */
    public int drop(Element element, Corpus corpus, int[] ids, int count) {
        if (!started) {
            frequent.reset(k);
            started = true;
        }
        Element type = corpus.bytes() ? Element.I8 : element;
        FrequentRows.Equality equality =
                (row, other) -> same(type, corpus.memory(), start(corpus, row), start(corpus, other), corpus.cols())
                        && same(element, corpus.norms(), corpus.normsOffset() + row, corpus.normsOffset() + other, 1);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (!frequent.surplus(ids[i], hash(type, corpus, ids[i]), equality)) {
                ids[kept++] = ids[i];
            }
        }
        return kept;
    }

    private static int hash(Element type, Corpus corpus, int row) {
        long middle = start(corpus, row) + (corpus.cols() - HASHED) / 2;
        int hash = 0;
        for (int i = 0; i < HASHED; i++) {
            hash = 31 * Integer.rotateLeft(hash, 7) + Double.hashCode(type.get(corpus.memory(), middle + i));
        }
        return hash;
    }

    private static long start(Corpus corpus, int row) {
        return corpus.offset() + row * corpus.stride();
    }

    private static boolean same(Element type, @Nullable Memory memory, long first, long second, int length) {
        return memory == null
                || MemorySegment.mismatch(
                                memory.segment,
                                type.bytes(first),
                                type.bytes(first + length),
                                memory.segment,
                                type.bytes(second),
                                type.bytes(second + length))
                        < 0;
    }
}
