package dev.himada.index;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Memory;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/**
 * Rows with consecutive ids, whose vectors lie in one array. Later versions of a page share its arrays, and write only beyond its
 * count, so what a version shows never changes.
 */
final class Page<K, V> {
    /** The id of the first row. */
    final long first;

    final int count;
    final int live;
    private final int cols;
    private final float[] values;
    private final Row<K, V>[] rows;
    private final BitSet removed;

    private Page(long first, int count, int live, int cols, float[] values, Row<K, V>[] rows, BitSet removed) {
        this.first = first;
        this.count = count;
        this.live = live;
        this.cols = cols;
        this.values = values;
        this.rows = rows;
        this.removed = removed;
    }

    @SuppressWarnings("unchecked") // The array is empty.
    static <K, V> Page<K, V> empty(long first, int cols) {
        return new Page<>(first, 0, 0, cols, new float[0], (Row<K, V>[]) new Row<?, ?>[0], new BitSet(0));
    }

    /** Returns the index of the last of some pages or segments that starts at or before an id, or −1. */
    static <T> int locate(List<T> sorted, ToLongFunction<T> first, long id) {
        int low = 0;
        int high = sorted.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (first.applyAsLong(sorted.get(middle)) <= id) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    long end() {
        return first + count;
    }

    int capacity() {
        return rows.length;
    }

    /** Appends rows, whose vectors are asked for by their index in the list. If they do not fit, the page grows to a capacity. */
    Page<K, V> with(List<Row<K, V>> added, IntFunction<float[]> vectors, int capacity) {
        int total = count + added.size();
        float[] moreValues = total > rows.length ? Arrays.copyOf(values, capacity * cols) : values;
        Row<K, V>[] moreRows = total > rows.length ? Arrays.copyOf(rows, capacity) : rows;
        for (int i = 0; i < added.size(); i++) {
            System.arraycopy(vectors.apply(i), 0, moreValues, (count + i) * cols, cols);
            moreRows[count + i] = added.get(i);
        }
        return new Page<>(first, total, live + added.size(), cols, moreValues, moreRows, removed);
    }

    /** Removes some of the live rows. */
    Page<K, V> without(List<Row<K, V>> gone) {
        BitSet more = new BitSet(count);
        more.or(removed);
        gone.forEach(row -> more.set((int) (row.id() - first)));
        return new Page<>(first, count, live - gone.size(), cols, values, rows, more);
    }

    /** Returns the index of the first live row from an index on, or at least the count if there is none. */
    int nextLive(int index) {
        return removed.nextClearBit(index);
    }

    /** Clears the bits of the removed rows, in a set in which the first row has the bit {@code offset}. */
    void clearRemoved(BitSet bits, int offset) {
        for (int i = removed.nextSetBit(0); i >= 0; i = removed.nextSetBit(i + 1)) {
            bits.clear(offset + i);
        }
    }

    void addLiveTo(List<Row<K, V>> list) {
        for (int i = nextLive(0); i < count; i = nextLive(i + 1)) {
            list.add(rows[i]);
        }
    }

    Row<K, V> row(int index) {
        return rows[index];
    }

    void read(long id, float[] to) {
        System.arraycopy(values, (int) (id - first) * cols, to, 0, cols);
    }

    /** Returns the rows from an index on, the removed ones included. */
    Corpus corpus(int from) {
        return new Corpus(Memory.of(values), (long) from * cols, cols, count - from, cols, false);
    }
}
