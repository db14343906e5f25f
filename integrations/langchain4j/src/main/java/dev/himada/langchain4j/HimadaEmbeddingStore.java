package dev.himada.langchain4j;

import dev.himada.AdaptiveEngine;
import dev.himada.VectorIndex;
import dev.himada.api.Metric;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.internal.Utils;
import dev.langchain4j.internal.ValidationUtils;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.EmbeddingSearchResult;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.filter.Filter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces {@code InMemoryEmbeddingStore}, with the same scores, filters, removals and files. It differs in two ways. It copies each
 * embedding, and it refuses one of the wrong length when that is added, rather than failing every later search.
 *
 * @param <Embedded> what was embedded, which is usually a {@link TextSegment}
 */
@SuppressWarnings("TypeParameterNaming") // It has LangChain4j's name.
public class HimadaEmbeddingStore<Embedded> implements EmbeddingStore<Embedded> {
    private final VectorIndex<Item<Embedded>, Item<Embedded>> index;

    /** Whether an embedding that is {@linkplain Item.Norm#TINY tiny} or zero has ever been added. */
    private volatile boolean hadTiny;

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
        index.putAll(List.of(entry(id, embedding, embedded)));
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
        index.putAll(IntStream.range(0, ids.size())
                .mapToObj(i -> entry(ids.get(i), embeddings.get(i), embedded.get(i)))
                .toList());
    }

    private VectorIndex.Entry<Item<Embedded>, Item<Embedded>> entry(
            String id, Embedding embedding, @Nullable Embedded embedded) {
        float[] vector = ValidationUtils.ensureNotNull(embedding, "embedding").vector();
        Item<Embedded> item = new Item<>(ValidationUtils.ensureNotBlank(id, "id"), embedded, Item.Norm.of(vector));
        if (item.norm != Item.Norm.USUAL) {
            hadTiny = true;
        }
        return new VectorIndex.Entry<>(item, vector, item);
    }

    @Override
    public void removeAll(Collection<String> ids) {
        if (!Utils.isNullOrEmpty(ids)) {
            Set<String> removed = new HashSet<>(ids);
            index.removeIf(item -> removed.contains(item.id));
        }
    }

    @Override
    public void removeAll(Filter filter) {
        ValidationUtils.ensureNotNull(filter, "filter");
        index.removeIf(item -> item.matches(filter));
    }

    @Override
    public void removeAll() {
        index.clear();
    }

    @Override
    public EmbeddingSearchResult<Embedded> search(EmbeddingSearchRequest request) {
        return new EmbeddingSearchResult<>(new StoreSearch<>(index, request).run(hadTiny));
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
        return SavedStore.toJson(this::forEach);
    }

    /** Writes a file that the stock store opens. An existing file is untouched until the new content is complete. */
    public void serializeToFile(Path file) {
        SavedStore.write(file, this::forEach);
    }

    /** Does the same for the name of a file. */
    public void serializeToFile(String file) {
        serializeToFile(Path.of(file));
    }

    /** It is not private, so that a proxy, which has no index of its own, passes it on when it is {@linkplain #merge merged}. */
    void forEach(Consumer<SavedStore.Row<Embedded>> action) {
        index.forEach(entry -> action.accept(
                new SavedStore.Row<>(entry.key().id, new SavedStore.Vector(entry.vector()), entry.key().embedded)));
    }

    private void addSaved(SavedStore.Row<Embedded> row) {
        add(row.id(), new Embedding(row.embedding().vector()), row.embedded());
    }

    /** Opens the JSON of this store or of the stock one. */
    public static HimadaEmbeddingStore<TextSegment> fromJson(String json) {
        HimadaEmbeddingStore<TextSegment> store = new HimadaEmbeddingStore<>();
        SavedStore.parse(json, store::addSaved);
        return store;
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
        HimadaEmbeddingStore<TextSegment> store = new HimadaEmbeddingStore<>(engine);
        SavedStore.read(file, store::addSaved);
        return store;
    }

    /** Returns a new store, on the shared engine, with the embeddings of all of these. */
    public static <T> HimadaEmbeddingStore<T> merge(Collection<HimadaEmbeddingStore<T>> stores) {
        HimadaEmbeddingStore<T> merged = new HimadaEmbeddingStore<>();
        ValidationUtils.ensureNotNull(stores, "stores").forEach(store -> store.forEach(merged::addSaved));
        return merged;
    }

    /** Does the same for two stores. */
    public static <T> HimadaEmbeddingStore<T> merge(HimadaEmbeddingStore<T> first, HimadaEmbeddingStore<T> second) {
        return merge(List.of(first, second));
    }
}
