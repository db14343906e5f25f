package dev.himada.ops.score;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import java.util.Objects;

/** The rows that one call of a microkernel works on, and their scores. Each array also has a ready-made segment. */
public final class RowBlock {
    /** The most rows in one call. */
    public static final int ROWS = 256;

    /** The most queries in one call. */
    public static final int QUERIES = 4;

    /** Where in {@link #scores} the squared norms of the rows go. */
    public static final int NORMS = QUERIES * ROWS;

    private static final int CACHED_BYTES = 128 << 10;

    /** The ids of the rows, all valid. */
    public final int[] ids = new int[ROWS];

    public int size;

    /** Whether the ids are known to be consecutive. */
    public boolean consecutive;

    /** A bit for each quarter of the rows after these that the next call is to prefetch. */
    public int nextQuarters;

    /** The score of query q and the block's row i is at q·ROWS + i. */
    public final double[] scores = new double[NORMS + ROWS];

    public final MemorySegment idsSegment = MemorySegment.ofArray(ids);
    public final MemorySegment scoresSegment = MemorySegment.ofArray(scores);

    /** The places that {@link #listReaching} has listed. */
    public final int[] reaching = new int[ROWS];

    private final float[] narrowed = new float[ROWS];

    final CosineScores cosines = new CosineScores();

    /** Whether {@link #cosines} has the norms of these rows. */
    boolean normsKnown;

    /** The candidate that each row is, unless the rows are consecutive. */
    private final int[] positions = new int[ROWS];

    /** Returns how many rows of a corpus stay in the second-level cache together with queries of the given type. */
    public static int cachedRows(Element element, Corpus corpus) {
        EncodedRows encoded = corpus.encoded();
        return cachedRows(
                encoded == null
                        ? element.bytes(corpus.cols())
                        : encoded.format().bytes(corpus.cols()));
    }

    public static int cachedRows(long rowBytes) {
        return Math.clamp((CACHED_BYTES / Math.clamp(rowBytes, 1, CACHED_BYTES)) & -8, 8, ROWS);
    }

    /** Spreads the prefetches of the next rows over several passes on these, so that the memory is not idle after the first. */
    public void beginPass(int pass, int passes) {
        nextQuarters = passes == 1 ? 0 : (1 << Math.min(4, (pass + 1) * 4 / passes)) - (1 << (pass * 4 / passes));
    }

    /**
     * Lists the rows whose score for a query, times a sign, is at least a finite threshold, and returns how many. NaN may be listed. It has no branch
     * for the scores to decide, which pays where many reach the threshold.
     */
    public int listReaching(int query, double sign, double threshold) {
        double below = Math.nextDown(threshold);
        int count = 0;
        for (int i = 0, start = query * ROWS, end = size; i < end; i++) {
            reaching[count] = i;
            count += (int) (Double.doubleToRawLongBits(below - sign * scores[start + i]) >>> 63);
        }
        return count;
    }

    /** Takes up to {@code most} candidates of a range that the filter accepts, and returns where the rest of the range starts. */
    public int gather(Corpus corpus, int from, int to, int most) {
        int[] listed = corpus.ids();
        BitSet filter = corpus.filter();
        normsKnown = false;
        consecutive = listed == null && filter == null;
        if (consecutive) {
            int all = Math.min(to - from, most);
            for (int i = 0; i < all; i++) {
                ids[i] = from + i;
            }
            size = all;
            return from + all;
        }
        int rows = 0;
        int position = from;
        for (; position < to && rows < most; position++) {
            if (listed == null && filter != null) {
                position = filter.nextSetBit(position);
                if (position < 0 || position >= to) {
                    position = to;
                    break;
                }
            }
            // Checked again here, because native code must not be handed an id that another thread has since changed.
            int id = listed == null ? position : Objects.checkIndex(listed[position], corpus.rows());
            if (filter == null || filter.get(id)) {
                positions[rows] = position;
                ids[rows++] = id;
            }
        }
        size = rows;
        return position;
    }

    /**
     * Cuts the candidates into so many strata, and takes one from each of a range of those if the filter accepts it. A fixed place in
     * each could meet only one kind of row, if the kinds take turns.
     */
    public void sample(Corpus corpus, int strata, int from, int to) {
        int[] listed = corpus.ids();
        BitSet filter = corpus.filter();
        size = 0;
        for (int stratum = from; stratum < to; stratum++) {
            double scatter = ((stratum * 0x9E3779B9) >>> 8) * 0x1p-24;
            int position =
                    Math.min(corpus.candidates() - 1, (int) ((stratum + scatter) * corpus.candidates() / strata));
            int id = listed == null ? position : Objects.checkIndex(listed[position], corpus.rows());
            if (filter == null || filter.get(id)) {
                ids[size++] = id;
            }
        }
        consecutive = false;
        normsKnown = false;
    }

    /** Takes {@code count} rows of a corpus, whose ids start at an index of a list. */
    public void list(Corpus corpus, int[] listed, int from, int count) {
        for (int i = 0; i < count; i++) {
            ids[i] = Objects.checkIndex(listed[from + i], corpus.rows());
        }
        size = count;
        consecutive = false;
        normsKnown = false;
    }

    /** Writes one query's scores of gathered rows, each to its candidate's place in a row that starts at an offset and has a step. */
    public void store(int query, Element element, Memory out, long offset, long step) {
        int[] places = consecutive ? ids : positions;
        if (out.array != null && step == 1 && places[size - 1] - places[0] == size - 1) {
            copyScores(query, out.array, (int) offset + places[0]);
            return;
        }
        if (out.array instanceof float[] floats && consecutive) {
            for (int i = 0, at = (int) (offset + ids[0] * step), count = size; i < count; i++, at += (int) step) {
                floats[at] = (float) scores[query * ROWS + i];
            }
            return;
        }
        if (out.array == null && consecutive && step == 1) {
            Object array = element == Element.F32 ? narrowed : scores;
            if (element == Element.F32) {
                copyScores(query, narrowed, 0);
            }
            MemorySegment.copy(
                    array,
                    element == Element.F32 ? 0 : query * ROWS,
                    out.segment,
                    element == Element.F32 ? ValueLayout.JAVA_FLOAT_UNALIGNED : ValueLayout.JAVA_DOUBLE_UNALIGNED,
                    element.bytes(offset + ids[0]),
                    size);
            return;
        }
        Object base = out.array != null ? out.array : out;
        for (int i = 0; i < size; i++) {
            element.set(base, offset + places[i] * step, scores[query * ROWS + i]);
        }
    }

    /** Copies one query's scores to an array of floats or doubles, from an index on. */
    public void copyScores(int query, Object array, int at) {
        int start = query * ROWS;
        if (array instanceof float[] floats) {
            for (int i = 0, count = size; i < count; i++) {
                floats[at + i] = (float) scores[start + i];
            }
        } else {
            System.arraycopy(scores, start, array, at, size);
        }
    }
}
