package dev.himada;

import dev.himada.api.Metric;
import dev.himada.index.IndexSearch;
import dev.himada.index.IndexSnapshot;
import dev.himada.index.IndexWriter;
import dev.himada.index.PageLayout;
import dev.himada.index.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A growable map from keys to vectors and values, which finds the exact nearest vectors. All its vectors have the length of the
 * first, until it is empty again. It copies them, and gives their memory back as they are removed. From about a thousand vectors
 * on, searches also build an {@linkplain dev.himada.api.FloatCorpus#withPrefilter int8 prefilter}, a little at a time.
 *
 * <p>Any number of threads may use it. A search or a {@link #forEach} sees the entries as they were when it began. It never waits
 * for a change, and no change waits for it. Changes and {@link #get} take turns.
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

    private static final long RETRY_MILLIS = 10;

    private final AdaptiveEngine engine;
    private final Metric metric;
    private final IndexWriter<K, V> writer;
    private final ReentrantLock lock = new ReentrantLock();

    /** Makes an empty index that searches on an engine. */
    public VectorIndex(AdaptiveEngine engine, Metric metric) {
        this(engine, metric, PageLayout.forHeap(Runtime.getRuntime().maxMemory()));
    }

    VectorIndex(AdaptiveEngine engine, Metric metric, PageLayout layout) {
        this.engine = Objects.requireNonNull(engine, "engine");
        this.metric = Objects.requireNonNull(metric, "metric");
        this.writer = new IndexWriter<>(layout);
    }

    /**
     * Adds a vector, or replaces the vector and the value of a key that is present.
     *
     * @throws IllegalArgumentException if the vector is empty or has the wrong length
     */
    public void put(K key, float[] vector, V value) {
        putAll(List.of(new Entry<>(key, vector, value)));
    }

    /** Puts every entry in one change. If one is refused, or memory runs out, the index is unchanged. */
    public void putAll(Collection<Entry<K, V>> entries) {
        List<Entry<K, V>> batch = List.copyOf(entries);
        if (!batch.isEmpty()) {
            change(() -> {
                writer.put(batch.size(), i -> batch.get(i).key, i -> batch.get(i).vector, i -> batch.get(i).value);
                return true;
            });
        }
    }

    /** Removes a key, and returns whether it was present. */
    public boolean remove(K key) {
        return change(() -> writer.remove(key));
    }

    /**
     * Removes the entries whose values a filter accepts, and returns how many. If the filter throws, none is removed. It must not
     * change the index.
     */
    public int removeIf(Predicate<? super V> filter) {
        return change(() -> writer.removeIf(filter));
    }

    /** Removes every entry, and frees the memory. */
    public void clear() {
        change(() -> {
            writer.clear();
            return true;
        });
    }

    /** Returns the number of entries. */
    public int size() {
        return writer.snapshot().size();
    }

    /** Returns the entry of a key. */
    public Optional<Entry<K, V>> get(K key) {
        return locked(() -> Optional.ofNullable(writer.get(key)).map(row -> entry(writer.snapshot(), row)));
    }

    /** Passes every entry to an action, in the order in which the keys were added. It copies one vector at a time. */
    public void forEach(Consumer<? super Entry<K, V>> action) {
        IndexSnapshot<K, V> snapshot = writer.snapshot();
        snapshot.rows().forEach(row -> action.accept(entry(snapshot, row)));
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
     * @param query a vector as long as the index's
     * @param k the most entries to return
     * @param threshold the worst score that counts
     * @param filter accepts the values of the entries that may be found, or is null to accept all
     * @throws IllegalArgumentException if the threshold is NaN
     */
    public List<Hit<K, V>> search(float[] query, int k, double threshold, @Nullable Predicate<? super V> filter) {
        if (Double.isNaN(threshold)) {
            throw new IllegalArgumentException("the threshold is NaN");
        }
        return find(query, k, threshold, filter);
    }

    /**
     * Returns what {@link #search(float[], int)} returns for each of some queries, in their order. All see the same entries. A batch of
     * a few dozen takes a fraction of the time of its searches one by one.
     */
    public List<List<Hit<K, V>>> searchAll(List<float[]> queries, int k) {
        return find(copy(queries), k, Double.NaN, null);
    }

    /** Returns, for each query, the k nearest of the entries whose values a filter accepts. The filter tests each value once. */
    public List<List<Hit<K, V>>> searchAll(List<float[]> queries, int k, Predicate<? super V> filter) {
        Objects.requireNonNull(filter, "filter");
        return find(copy(queries), k, Double.NaN, filter);
    }

    private static List<float[]> copy(List<float[]> queries) {
        List<float[]> copy = new ArrayList<>(Objects.requireNonNull(queries, "queries"));
        int missing = copy.indexOf(null);
        if (missing >= 0) {
            throw new NullPointerException("query " + missing + " is null");
        }
        return copy;
    }

    private List<Hit<K, V>> find(float[] query, int k, double threshold, @Nullable Predicate<? super V> filter) {
        return find(List.of(Objects.requireNonNull(query, "query")), k, threshold, filter)
                .getFirst();
    }

    private List<List<Hit<K, V>>> find(
            List<float[]> queries, int k, double threshold, @Nullable Predicate<? super V> filter) {
        if (k < 0) {
            throw new IllegalArgumentException("k is " + k + " but must be at least 0");
        }
        IndexSnapshot<K, V> snapshot = writer.snapshot();
        return IndexSearch.run(
                engine.table,
                metric,
                snapshot,
                queries,
                k,
                threshold,
                filter,
                (row, score) -> new Hit<>(entry(snapshot, row), score));
    }

    private Entry<K, V> entry(IndexSnapshot<K, V> snapshot, Row<K, V> row) {
        return new Entry<>(row.key(), snapshot.vector(row), row.value());
    }

    private <T> T change(Supplier<T> change) {
        if (lock.isHeldByCurrentThread()) {
            throw new IllegalStateException("the filter of a removal may not change the index that calls it");
        }
        return locked(change);
    }

    private <T> T locked(Supplier<T> work) {
        acquire();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    /**
     * Waits for the lock, and keeps an interrupt. On JDK 21, the waiter that is woken may be a virtual thread with no carrier, because
     * all are pinned by callers that wait here inside {@code synchronized} code. So each waiter also tries for itself now and then.
     */
    private void acquire() {
        boolean interrupted = false;
        for (boolean held = lock.tryLock(); !held; ) {
            try {
                held = lock.tryLock(RETRY_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
