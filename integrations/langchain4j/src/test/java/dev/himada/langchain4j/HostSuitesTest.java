package dev.himada.langchain4j;

import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.model.output.Response;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.EmbeddingStoreWithFilteringIT;
import dev.langchain4j.store.embedding.EmbeddingStoreWithRemovalIT;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Nested;

/** LangChain4j's own suites. The one on filtering includes EmbeddingStoreIT. */
class HostSuitesTest {
    private static final EmbeddingModel MODEL = new EmbeddingModel() {
        @Override
        public Response<List<Embedding>> embedAll(List<TextSegment> segments) {
            return Response.from(segments.stream()
                    .map(segment ->
                            DifferentialTest.embedding(new Random(segment.text().hashCode()), 48))
                    .toList());
        }
    };

    @Nested
    class Filtering extends EmbeddingStoreWithFilteringIT {
        private final EmbeddingStore<TextSegment> store = new HimadaEmbeddingStore<>();

        @Override
        protected EmbeddingStore<TextSegment> embeddingStore() {
            return store;
        }

        @Override
        protected EmbeddingModel embeddingModel() {
            return MODEL;
        }

        @Override
        protected boolean supportsContains() {
            return true;
        }
    }

    @Nested
    class Removal extends EmbeddingStoreWithRemovalIT {
        private final EmbeddingStore<TextSegment> store = new HimadaEmbeddingStore<>();

        @Override
        protected EmbeddingStore<TextSegment> embeddingStore() {
            return store;
        }

        @Override
        protected EmbeddingModel embeddingModel() {
            return MODEL;
        }
    }
}
