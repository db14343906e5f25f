package dev.himada.langchain4j;

import dev.himada.AdaptiveEngine;
import dev.himada.VectorIndex;
import dev.himada.api.Metric;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.internal.Utils;
import dev.langchain4j.internal.ValidationUtils;
import dev.langchain4j.store.embedding.CosineSimilarity;
import dev.langchain4j.store.embedding.EmbeddingMatch;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.EmbeddingSearchResult;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.RelevanceScore;
import dev.langchain4j.store.embedding.filter.Filter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces {@code InMemoryEmbeddingStore}, with the same scores, filters, removals and files. It differs in two ways. It copies each
 * embedding, and it refuses one of the wrong length when that is added, rather than failing every later search.
 *
 * @param <Embedded> what was embedded, which is usually a {@link TextSegment}
 */
@SuppressWarnings("TypeParameterNaming") // It has LangChain4j's name.
public final class HimadaEmbeddingStore<Embedded> implements EmbeddingStore<Embedded> {
    /** LangChain4j divides by at least 1e-8, so a vector whose squared norm is less than this may not score its cosine. */
    private static final double LEAST_SQUARED_NORM = 1e-8;

    /** It is compared by identity, because an id may be added more than once. */
    private static final class Item<T> {
        final String id;
        final @Nullable T embedded;
        final boolean tiny;

        Item(String id, @Nullable T embedded, boolean tiny) {
            this.id = id;
            this.embedded = embedded;
            this.tiny = tiny;
        }
    }

    private final VectorIndex<Item<Embedded>, Item<Embedded>> index;

    /** The items that must be scored one by one, in LangChain4j's way. */
    private final Set<Item<Embedded>> tinyItems = ConcurrentHashMap.newKeySet();

    /** Makes an empty store on the {@linkplain AdaptiveEngine#shared shared engine}. */
    public HimadaEmbeddingStore() {
        this(AdaptiveEngine.shared());
    }

    /** Makes an empty store on an engine. */
    public HimadaEmbeddingStore(AdaptiveEngine engine) {
        this.index = new VectorIndex<>(engine, Metric.COSINE);
    }

    @Override
    public String add(Embedding embedding) {
        return add(embedding, null);
    }

    @Override
    public void add(String id, Embedding embedding) {
        add(id, embedding, null);
    }

    @Override
    public String add(Embedding embedding, @Nullable Embedded embedded) {
        String id = Utils.randomUUID();
        add(id, embedding, embedded);
        return id;
    }

    /** Adds an embedding with its id and what was embedded. */
    public void add(String id, Embedding embedding, @Nullable Embedded embedded) {
        insert(List.of(entry(id, embedding, embedded)));
    }

    @Override
    public List<String> addAll(List<Embedding> embeddings) {
        return addAll(embeddings, Collections.nCopies(embeddings.size(), null));
    }

    @Override
    public void addAll(List<String> ids, List<Embedding> embeddings, List<Embedded> embedded) {
        if (ids.size() != embeddings.size() || ids.size() != embedded.size()) {
            throw new IllegalArgumentException("there are " + ids.size() + " ids, " + embeddings.size()
                    + " embeddings and " + embedded.size() + " embedded items, but the lists must have the same size");
        }
        insert(IntStream.range(0, ids.size())
                .mapToObj(i -> entry(ids.get(i), embeddings.get(i), embedded.get(i)))
                .toList());
    }

    private VectorIndex.Entry<Item<Embedded>, Item<Embedded>> entry(
            String id, Embedding embedding, @Nullable Embedded embedded) {
        float[] vector = ValidationUtils.ensureNotNull(embedding, "embedding").vector();
        Item<Embedded> item = new Item<>(ValidationUtils.ensureNotBlank(id, "id"), embedded, isTiny(vector));
        return new VectorIndex.Entry<>(item, vector, item);
    }

    private static boolean isTiny(float[] vector) {
        double squares = 0;
        for (int i = 0; i < vector.length && squares < LEAST_SQUARED_NORM; i++) {
            squares += (double) vector[i] * vector[i];
        }
        return squares < LEAST_SQUARED_NORM;
    }

    private synchronized void insert(List<VectorIndex.Entry<Item<Embedded>, Item<Embedded>>> entries) {
        index.putAll(entries);
        entries.stream().map(VectorIndex.Entry::key).filter(item -> item.tiny).forEach(tinyItems::add);
    }

    @Override
    public void removeAll(Collection<String> ids) {
        if (!Utils.isNullOrEmpty(ids)) {
            Set<String> removed = new HashSet<>(ids);
            removeIf(item -> removed.contains(item.id));
        }
    }

    @Override
    public void removeAll(Filter filter) {
        removeIf(matching(ValidationUtils.ensureNotNull(filter, "filter")));
    }

    @Override
    public synchronized void removeAll() {
        index.clear();
        tinyItems.clear();
    }

    private synchronized void removeIf(Predicate<Item<Embedded>> removed) {
        index.removeIf(removed);
        tinyItems.removeIf(removed);
    }

    private Predicate<Item<Embedded>> matching(@Nullable Filter filter) {
        return item ->
                filter == null || (item.embedded instanceof TextSegment segment && filter.test(segment.metadata()));
    }

    @Override
    public EmbeddingSearchResult<Embedded> search(EmbeddingSearchRequest request) {
        float[] query = request.queryEmbedding().vector();
        Predicate<Item<Embedded>> accepted = matching(request.filter());
        Set<Item<Embedded>> tiny = Set.copyOf(tinyItems);
        int k = isTiny(query) ? Integer.MAX_VALUE : request.maxResults();
        var hits = request.filter() == null && tiny.isEmpty()
                ? index.search(query, k)
                : index.search(query, k, item -> !(item.tiny && tiny.contains(item)) && accepted.test(item));
        // The few that are found get LangChain4j's own score, to the last bit.
        List<EmbeddingMatch<Embedded>> matches = new ArrayList<>();
        hits.forEach(hit -> match(request, hit.entry(), matches));
        for (Item<Embedded> item : tiny) {
            index.get(item).filter(entry -> accepted.test(item)).ifPresent(entry -> match(request, entry, matches));
        }
        matches.sort((a, b) -> Double.compare(b.score(), a.score()));
        matches.subList(Math.min(request.maxResults(), matches.size()), matches.size())
                .clear();
        return new EmbeddingSearchResult<>(matches);
    }

    private void match(
            EmbeddingSearchRequest request,
            VectorIndex.Entry<Item<Embedded>, Item<Embedded>> entry,
            List<EmbeddingMatch<Embedded>> matches) {
        Embedding embedding = new Embedding(entry.vector());
        double score =
                RelevanceScore.fromCosineSimilarity(CosineSimilarity.between(embedding, request.queryEmbedding()));
        if (score >= request.minScore()) {
            matches.add(new EmbeddingMatch<>(score, entry.key().id, embedding, entry.key().embedded));
        }
    }

    /** Searches on the calling thread, as the stock store does. */
    @Override
    public CompletableFuture<EmbeddingSearchResult<Embedded>> searchAsync(EmbeddingSearchRequest request) {
        try {
            return CompletableFuture.completedFuture(search(request));
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Returns the number of embeddings. */
    public int size() {
        return index.size();
    }

    /** Returns whether there are no embeddings. */
    public boolean isEmpty() {
        return size() == 0;
    }

    /** Returns the JSON that the stock store would. */
    public String serializeToJson() {
        return saved().toJson();
    }

    /** Writes a file that the stock store opens. An existing file ends up either replaced or as it was. */
    public void serializeToFile(Path file) {
        saved().write(file);
    }

    /** Does the same for the name of a file. */
    public void serializeToFile(String file) {
        serializeToFile(Path.of(file));
    }

    private SavedStore<Embedded> saved() {
        List<SavedStore.Row<Embedded>> rows = new ArrayList<>();
        index.forEach(entry -> rows.add(
                new SavedStore.Row<>(entry.key().id, new SavedStore.Vector(entry.vector()), entry.key().embedded)));
        return new SavedStore<>(rows);
    }

    /** Opens the JSON of this store or of the stock one. */
    public static HimadaEmbeddingStore<TextSegment> fromJson(String json) {
        return new HimadaEmbeddingStore<TextSegment>().with(SavedStore.parse(json));
    }

    /** Opens a file of this store or of the stock one. */
    public static HimadaEmbeddingStore<TextSegment> fromFile(Path file) {
        return fromFile(file, AdaptiveEngine.shared());
    }

    /** Does the same for the name of a file. */
    public static HimadaEmbeddingStore<TextSegment> fromFile(String file) {
        return fromFile(Path.of(file));
    }

    /** Opens such a file on an engine. */
    public static HimadaEmbeddingStore<TextSegment> fromFile(Path file, AdaptiveEngine engine) {
        return new HimadaEmbeddingStore<TextSegment>(engine).with(SavedStore.read(file));
    }

    /** Returns a new store, on the shared engine, with the embeddings of all of these. */
    public static <T> HimadaEmbeddingStore<T> merge(Collection<HimadaEmbeddingStore<T>> stores) {
        HimadaEmbeddingStore<T> merged = new HimadaEmbeddingStore<>();
        ValidationUtils.ensureNotNull(stores, "stores").forEach(store -> merged.with(store.saved()));
        return merged;
    }

    /** Does the same for two stores. */
    public static <T> HimadaEmbeddingStore<T> merge(HimadaEmbeddingStore<T> first, HimadaEmbeddingStore<T> second) {
        return merge(List.of(first, second));
    }

    private HimadaEmbeddingStore<Embedded> with(SavedStore<Embedded> saved) {
        insert(saved.entries().stream()
                .map(row -> entry(row.id(), new Embedding(row.embedding().vector()), row.embedded()))
                .toList());
        return this;
    }
}
