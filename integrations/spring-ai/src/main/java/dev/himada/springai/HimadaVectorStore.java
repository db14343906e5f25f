package dev.himada.springai;

import dev.himada.AdaptiveEngine;
import dev.himada.VectorIndex;
import dev.himada.api.Metric;
import dev.himada.store.AtomicFile;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.observation.conventions.VectorStoreProvider;
import org.springframework.ai.observation.conventions.VectorStoreSimilarityMetric;
import org.springframework.ai.vectorstore.AbstractVectorStoreBuilder;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.SimpleVectorStore;
import org.springframework.ai.vectorstore.SimpleVectorStore.EmbeddingMath;
import org.springframework.ai.vectorstore.filter.Filter;
import org.springframework.ai.vectorstore.observation.AbstractObservationVectorStore;
import org.springframework.ai.vectorstore.observation.VectorStoreObservationContext;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.util.Assert;

/**
 * Replaces {@link SimpleVectorStore}, with the same scores, filter expressions, observations and files. Where the stock store would
 * fail every later search, this one refuses an embedding of the wrong length when it is added, and never finds one of zeros.
 */
public class HimadaVectorStore extends AbstractObservationVectorStore {
    /** The index copies the vector of each hit, so a search asks it for no more elements than this. */
    private static final int HIT_ELEMENTS = 1 << 22;

    private record Match(Content content, double score) {}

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

    /** Lets a subclass, or a proxy that Spring makes, extend the store. */
    protected HimadaVectorStore(Builder builder) {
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
                .map(document -> new VectorIndex.Entry<>(
                        document.getId(),
                        embeddingModel.embed(document),
                        new Content(
                                document.getId(),
                                Objects.requireNonNullElse(document.getText(), ""),
                                document.getMetadata())))
                .toList());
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
        return content -> accepted.test(content.metadata());
    }

    @Override
    public List<Document> doSimilaritySearch(SearchRequest request) {
        float[] query = embeddingModel.embed(request.getQuery());
        Filter.Expression expression = request.getFilterExpression();
        Predicate<Content> filter = expression == null ? null : matching(expression);
        VectorIndex<String, Content> searched = index;
        float norm = EmbeddingMath.norm(query);
        if (norm == 0) {
            Assert.isTrue(
                    searched.search(query, 1, filter == null ? any -> true : filter)
                            .isEmpty(),
                    "the query's embedding has zero norm");
            return List.of();
        }
        double threshold = request.getSimilarityThreshold();
        List<Match> matches = new ArrayList<>();
        Consumer<VectorIndex.Entry<String, Content>> offer = entry -> {
            double score = score(query, norm, entry.vector());
            if (score >= threshold && Double.isFinite(score)) {
                matches.add(new Match(entry.value(), score));
            }
        };
        // The index sums in another order. This bounds the rounding errors of both scores.
        double slack = (query.length + 4) * 0x1p-22;
        int k = Math.min(request.getTopK(), HIT_ELEMENTS / query.length);
        var hits = searched.search(query, k, threshold - slack, filter);
        if (hits.size() < k || k == request.getTopK()) {
            hits.forEach(hit -> offer.accept(hit.entry()));
        } else {
            searched.forEach(entry -> {
                if (filter == null || filter.test(entry.value())) {
                    offer.accept(entry);
                }
            });
        }
        matches.sort(Comparator.comparingDouble(Match::score).reversed());
        return matches.stream()
                .limit(request.getTopK())
                .map(match -> match.content.toDocument(match.score))
                .toList();
    }

    /** Spring AI's own score, to the last bit. Its sums share one loop here, so that neither waits for the other. */
    private static double score(float[] query, float queryNorm, float[] vector) {
        float dot = 0;
        float norm = 0;
        for (int i = 0; i < vector.length; i++) {
            dot += query[i] * vector[i];
            norm += vector[i] * vector[i];
        }
        return dot / (Math.sqrt(queryNorm) * Math.sqrt(norm));
    }

    /** Observations carry the stock store's names, so that dashboards keep working. */
    @Override
    public VectorStoreObservationContext.Builder createObservationContextBuilder(String operationName) {
        return VectorStoreObservationContext.builder(VectorStoreProvider.SIMPLE.value(), operationName)
                .collectionName("in-memory-map")
                .similarityMetric(VectorStoreSimilarityMetric.COSINE.value())
                .dimensions(embeddingModel.dimensions());
    }

    /** Writes a file that the stock store loads. An existing file is untouched until the new content is complete. */
    public void save(File file) {
        try {
            AtomicFile.write(file.toPath(), out -> SavedDocuments.write(index, out));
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
            VectorIndex<String, Content> loaded = new VectorIndex<>(engine, Metric.COSINE);
            SavedDocuments.read(in, loaded);
            index = loaded;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + resource + ": " + e, e);
        }
    }
}
