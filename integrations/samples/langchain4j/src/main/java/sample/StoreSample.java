package sample;

import dev.himada.langchain4j.HimadaEmbeddingStore;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.inmemory.InMemoryEmbeddingStore;

/** Searches a store, and hands it over to LangChain4j's own. */
public final class StoreSample {
    private StoreSample() {}

    public static void main(String[] args) {
        HimadaEmbeddingStore<TextSegment> store = new HimadaEmbeddingStore<>();
        store.add(Embedding.from(new float[] {1, 0, 0}), TextSegment.from("fisheries"));
        store.add(Embedding.from(new float[] {0, 1, 0}), TextSegment.from("railways"));

        EmbeddingSearchRequest request = EmbeddingSearchRequest.builder()
                .queryEmbedding(Embedding.from(new float[] {0.9f, 0.1f, 0}))
                .maxResults(1)
                .build();
        System.out.println(store.search(request).matches().getFirst().embedded().text()); // fisheries

        System.out.println("The stock store opens "
                + InMemoryEmbeddingStore.fromJson(store.serializeToJson()).size() + " embeddings.");
    }
}
