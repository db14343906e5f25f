package dev.himada.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingMatch;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.filter.Filter;
import dev.langchain4j.store.embedding.filter.comparison.IsEqualTo;
import dev.langchain4j.store.embedding.filter.comparison.IsLessThan;
import dev.langchain4j.store.embedding.inmemory.InMemoryEmbeddingStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Does the same to this store and to the stock one. */
class DifferentialTest {
    private final HimadaEmbeddingStore<TextSegment> ours = new HimadaEmbeddingStore<>();
    private final InMemoryEmbeddingStore<TextSegment> stock = new InMemoryEmbeddingStore<>();
    private final Random random = new Random(18);

    static Embedding embedding(Random random, int length) {
        float[] vector = new float[length];
        for (int i = 0; i < length; i++) {
            vector[i] = (float) random.nextGaussian();
        }
        return new Embedding(vector);
    }

    private void add(String id, Embedding embedding, TextSegment segment) {
        ours.add(id, embedding, segment);
        stock.add(id, embedding, segment);
    }

    private void fill(int count, int length) {
        for (int i = 0; i < count; i++) {
            Metadata metadata = new Metadata()
                    .put("year", random.nextInt(10))
                    .put("é\"", "<b>")
                    .put("big", 1L << 40)
                    .put("share", 0.1f)
                    .put("uuid", new UUID(i, 2));
            add(
                    "id" + random.nextInt(2 * count),
                    embedding(random, length),
                    i % 9 == 0 ? null : new TextSegment("text\n😀" + i, metadata));
        }
    }

    private void agree(Embedding query, int k, double minScore, Filter filter) {
        EmbeddingSearchRequest request = new EmbeddingSearchRequest(query, k, minScore, filter);
        assertThat(ours.search(request).matches())
                .isEqualTo(stock.search(request).matches());
    }

    @ParameterizedTest
    @CsvSource({"60,5", "2000,200"})
    void searchesAndRemovalsAgree(int count, int length) {
        for (int round = 0; round < 6; round++) {
            fill(count / (round + 1), length);
            Filter filter = new IsLessThan("year", 1 + random.nextInt(9));
            agree(embedding(random, length), 10, 0, null);
            agree(embedding(random, length), 7, 0, filter);
            agree(embedding(random, length), Integer.MAX_VALUE, 0.6, null);
            List<String> ids =
                    random.ints(count / 5, 0, count).mapToObj(i -> "id" + i).toList();
            for (var store : List.of(ours, stock)) {
                store.removeAll(ids);
                store.removeAll(new IsEqualTo("year", round));
            }
            assertThat(ours.size()).isEqualTo(stock.size());
        }
        assertThat(ours.serializeToJson()).isEqualTo(stock.serializeToJson());
    }

    @Test
    void vectorsWithoutACosineScoreAsInTheStockStore() {
        float[][] vectors = {
            {-1, -2}, {0, 0}, {1e-12f, 1e-12f}, {3, 1}, {Float.NaN, 1}, {3e30f, -4e30f}, {Float.POSITIVE_INFINITY, 0}
        };
        for (float[] vector : vectors) {
            add("id", new Embedding(vector), null);
        }
        for (int k = 1; k < 8; k++) {
            agree(Embedding.from(new float[] {1, 1}), k, 0, null);
            agree(Embedding.from(new float[] {2e-10f, 1e-10f}), k, 0.501, null);
        }
    }

    @Test
    void manyZeroAndTinyVectorsScoreAsInTheStockStore() {
        for (int i = 0; i < 300; i++) {
            float[] vector = embedding(random, 6).vector();
            for (int j = 0; j < vector.length; j++) {
                vector[j] *= i % 5 == 0 ? 0 : i % 50 == 1 ? 1e-10f : 1;
            }
            add("id" + i, new Embedding(vector), TextSegment.from("text", new Metadata().put("year", i % 7)));
        }
        for (int k : new int[] {1, 10, 100, 140, 200, Integer.MAX_VALUE}) {
            for (double minScore : new double[] {0, 0.5, 0.7}) {
                for (Filter filter : new Filter[] {null, new IsLessThan("year", 2)}) {
                    var request = new EmbeddingSearchRequest(embedding(random, 6), k, minScore, filter);
                    assertThat(ours.search(request).matches().stream()
                                    .map(EmbeddingMatch::score)
                                    .toList())
                            .isEqualTo(stock.search(request).matches().stream()
                                    .map(EmbeddingMatch::score)
                                    .toList());
                }
            }
        }
    }

    @Test
    void aMatchThatJustReachesTheMinimumIsFound() {
        fill(50, 300);
        Embedding query = embedding(random, 300);
        for (var match :
                stock.search(new EmbeddingSearchRequest(query, 50, 0.0, null)).matches()) {
            agree(query, Integer.MAX_VALUE, match.score(), null);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            null                 | expected the object of a saved store, but found null
            ''                   | expected the object of a saved store, but found nothing
            {}                   | expected the field "entries"
            {"entries":null}     | expected an array of entries, but found null
            {"entries":[null]}   | expected an entry, but found null
            {"entries":[{}]}     | embedding cannot be null
            {"entries":[]} 1     | expected the end of the store
            """)
    void aFileThatIsNoStoreIsRefused(String json, String cause, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("bad.json"), json);
        assertThatThrownBy(() -> HimadaEmbeddingStore.fromFile(file)).hasMessageContainingAll("bad.json", cause);
        assertThatThrownBy(() -> HimadaEmbeddingStore.fromJson(json)).hasMessageContaining(cause);
    }

    @Test
    void eachOpensTheOthersFiles(@TempDir Path folder) throws IOException {
        fill(30, 4);
        stock.serializeToFile(folder.resolve("stock.json"));
        ours.serializeToFile(folder.resolve("ours.json"));
        assertThat(folder.resolve("ours.json")).hasSameBinaryContentAs(folder.resolve("stock.json"));
        String json = Files.readString(folder.resolve("stock.json"));
        String reopened = InMemoryEmbeddingStore.fromJson(json).serializeToJson();
        Files.writeString(folder.resolve("edited.json"), "\uFEFF" + json.replace("},{", "},\r\n{") + "\r\n");
        assertThat(HimadaEmbeddingStore.fromFile(folder.resolve("edited.json")).serializeToJson())
                .isEqualTo(reopened);
        assertThat(HimadaEmbeddingStore.merge(HimadaEmbeddingStore.fromJson(json), ours)
                        .size())
                .isEqualTo(60);
        Files.writeString(folder.resolve("cut.json"), json.substring(0, 200));
        assertThatThrownBy(() -> HimadaEmbeddingStore.fromFile(folder.resolve("cut.json")))
                .hasMessageContaining("cut.json");
    }

    @Test
    void aFailedSaveLeavesTheOldFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("store.json"), "old");
        HimadaEmbeddingStore<Object> store = new HimadaEmbeddingStore<>();
        store.add(embedding(random, 9000), new Object());
        assertThatThrownBy(() -> store.serializeToFile(file)).hasMessageContaining("cannot write");
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void aBatchWithAWrongLengthIsRefusedWhole() {
        fill(3, 4);
        assertThatThrownBy(() -> ours.addAll(List.of(embedding(random, 4), embedding(random, 5))))
                .hasMessageContaining("5 elements");
        assertThat(ours.size()).isEqualTo(3);
    }
}
