package dev.himada.internal.memory;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows that queries are scored against. Its candidates are the rows that {@code ids} lists, or else all rows.
 *
 * @param bytes whether the elements are signed bytes, rather than of the queries' type
 * @param norms the L2 norm of each row, by row id and of the queries' type; only the cosine reads them
 * @param ids row ids, of which the first {@code candidates} count
 * @param filter the row ids that may be scored
 * @param encoded says what the bytes mean, if they are narrow numbers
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
        @Nullable BitSet filter,
        @Nullable EncodedRows encoded) {

    /** Makes a corpus of all of some rows. */
    public Corpus(Memory memory, long offset, long stride, int rows, int cols, boolean bytes) {
        this(memory, offset, stride, rows, cols, bytes, null, 0, null, rows, null, null);
    }

    public static Corpus of(EncodedRows rows) {
        return new Corpus(
                rows.memory(),
                rows.offset(),
                rows.stride(),
                rows.rows(),
                rows.cols(),
                true,
                null,
                0,
                null,
                rows.rows(),
                null,
                rows);
    }

    /** Returns the element at which a row starts. */
    public long start(int row) {
        return offset + row * stride;
    }

    public Element rowType(Element queryType) {
        return bytes ? Element.I8 : queryType;
    }

    /** Returns the same candidates and norms over another form of the rows. */
    public Corpus over(Corpus other) {
        return new Corpus(
                other.memory,
                other.offset,
                other.stride,
                rows,
                cols,
                other.bytes,
                norms,
                normsOffset,
                ids,
                candidates,
                filter,
                other.encoded);
    }

    public Corpus withNorms(@Nullable Memory stored, long storedOffset) {
        return new Corpus(
                memory, offset, stride, rows, cols, bytes, stored, storedOffset, ids, candidates, filter, encoded);
    }

    public Corpus withFilter(@Nullable BitSet accepted) {
        return new Corpus(
                memory, offset, stride, rows, cols, bytes, norms, normsOffset, ids, candidates, accepted, encoded);
    }

    public Corpus withIds(int @Nullable [] listed, int count) {
        return new Corpus(
                memory, offset, stride, rows, cols, bytes, norms, normsOffset, listed, count, filter, encoded);
    }
}
