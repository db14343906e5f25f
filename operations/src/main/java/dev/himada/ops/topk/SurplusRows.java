package dev.himada.ops.topk;

import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.encoding.RowCopies;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.FrequentRows;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.SearchRequest;
import java.lang.foreign.MemorySegment;

/**
 * Drops from a search the rows that have k copies with lower ids, which no bound could rule out. A prefilter knows which rows are
 * copies. Without one the rows are compared, which costs far less than scoring them for many queries.
 */
@SuppressWarnings("NullAway") // The request is set for each search.
final class SurplusRows {
    /** The elements of a row that its hash covers. */
    private static final int HASHED = 4;

    private final FrequentRows frequent = new FrequentRows();
    private final FrequentRows.Equality sameValues = this::sameValues;
    private final FrequentRows.Equality sameNorm = this::sameNorm;
    private SearchRequest request;

    /** Forgets the rows of the last search. */
    void reset(SearchRequest search) {
        request = search;
        frequent.reset(search.k);
    }

    /** Leaves in a block the rows that may place. */
    void drop(RowBlock block) {
        Prefilter prefilter = request.prefilter;
        int kept = prefilter == null ? dropCompared(block) : dropKnown(block, prefilter.copies());
        block.consecutive &= kept == block.size;
        block.size = kept;
    }

    private int dropCompared(RowBlock block) {
        int kept = 0;
        for (int i = 0; i < block.size; i++) {
            int row = block.ids[i];
            if (!frequent.surplus(row, hash(row), sameValues)) {
                block.ids[kept++] = row;
            }
        }
        return kept;
    }

    /** A copy's original serves as its hash. */
    private int dropKnown(RowBlock block, RowCopies copies) {
        int[] distances = copies.distances();
        if (distances == null) {
            return block.size;
        }
        FrequentRows.Equality equality = request.corpus.norms() == null ? null : sameNorm;
        int[] ids = block.ids;
        int kept = 0;
        for (int i = 0, size = block.size; i < size; i++) {
            int row = ids[i];
            if (distances[row] == 0 || !frequent.surplus(row, row - distances[row], equality)) {
                ids[kept++] = row;
            }
        }
        return kept;
    }

    private boolean sameValues(int row, int other) {
        Element type = request.corpus.rowType(request.exact.element());
        MemorySegment rows = request.corpus.memory().segment;
        long first = type.bytes(request.corpus.start(row));
        long second = type.bytes(request.corpus.start(other));
        long length = type.bytes(request.corpus.cols());
        return sameNorm(row, other)
                && MemorySegment.mismatch(rows, first, first + length, rows, second, second + length) < 0;
    }

    /** A copy with another stored norm has another cosine. */
    private boolean sameNorm(int row, int other) {
        Memory norms = request.corpus.norms();
        return norms == null || Double.compare(norm(norms, row), norm(norms, other)) == 0;
    }

    private double norm(Memory norms, int row) {
        return request.exact.element().get(norms, request.corpus.normsOffset() + row);
    }

    private int hash(int row) {
        Element type = request.corpus.rowType(request.exact.element());
        long middle = request.corpus.start(row) + (request.corpus.cols() - HASHED) / 2;
        int hash = 0;
        for (int i = 0; i < HASHED; i++) {
            hash = 31 * Integer.rotateLeft(hash, 7) + Double.hashCode(type.get(request.corpus.memory(), middle + i));
        }
        return hash;
    }
}
