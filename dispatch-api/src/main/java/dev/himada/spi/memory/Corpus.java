package dev.himada.spi.memory;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows that queries are scored against. Its candidates are the rows that {@code ids} lists, or else all rows.
 *
 * @param bytes whether the elements are signed bytes, rather than of the queries' type
 * @param norms the L2 norm of each row, by row id and of the queries' type; only the cosine reads them
 * @param ids row ids, of which the first {@code candidates} count
 * @param filter the row ids that may be scored
 */
@SuppressWarnings("ArrayRecordComponent") // The ids are the caller's, and a view never copies.
public record Corpus(
        Memory memory,
        long offset,
        long stride,
        int rows,
        int cols,
        boolean bytes,
        @Nullable Memory norms,
        long normsOffset,
        int @Nullable [] ids,
        int candidates,
        @Nullable BitSet filter) {
    public Corpus withIds(int[] listed, int count) {
        return new Corpus(memory, offset, stride, rows, cols, bytes, norms, normsOffset, listed, count, filter);
    }
}
