package sample;

import dev.himada.springai.HimadaVectorStore;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.Embedding;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.SimpleVectorStore;
import org.springframework.ai.vectorstore.VectorStore;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** A Spring Boot application that names no store, and so gets Himada's. */
@SpringBootApplication
public class BootSample {
    public static void main(String[] args) throws IOException {
        try (var context = SpringApplication.run(BootSample.class, args)) {
            HimadaVectorStore store = context.getBean(HimadaVectorStore.class);
            store.add(List.of(new Document("canals", Map.of("opened", Instant.EPOCH))));
            store.delete("opened IS NULL");

            File file = File.createTempFile("store", ".json");
            file.deleteOnExit();
            store.save(file);
            SimpleVectorStore stock = SimpleVectorStore.builder(context.getBean(EmbeddingModel.class))
                    .build();
            stock.load(file);
            stock.save(file);
            store.load(file);
            System.out.println("Both stores open "
                    + store.similaritySearch("canal").stream()
                            .map(Document::getText)
                            .toList());
        }
    }

    @Bean
    CommandLineRunner search(VectorStore store) {
        return args -> {
            store.add(List.of(new Document("fisheries"), new Document("railways")));
            List<Document> found = store.similaritySearch(
                    SearchRequest.builder().query("fish").topK(1).build());
            System.out.println(store.getName() + " finds " + found.getFirst().getText());
        };
    }

    /** Counts letters. A real application gets its model from one of Spring AI's starters. */
    @Bean
    EmbeddingModel model() {
        return new EmbeddingModel() {
            @Override
            public float[] embed(Document document) {
                return embed(document.getText());
            }

            @Override
            public EmbeddingResponse call(EmbeddingRequest request) {
                List<String> texts = request.getInstructions();
                return new EmbeddingResponse(IntStream.range(0, texts.size())
                        .mapToObj(i -> new Embedding(letters(texts.get(i)), i))
                        .toList());
            }
        };
    }

    private static float[] letters(String text) {
        float[] counts = new float[32];
        text.chars().forEach(letter -> counts[letter % counts.length]++);
        return counts;
    }
}
