package dev.himada;

import dev.himada.api.Metric;
import dev.himada.index.SegmentedRows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A growable map from keys to vectors and values, which finds the exact nearest vectors. All its vectors have the length of the
 * first, until it is empty again. It copies them, and keeps their norms and, from a few hundred vectors on, an
 * {@linkplain dev.himada.api.FloatCorpus#withPrefilter int8 prefilter}. The room of a removed vector is used again.
 *
 * <p>Any number of threads may use it. Searches run side by side, and each sees a change either whole or not at all. A change
 * waits for the searches that are running, so a filter or an action that is passed in must not change the index.
 *
 * @param <K> the keys, which are compared as in a {@link java.util.HashMap}
 * @param <V> what is kept with each vector, and what filters test
 */
public final class VectorIndex<K, V> {
    /** A vector with its key and value. One that the index returns has a copy of the vector. */
    @SuppressWarnings("ArrayRecordComponent") // Vectors are arrays everywhere in this API.
    public record Entry<K, V>(K key, float[] vector, V value) {
        /** Refuses nulls. */
        public Entry {
            Objects.requireNonNull(key, "key");
            Objects.requireNonNull(vector, "vector");
            Objects.requireNonNull(value, "value");
        }
    }

    /** A result of a search. */
    public record Hit<K, V>(Entry<K, V> entry, float score) {}

    private final AdaptiveEngine engine;
    private final Metric metric;
    private final int segmentElements;
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private final Map<K, Integer> rowOfKey = new LinkedHashMap<>();
    private final List<K> keys = new ArrayList<>();
    private final List<V> values = new ArrayList<>();
    private SegmentedRows rows;

    /** Makes an empty index that searches on an engine. */
    public VectorIndex(AdaptiveEngine engine, Metric metric) {
        this(engine, metric, SegmentedRows.SEGMENT_ELEMENTS);
    }

    VectorIndex(AdaptiveEngine engine, Metric metric, int segmentElements) {
        this.engine = Objects.requireNonNull(engine, "engine");
        this.metric = Objects.requireNonNull(metric, "metric");
        this.segmentElements = segmentElements;
        this.rows = new SegmentedRows(1, segmentElements);
    }

    /**
     * Adds a vector, or replaces the vector and the value of a key that is present.
     *
     * @throws IllegalArgumentException if the vector is empty or has the wrong length
     */
    public void put(K key, float[] vector, V value) {
        putAll(List.of(new Entry<>(key, vector, value)));
    }

    /** Puts every entry in one change. If one is refused, the index is unchanged. */
    public void putAll(Collection<Entry<K, V>> entries) {
        List<Entry<K, V>> batch = List.copyOf(entries);
        if (!batch.isEmpty()) {
            change(() -> insert(batch));
        }
    }

    private boolean insert(List<Entry<K, V>> batch) {
        int cols = keys.isEmpty() ? batch.getFirst().vector.length : rows.cols();
        int added = 0;
        for (Entry<K, V> entry : batch) {
            if (entry.vector.length == 0) {
                throw new IllegalArgumentException("a vector is empty");
            }
            checkLength("a vector", entry.vector, cols);
            added += rowOfKey.containsKey(entry.key) ? 0 : 1;
        }
        if (keys.isEmpty()) {
            reset(cols);
        }
        rows.reserve(added);
        for (Entry<K, V> entry : batch) {
            int row = rowOfKey.computeIfAbsent(entry.key, key -> keys.size());
            if (row == keys.size()) {
                keys.add(entry.key);
                values.add(entry.value);
            } else {
                values.set(row, entry.value);
            }
            rows.set(row, entry.vector);
        }
        rows.prepare();
        return true;
    }

    private static void checkLength(String name, float[] vector, int cols) {
        if (vector.length != cols) {
            throw new IllegalArgumentException(
                    name + " has " + vector.length + " elements but the index's vectors have " + cols);
        }
    }

    private boolean reset(int cols) {
        rows.free();
        rows = new SegmentedRows(cols, segmentElements);
        rowOfKey.clear();
        keys.clear();
        values.clear();
        return true;
    }

    /** Removes a key, and returns whether it was present. */
    public boolean remove(K key) {
        return change(() -> delete(key));
    }

    /** Removes the entries whose values a filter accepts, and returns how many. If the filter throws, none is removed. */
    public int removeIf(Predicate<? super V> filter) {
        return change(() -> {
            List<K> matching = IntStream.range(0, keys.size())
                    .filter(row -> filter.test(values.get(row)))
                    .mapToObj(keys::get)
                    .toList();
            matching.reversed().forEach(this::delete);
            return matching.size();
        });
    }

    private boolean delete(K key) {
        Integer row = rowOfKey.remove(key);
        if (row == null) {
            return false;
        }
        rows.remove(row);
        K lastKey = keys.removeLast();
        V lastValue = values.removeLast();
        if (row < keys.size()) {
            keys.set(row, lastKey);
            values.set(row, lastValue);
            rowOfKey.put(lastKey, row);
        }
        return true;
    }

    /** Removes every entry, and frees the memory. */
    public void clear() {
        change(() -> reset(1));
    }

    /** Returns the number of entries. */
    public int size() {
        return holding(lock.readLock(), keys::size);
    }

    /** Returns the entry of a key. */
    public Optional<Entry<K, V>> get(K key) {
        return holding(
                lock.readLock(), () -> Optional.ofNullable(rowOfKey.get(key)).map(this::entry));
    }

    /** Passes every entry to an action, in the order in which the keys were added. It copies one vector at a time. */
    public void forEach(Consumer<? super Entry<K, V>> action) {
        holding(lock.readLock(), () -> {
            rowOfKey.values().forEach(row -> action.accept(entry(row)));
            return true;
        });
    }

    /**
     * Returns the k nearest entries, or all if there are fewer. The best comes first, and a score of NaN last.
     *
     * @throws IllegalArgumentException if k is negative, or the query has the wrong length
     */
    public List<Hit<K, V>> search(float[] query, int k) {
        return find(query, k, Double.NaN, null);
    }

    /** Returns the k nearest of the entries whose values a filter accepts. */
    public List<Hit<K, V>> search(float[] query, int k, Predicate<? super V> filter) {
        Objects.requireNonNull(filter, "filter");
        return find(query, k, Double.NaN, filter);
    }

    /**
     * Returns the k nearest of the entries that score at least a threshold, or at most that for a distance, and whose values a
     * filter accepts, if there is one. The others are not copied, so k may be {@link Integer#MAX_VALUE}. A score of NaN reaches
     * no threshold. Scores have single precision, so loosen a threshold that is meant for scores computed in another way.
     *
     * @throws IllegalArgumentException if the threshold is NaN
     */
    public List<Hit<K, V>> search(float[] query, int k, double threshold, @Nullable Predicate<? super V> filter) {
        if (Double.isNaN(threshold)) {
            throw new IllegalArgumentException("the threshold is NaN");
        }
        return find(query, k, threshold, filter);
    }

    private List<Hit<K, V>> find(float[] query, int k, double threshold, @Nullable Predicate<? super V> accepted) {
        IntPredicate filter = accepted == null ? null : row -> accepted.test(values.get(row));
        double sign = metric == Metric.SQUARED_DISTANCE ? -1 : 1;
        Objects.requireNonNull(query, "query");
        if (k < 0) {
            throw new IllegalArgumentException("k is " + k + " but must be at least 0");
        }
        return holding(lock.readLock(), () -> {
            List<Hit<K, V>> hits = new ArrayList<>();
            if (!keys.isEmpty()) {
                checkLength("the query", query, rows.cols());
                for (SegmentedRows.Scored scored : rows.search(engine.scoring, metric, query, k, filter)) {
                    if (Double.isNaN(threshold) || sign * scored.score() >= sign * threshold) {
                        hits.add(new Hit<>(entry(scored.row()), scored.score()));
                    }
                }
            }
            return hits;
        });
    }

    private Entry<K, V> entry(int row) {
        return new Entry<>(keys.get(row), rows.get(row), values.get(row));
    }

    private <T> T change(Supplier<T> change) {
        if (lock.getReadHoldCount() > 0 || lock.isWriteLockedByCurrentThread()) {
            throw new IllegalStateException("a filter or an action may not change the index that calls it");
        }
        return holding(lock.writeLock(), change);
    }

    private static <T> T holding(Lock held, Supplier<T> work) {
        held.lock();
        try {
            return work.get();
        } finally {
            held.unlock();
        }
    }
}
