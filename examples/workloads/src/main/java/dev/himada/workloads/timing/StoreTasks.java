package dev.himada.workloads.timing;

import dev.himada.api.FloatMatrix;
import dev.himada.langchain4j.HimadaEmbeddingStore;
import dev.himada.springai.HimadaVectorStore;
import dev.himada.tools.workload.VoidCall;
import dev.himada.workloads.Corpora;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.inmemory.InMemoryEmbeddingStore;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.SimpleVectorStore;
import org.springframework.ai.vectorstore.VectorStore;

/** Adding and top-10 searches in the in-memory stores of LangChain4j and Spring AI, or in their replacements. */
final class StoreTasks {
    private final float[][] rows;
    private final float[][] queries;
    private final boolean himada;
    private int turn;

    StoreTasks(Corpora corpus, int count, boolean himada) throws IOException {
        FloatMatrix data = corpus.load();
        float[][] distinct = Corpora.arrays(data, 0, Math.min(count, data.rows() - Corpora.QUERIES));
        this.rows = IntStream.range(0, count)
                .mapToObj(i -> distinct[i % distinct.length].clone())
                .toArray(float[][]::new);
        this.queries = Corpora.arrays(data, data.rows() - Corpora.QUERIES, Corpora.QUERIES);
        this.himada = himada;
    }

    /** Fills a new store of a host, and returns its search. */
    VoidCall fill(String host) {
        return host.equals("LangChain4j") ? langChain4j() : springAi();
    }

    private VoidCall langChain4j() {
        EmbeddingStore<TextSegment> store = himada ? new HimadaEmbeddingStore<>() : new InMemoryEmbeddingStore<>();
        store.addAll(
                Stream.of(rows).map(Embedding::from).toList(),
                Collections.nCopies(rows.length, TextSegment.from("text")));
        return () -> store.search(
                new EmbeddingSearchRequest(Embedding.from(queries[turn++ % queries.length]), 10, 0.0, null));
    }

    private VoidCall springAi() {
        // The model only looks embeddings up, so that the store alone is timed.
        EmbeddingModel model = new EmbeddingModel() {
            @Override
            public float[] embed(Document document) {
                return rows[Integer.parseInt(document.getId())];
            }

            @Override
            public float[] embed(String query) {
                return queries[turn++ % queries.length];
            }

            @Override
            public int dimensions() {
                return rows[0].length;
            }

            @Override
            public EmbeddingResponse call(EmbeddingRequest request) {
                throw new UnsupportedOperationException();
            }
        };
        VectorStore store = himada
                ? HimadaVectorStore.builder(model).build()
                : SimpleVectorStore.builder(model).build();
        store.add(IntStream.range(0, rows.length)
                .mapToObj(i -> new Document(Integer.toString(i), "text", Map.of()))
                .toList());
        return () -> store.similaritySearch(
                SearchRequest.builder().query("query").topK(10).build());
    }
}
