package dev.himada.springai;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.himada.AdaptiveEngine;
import dev.himada.VectorIndex;
import dev.himada.api.Metric;
import dev.himada.store.AtomicFile;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.document.Document;
import org.springframework.ai.document.DocumentMetadata;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.observation.conventions.VectorStoreProvider;
import org.springframework.ai.observation.conventions.VectorStoreSimilarityMetric;
import org.springframework.ai.util.JacksonUtils;
import org.springframework.ai.vectorstore.AbstractVectorStoreBuilder;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.SimpleVectorStore;
import org.springframework.ai.vectorstore.filter.Filter;
import org.springframework.ai.vectorstore.observation.AbstractObservationVectorStore;
import org.springframework.ai.vectorstore.observation.VectorStoreObservationContext;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.util.Assert;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/**
 * Replaces {@link SimpleVectorStore}, with the same scores, filter expressions, observations and files. Where the stock store would
 * fail every later search, this one refuses an embedding of the wrong length when it is added, and never finds one of zeros.
 */
public final class HimadaVectorStore extends AbstractObservationVectorStore {
    private static final JsonMapper JSON = JsonMapper.builder()
            .addModules(JacksonUtils.instantiateAvailableModules())
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private record Content(String id, String text, Map<String, Object> metadata) {}

    /** A document in the stock store's file, which maps ids to these. Early versions called the text its content. */
    @SuppressWarnings("ArrayRecordComponent") // It only passes through.
    private record Saved(
            @Nullable String id, @JsonAlias("content") String text, Map<String, Object> metadata, float[] embedding) {
        Saved {
            Assert.notNull(text, "text is missing");
            Assert.notNull(metadata, "metadata is missing");
            Assert.notNull(embedding, "embedding is missing");
        }
    }

    private final AdaptiveEngine engine;
    private volatile VectorIndex<String, Content> index;

    /** The settings of a store. */
    public static final class Builder extends AbstractVectorStoreBuilder<Builder> {
        private @Nullable AdaptiveEngine engine;

        private Builder(EmbeddingModel embeddingModel) {
            super(embeddingModel);
        }

        /** Searches on this engine instead of the {@linkplain AdaptiveEngine#shared shared one}. */
        public Builder engine(AdaptiveEngine engine) {
            this.engine = Objects.requireNonNull(engine, "engine");
            return this;
        }

        @Override
        public HimadaVectorStore build() {
            return new HimadaVectorStore(this);
        }
    }

    private HimadaVectorStore(Builder builder) {
        super(builder);
        this.engine = builder.engine == null ? AdaptiveEngine.shared() : builder.engine;
        this.index = new VectorIndex<>(engine, Metric.COSINE);
    }

    /** Starts a store whose documents and queries a model embeds. */
    public static Builder builder(EmbeddingModel embeddingModel) {
        return new Builder(embeddingModel);
    }

    @Override
    public void doAdd(List<Document> documents) {
        Assert.notEmpty(Objects.requireNonNull(documents, "documents"), "the list of documents is empty");
        index.putAll(documents.stream()
                .map(document -> entry(
                        document.getId(),
                        new Saved(
                                document.getId(),
                                Objects.requireNonNullElse(document.getText(), ""),
                                document.getMetadata(),
                                embeddingModel.embed(document))))
                .toList());
    }

    private static VectorIndex.Entry<String, Content> entry(String key, Saved saved) {
        return new VectorIndex.Entry<>(
                key,
                saved.embedding,
                new Content(Objects.requireNonNullElse(saved.id, key), saved.text, Map.copyOf(saved.metadata)));
    }

    @Override
    public void doDelete(List<String> ids) {
        ids.forEach(index::remove);
    }

    @Override
    public void doDelete(Filter.Expression filter) {
        index.removeIf(matching(filter));
    }

    private static Predicate<Content> matching(Filter.Expression filter) {
        Predicate<Map<String, Object>> accepted = MetadataFilter.of(filter);
        return content -> accepted.test(content.metadata);
    }

    @Override
    public List<Document> doSimilaritySearch(SearchRequest request) {
        float[] query = embeddingModel.embed(request.getQuery());
        Filter.Expression filter = request.getFilterExpression();
        var hits = filter == null
                ? index.search(query, request.getTopK())
                : index.search(query, request.getTopK(), matching(filter));
        Assert.isTrue(
                hits.isEmpty() || SimpleVectorStore.EmbeddingMath.norm(query) != 0,
                "the query's embedding has zero norm");
        List<Document> found = new ArrayList<>();
        for (var hit : hits) {
            // The few that are found get Spring AI's own score, to the last bit.
            double score = Float.isNaN(hit.score())
                    ? Double.NaN
                    : SimpleVectorStore.EmbeddingMath.cosineSimilarity(
                            query, hit.entry().vector());
            if (score >= request.getSimilarityThreshold()) {
                Content content = hit.entry().value();
                Map<String, Object> metadata = new HashMap<>(content.metadata);
                metadata.put(DocumentMetadata.DISTANCE.value(), 1 - score);
                found.add(Document.builder()
                        .id(content.id)
                        .text(content.text)
                        .metadata(metadata)
                        .score(score)
                        .build());
            }
        }
        found.sort(Comparator.comparing(Document::getScore, Comparator.reverseOrder()));
        return Collections.unmodifiableList(found);
    }

    /** Observations carry the stock store's names, so that dashboards keep working. */
    @Override
    public VectorStoreObservationContext.Builder createObservationContextBuilder(String operationName) {
        return VectorStoreObservationContext.builder(VectorStoreProvider.SIMPLE.value(), operationName)
                .collectionName("in-memory-map")
                .similarityMetric(VectorStoreSimilarityMetric.COSINE.value())
                .dimensions(embeddingModel.dimensions());
    }

    /** Writes a file that the stock store loads. An existing file ends up either replaced or as it was. */
    public void save(File file) {
        Map<String, Saved> documents = new LinkedHashMap<>();
        index.forEach(entry -> documents.put(
                entry.key(), new Saved(entry.value().id, entry.value().text, entry.value().metadata, entry.vector())));
        try {
            AtomicFile.write(
                    file.toPath(), out -> JSON.writerWithDefaultPrettyPrinter().writeValue(out, documents));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + file + ": " + e, e);
        }
    }

    /** Replaces the documents by those in a file of this store or of the stock one. If that fails, they stay as they were. */
    public void load(File file) {
        load(new FileSystemResource(file));
    }

    /** Does the same for a resource. */
    public void load(Resource resource) {
        try (InputStream in = resource.getInputStream()) {
            Map<String, Saved> documents = JSON.readValue(in, new TypeReference<LinkedHashMap<String, Saved>>() {});
            VectorIndex<String, Content> loaded = new VectorIndex<>(engine, Metric.COSINE);
            loaded.putAll(documents.entrySet().stream()
                    .map(saved -> entry(saved.getKey(), saved.getValue()))
                    .toList());
            index = loaded;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + resource + ": " + e, e);
        }
    }
}
