package dev.himada.index;

import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.call.ScoringCalls;
import dev.himada.ops.FamiliesF32;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Rows of one length, numbered without gaps. Growing copies one segment at most. Many threads may read, or one may write. */
public final class SegmentedRows {
    /** The elements of a full segment: 64 MiB. */
    public static final int SEGMENT_ELEMENTS = 1 << 24;

    /** A row and its score. */
    public record Scored(int row, float score) {}

    private final int cols;
    private final int segmentRows;
    private final List<Segment> segments = new ArrayList<>();
    private int count;

    public SegmentedRows(int cols, int segmentElements) {
        this.cols = cols;
        this.segmentRows = Math.max(1, segmentElements / cols);
    }

    public int cols() {
        return cols;
    }

    /** Makes room for more rows, so that adding them cannot run out of memory halfway. */
    public void reserve(int more) {
        long total = Math.addExact(count, more);
        for (int i = count / segmentRows; (long) i * segmentRows < total; i++) {
            if (i == segments.size()) {
                segments.add(new Segment(cols, segmentRows));
            }
            segments.get(i).reserve((int) Math.min(total - (long) i * segmentRows, segmentRows));
        }
    }

    /** Replaces a row, or appends one for which there is room. */
    public void set(int row, float[] vector) {
        segments.get(row / segmentRows).set(row % segmentRows, vector);
        count = Math.max(count, row + 1);
    }

    public float[] get(int row) {
        return segments.get(row / segmentRows).get(row % segmentRows);
    }

    /** Removes a row by moving the last one into its place. */
    public void remove(int row) {
        int last = count - 1;
        if (row != last) {
            set(row, get(last));
        }
        segments.get(last / segmentRows).removeLast();
        count = last;
        // One empty segment stays, so that a size near its edge does not make and drop it again and again.
        while (segments.size() > count / segmentRows + 1) {
            segments.removeLast().free();
        }
    }

    /** Ends a run of changes. */
    public void prepare() {
        segments.forEach(Segment::prepare);
    }

    public void free() {
        segments.forEach(Segment::free);
    }

    /** Returns the best k rows that the filter accepts, in the order of a top-k. */
    public List<Scored> search(ScoringCalls calls, Metric metric, float[] query, int k, @Nullable IntPredicate filter) {
        List<Scored> best = new ArrayList<>();
        int first = 0;
        for (Segment segment : segments) {
            BitSet accepted = filter == null ? null : accepted(filter, first, segment.count());
            int[] ids = new int[Math.min(k, segment.count())];
            float[] scores = new float[ids.length];
            int found = calls.top(
                    FamiliesF32.score(metric, false),
                    Floats.of(query),
                    segment.corpus(accepted),
                    ids.length,
                    ids,
                    scores,
                    scores.length);
            for (int i = 0; i < found; i++) {
                best.add(new Scored(first + ids[i], scores[i]));
            }
            first += segment.count();
        }
        if (segments.size() > 1) {
            // The sort is stable and puts NaN last. Adding zero makes the two zeros tie.
            float sign = metric == Metric.SQUARED_DISTANCE ? 1 : -1;
            best.sort(Comparator.comparingDouble(scored -> sign * scored.score + 0f));
        }
        return best.subList(0, Math.min(k, best.size()));
    }

    private static BitSet accepted(IntPredicate filter, int first, int rows) {
        long[] words = new long[Math.ceilDiv(rows, Long.SIZE)];
        for (int i = 0; i < rows; i++) {
            words[i / Long.SIZE] |= (filter.test(first + i) ? 1L : 0L) << i;
        }
        return BitSet.valueOf(words);
    }
}
