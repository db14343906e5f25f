package dev.himada.index;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes each snapshot of an index from the last, and knows the row of each key. A change that fails, if only for want of memory,
 * leaves both as they were. One thread at a time may use it, except that any thread may take the {@link #snapshot}.
 */
public final class IndexWriter<K, V> {
    private final PageLayout layout;
    private Map<K, Row<K, V>> rowOfKey = new HashMap<>();
    private volatile IndexSnapshot<K, V> snapshot;

    public IndexWriter(PageLayout layout) {
        this.layout = layout;
        this.snapshot = IndexSnapshot.empty(layout, 1);
    }

    public IndexSnapshot<K, V> snapshot() {
        return snapshot;
    }

    public @Nullable Row<K, V> get(K key) {
        return rowOfKey.get(key);
    }

    /** Adds or replaces at least one entry. The functions give the parts of each by its index. */
    public void put(int count, IntFunction<K> keys, IntFunction<float[]> vectors, IntFunction<V> values) {
        IndexSnapshot<K, V> base =
                snapshot.size() > 0 ? snapshot : IndexSnapshot.empty(layout, vectors.apply(0).length);
        for (int i = 0; i < count; i++) {
            if (vectors.apply(i).length == 0) {
                throw new IllegalArgumentException("a vector is empty");
            }
            base.checkLength("a vector", vectors.apply(i));
        }
        if (rowOfKey.isEmpty()) {
            rowOfKey = HashMap.newHashMap(count);
        }
        List<Row<K, V>> added = new ArrayList<>(count);
        List<Row<K, V>> replaced = new ArrayList<>();
        IndexSnapshot<K, V> next;
        try {
            for (int i = 0; i < count; i++) {
                long id = base.end() + i;
                Row<K, V> old = rowOfKey.get(keys.apply(i));
                if (old == null) {
                    added.add(new Row<>(keys.apply(i), values.apply(i), id, id));
                } else {
                    replaced.add(old);
                    added.add(new Row<>(old.key(), values.apply(i), id, old.order()));
                }
                rowOfKey.put(added.getLast().key(), added.getLast());
            }
            next = base.with(added, vectors).without(new ArrayList<>(replaced));
        } catch (RuntimeException | Error e) {
            undo(added, replaced, base.end());
            throw e;
        }
        publish(next);
        if (!replaced.isEmpty()) {
            compact();
        }
    }

    /** Restores the keys, and allocates nothing. Rows with ids from {@code end} on are those of the change that failed. */
    private void undo(List<Row<K, V>> added, List<Row<K, V>> replaced, long end) {
        for (int i = 0; i < added.size(); i++) {
            if (added.get(i).order() >= end) {
                rowOfKey.remove(added.get(i).key());
            }
        }
        for (int i = 0; i < replaced.size(); i++) {
            if (replaced.get(i).id() < end) {
                rowOfKey.put(replaced.get(i).key(), replaced.get(i));
            }
        }
    }

    /** Removes a key, and returns whether it was present. */
    public boolean remove(K key) {
        Row<K, V> row = rowOfKey.get(key);
        return row != null && removeAll(new ArrayList<>(List.of(row))) > 0;
    }

    /** Removes the rows whose values a filter accepts, and returns how many. */
    public int removeIf(Predicate<? super V> filter) {
        List<Row<K, V>> gone = new ArrayList<>();
        for (Segment<K, V> segment : snapshot.segments) {
            for (Page<K, V> page : segment.pages()) {
                for (int i = page.nextLive(0); i < page.count; i = page.nextLive(i + 1)) {
                    if (filter.test(page.row(i).value())) {
                        gone.add(page.row(i));
                    }
                }
            }
        }
        return removeAll(gone);
    }

    private int removeAll(List<Row<K, V>> gone) {
        if (gone.size() == snapshot.size()) {
            clear();
        } else if (!gone.isEmpty()) {
            publish(snapshot.without(gone));
            for (int i = 0; i < gone.size(); i++) {
                rowOfKey.remove(gone.get(i).key());
            }
            compact();
        }
        return gone.size();
    }

    public void clear() {
        // A map that is cleared keeps its table.
        Map<K, Row<K, V>> none = new HashMap<>();
        publish(IndexSnapshot.empty(layout, 1));
        rowOfKey = none;
    }

    /** Gives back the room of removed rows. It moves one page at a time, so it needs the memory of only one more. */
    private void compact() {
        try {
            for (var rows = snapshot.rowsToMove(); !rows.isEmpty(); rows = snapshot.rowsToMove()) {
                move(rows);
            }
        } catch (OutOfMemoryError e) {
            // The change itself has been made, and the next removal tries again.
        }
    }

    private void move(List<Row<K, V>> rows) {
        IndexSnapshot<K, V> base = snapshot;
        List<Row<K, V>> moved = new ArrayList<>(rows.size());
        for (Row<K, V> row : rows) {
            moved.add(new Row<>(row.key(), row.value(), base.end() + moved.size(), row.order()));
        }
        publish(base.without(rows).with(moved, i -> base.vector(rows.get(i))));
        for (int i = 0; i < moved.size(); i++) {
            rowOfKey.put(moved.get(i).key(), moved.get(i));
        }
    }

    private void publish(IndexSnapshot<K, V> next) {
        IndexSnapshot<K, V> last = snapshot;
        snapshot = next;
        last.retire(next);
    }
}
