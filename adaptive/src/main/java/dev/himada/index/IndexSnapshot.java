package dev.himada.index;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;

/** The rows of an index at one moment. Any thread may read a snapshot, but only the latest may be changed, by one thread. */
public final class IndexSnapshot<K, V> {
    /** A page is compacted once one in this many of its rows has been removed. */
    private static final int ROWS_PER_REMOVED = 4;

    /** A page is also compacted if it has room for this many times the rows of the whole index. */
    private static final int MOST_ROOM = 4;

    final List<Segment<K, V>> segments;
    private final PageLayout layout;
    private final int cols;
    private final int size;
    private final long end;

    private IndexSnapshot(PageLayout layout, int cols, List<Segment<K, V>> segments, int size, long end) {
        this.layout = layout;
        this.cols = cols;
        this.segments = segments;
        this.size = size;
        this.end = end;
    }

    static <K, V> IndexSnapshot<K, V> empty(PageLayout layout, int cols) {
        return new IndexSnapshot<>(layout, cols, List.of(), 0, 0);
    }

    public int size() {
        return size;
    }

    int cols() {
        return cols;
    }

    /** Returns the id that the next row will have. */
    long end() {
        return end;
    }

    void checkLength(String name, float[] vector) {
        if (vector.length != cols) {
            throw new IllegalArgumentException(
                    name + " has " + vector.length + " elements but the index's vectors have " + cols);
        }
    }

    /** Returns a copy of a row's vector. */
    public float[] vector(Row<K, V> row) {
        float[] vector = new float[cols];
        segments.get(indexOfSegment(row.id())).page(row.id()).read(row.id(), vector);
        return vector;
    }

    /** Returns the rows in the order in which their keys were added. */
    public List<Row<K, V>> rows() {
        List<Row<K, V>> rows = new ArrayList<>(size);
        segments.forEach(segment -> segment.pages().forEach(page -> page.addLiveTo(rows)));
        rows.sort(Comparator.comparingLong(Row::order));
        return rows;
    }

    private int indexOfSegment(long id) {
        return Page.locate(segments, Segment::first, id);
    }

    /** Appends rows whose ids count up from {@link #end}. Their vectors are asked for by their index in the list. */
    IndexSnapshot<K, V> with(List<Row<K, V>> added, IntFunction<float[]> vectors) {
        int total = Math.addExact(size, added.size());
        int pageRows = layout.pageRows(cols);
        int segmentRows = layout.segmentRows(cols);
        List<Segment<K, V>> changed = new ArrayList<>(segments);
        for (int done = 0; done < added.size(); ) {
            long id = end + done;
            Segment<K, V> segment = changed.isEmpty() ? null : changed.getLast();
            if (segment == null || segment.end() < id || segment.count() == segmentRows || segment.sparse()) {
                segment = Segment.empty(id, segmentRows);
                changed.add(segment);
            }
            List<Page<K, V>> pages = segment.pages();
            boolean open = !pages.isEmpty() && pages.getLast().end() == id && pages.getLast().count < pageRows;
            Page<K, V> page = open ? pages.getLast() : Page.empty(id, cols);
            int most = Math.min(pageRows, page.count + segmentRows - segment.count());
            int from = done;
            done += Math.min(added.size() - done, most - page.count);
            // Only the page of a small index starts with less than its full size, and it then doubles.
            int capacity = Math.clamp(Math.max(2L * page.count, total), Math.min(page.count + done - from, most), most);
            page = page.with(added.subList(from, done), i -> vectors.apply(from + i), capacity);
            changed.set(changed.size() - 1, segment.with(pages.size() - (open ? 1 : 0), page));
        }
        return new IndexSnapshot<>(layout, cols, changed, total, end + added.size());
    }

    /** Removes some of the live rows, and sorts their list. A page or a segment goes with its last row. */
    IndexSnapshot<K, V> without(List<Row<K, V>> gone) {
        if (gone.isEmpty()) {
            return this;
        }
        gone.sort(Comparator.comparingLong(Row::id));
        List<Segment<K, V>> changed = new ArrayList<>(segments);
        for (int done = 0; done < gone.size(); ) {
            int from = done;
            int segmentIndex = indexOfSegment(gone.get(from).id());
            Segment<K, V> segment = changed.get(segmentIndex);
            int pageIndex = segment.indexOfPage(gone.get(from).id());
            Page<K, V> page = segment.pages().get(pageIndex);
            done = Page.locate(gone, Row::id, page.end() - 1) + 1;
            changed.set(segmentIndex, segment.with(pageIndex, page.without(gone.subList(from, done))));
        }
        changed.removeIf(segment -> segment.live() == 0);
        return new IndexSnapshot<>(layout, cols, changed, size - gone.size(), end);
    }

    /** Returns the live rows of a page that wastes memory, and would be dropped if they moved. There may be no such page. */
    List<Row<K, V>> rowsToMove() {
        List<Row<K, V>> rows = new ArrayList<>();
        for (Segment<K, V> segment : segments) {
            for (Page<K, V> page : segment.pages()) {
                if (segment.sparse()
                        || (page.count - page.live) * ROWS_PER_REMOVED >= page.count
                        || page.capacity() > (long) MOST_ROOM * size) {
                    page.addLiveTo(rows);
                    return rows;
                }
            }
        }
        return rows;
    }

    /** Frees the prefilters that a later snapshot does not share, each once no search is reading it. */
    void retire(IndexSnapshot<K, V> later) {
        int kept = 0;
        for (int i = 0; i < segments.size(); i++) {
            LazyPrefilter prefilter = segments.get(i).prefilter();
            if (kept < later.segments.size()
                    && later.segments.get(kept).prefilter().equals(prefilter)) {
                kept++;
            } else {
                prefilter.close();
            }
        }
    }
}
