// Twins: f64
package dev.himada.api;

import dev.himada.internal.CorpusView;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.encoding.RowEncoder;
import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.Corpus;
import java.util.BitSet;

/**
 * The rows that f32 queries are scored against. Like any view it copies nothing, so a change to the matrix, the norms,
 * the ids or the filter shows in the next call. Its candidates are all of its rows, unless ids are given.
 */
public final class FloatCorpus {
    final CorpusView view;

    private FloatCorpus(CorpusView view) {
        this.view = view;
    }

    /** Returns a corpus of the rows of a matrix, which must not be a transpose. */
    public static FloatCorpus of(FloatMatrix rows) {
        return new FloatCorpus(CorpusView.of(rows, false));
    }

    /** Returns a corpus of int8 rows. Each element counts as its signed value. */
    public static FloatCorpus of(ByteMatrix rows) {
        return new FloatCorpus(CorpusView.of(rows, true));
    }

    /** Returns this corpus with the L2 norm of every row of its matrix, which the cosine then need not work out. */
    public FloatCorpus withNorms(Floats norms) {
        return new FloatCorpus(view.withNorms(norms));
    }

    /** Returns this corpus with these rows as its candidates, in this order. */
    public FloatCorpus withIds(int... ids) {
        return withIds(ids, ids.length);
    }

    /** Returns this corpus with the first {@code count} of these rows as its candidates. */
    public FloatCorpus withIds(int[] ids, int count) {
        return new FloatCorpus(view.withIds(ids, count));
    }

    /** Returns this corpus with only the rows whose bit is set. The others score NaN, and are never among the best. */
    public FloatCorpus withFilter(BitSet filter) {
        return new FloatCorpus(view.withFilter(filter));
    }

    /** Returns the number of candidates, which is the number of scores for each query. The filter does not change it. */
    public int candidates() {
        return view.corpus().candidates();
    }

    // Master only.

    /**
     * Returns a corpus of narrow rows, whose scores are those of the values that the rows stand for. Against INT8 and INT4 rows
     * the query is rounded to INT8, and against bits to INT4. Such a query scores NaN if it is not finite.
     */
    public static FloatCorpus of(EncodedMatrix rows) {
        return new FloatCorpus(CorpusView.of(rows.asBytes(), rows.encoded));
    }

    /**
     * Returns this corpus over an encoded copy of its rows, which scores approximately. It keeps no hold on the full rows, and does
     * not follow changes to them.
     *
     * <p>Integers and bits are centred if the rows need it. The parts of each row and query along the mean, and along any other
     * direction that dominates the rows, then stay floats, and only the rest is rounded. Otherwise this is the same as a
     * {@linkplain #of(EncodedMatrix) corpus of an encoded matrix}. Hamming distances are always those of the rows' own signs.
     *
     * @throws IllegalArgumentException if an element is not finite, or is beyond the encoding's range
     */
    public FloatCorpus encode(Encoding encoding) {
        Corpus all = view.corpus();
        EncodedMatrix rows =
                new EncodedMatrix(RowEncoder.encodeForSearch(RowReader.of(all), all.rows(), all.cols(), encoding));
        return new FloatCorpus(view.over(of(rows).view));
    }

    /**
     * Returns this encoded corpus with the full rows that it was made from. A top-k then takes the best {@code count} by their
     * approximate scores, or k if that is more, and ranks those by their true scores.
     */
    public FloatCorpus withRescoring(FloatMatrix rows, int count) {
        return new FloatCorpus(view.withRescoring(rows, count));
    }

    /**
     * Returns this corpus with a narrow copy of its rows, which makes a top-k faster and changes none of its results. The search
     * scans the copy, discards the rows that provably cannot place, and scores the rest in full. The rows must not change
     * afterwards. {@link Encoding#INT8} suits most data, because coarser copies discard far less.
     *
     * @throws IllegalArgumentException if this corpus is encoded, or the encoding is not one of integers or bits
     */
    public FloatCorpus withPrefilter(Encoding encoding) {
        Corpus all = view.corpus();
        if (all.encoded() != null) {
            throw new IllegalArgumentException("the corpus is encoded, but a prefilter stands in for full rows");
        }
        return new FloatCorpus(view.withPrefilter(Prefilter.of(RowReader.of(all), all.rows(), all.cols(), encoding)));
    }

    // End of master only.
}
