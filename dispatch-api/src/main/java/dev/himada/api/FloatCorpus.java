// Twins: f64
package dev.himada.api;

import dev.himada.spi.CorpusView;
import dev.himada.spi.Grid;
import dev.himada.spi.Spans;
import java.util.BitSet;

/**
 * The rows that f32 queries are scored against. Like any view it copies nothing, so a change to the matrix, the norms,
 * the ids or the filter shows in the next call. Its candidates are all of its rows, unless ids are given.
 */
@SuppressWarnings("exports") // The superclass only holds state, and has no public member.
public final class FloatCorpus extends CorpusView {
    private FloatCorpus(Grid rows, boolean bytes) {
        super(rows, bytes);
    }

    private FloatCorpus(FloatCorpus from, Floats norms) {
        super(from, norms);
    }

    private FloatCorpus(FloatCorpus from, int[] ids, int count) {
        super(from, ids, count);
    }

    private FloatCorpus(FloatCorpus from, BitSet filter) {
        super(from, filter);
    }

    /** Returns a corpus of the rows of a matrix, which must not be a transpose. */
    public static FloatCorpus of(FloatMatrix rows) {
        return new FloatCorpus(rows, false);
    }

    /** Returns a corpus of int8 rows. Each element counts as its signed value. */
    public static FloatCorpus of(ByteMatrix rows) {
        return new FloatCorpus(rows, true);
    }

    /** Returns this corpus with the L2 norm of every row of its matrix, which the cosine then need not work out. */
    public FloatCorpus withNorms(Floats norms) {
        return new FloatCorpus(this, norms);
    }

    /** Returns this corpus with these rows as its candidates, in this order. */
    public FloatCorpus withIds(int... ids) {
        return withIds(ids, ids.length);
    }

    /** Returns this corpus with the first {@code count} of these rows as its candidates. */
    public FloatCorpus withIds(int[] ids, int count) {
        return new FloatCorpus(this, ids, count);
    }

    /** Returns this corpus with only the rows whose bit is set. The others score NaN, and are never among the best. */
    public FloatCorpus withFilter(BitSet filter) {
        return new FloatCorpus(this, filter);
    }

    /** Returns the number of candidates, which is the number of scores for each query. The filter does not change it. */
    public int candidates() {
        return Spans.corpus(this).candidates();
    }
}
