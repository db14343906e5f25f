package dev.himada.springai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.test.vectorstore.BaseVectorStoreTests;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.SimpleVectorStore;
import org.springframework.ai.vectorstore.VectorStore;
import org.springframework.ai.vectorstore.filter.Filter;
import org.springframework.ai.vectorstore.filter.FilterExpressionBuilder;
import org.springframework.ai.vectorstore.filter.FilterExpressionTextParser;
import org.springframework.ai.vectorstore.observation.VectorStoreObservationContext;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Spring AI's own tests, and comparisons with the stock store. */
class HimadaVectorStoreTest extends BaseVectorStoreTests {
    /** Gives each text its own random direction, beside one that all share. */
    static class SeededModel implements EmbeddingModel {
        int length = 160;

        @Override
        public float[] embed(String text) {
            Random random = new Random(text.hashCode());
            float[] vector = new float[text.equals("short") ? 3 : length];
            for (int i = 0; i < vector.length && !text.equals("zeros"); i++) {
                vector[i] = (float) random.nextGaussian() + 1;
            }
            return vector;
        }

        @Override
        public float[] embed(Document document) {
            return embed(document.getText());
        }

        @Override
        public EmbeddingResponse call(EmbeddingRequest request) {
            throw new UnsupportedOperationException();
        }
    }

    private final SeededModel model = new SeededModel();
    private final HimadaVectorStore ours = HimadaVectorStore.builder(model).build();
    private final SimpleVectorStore stock = SimpleVectorStore.builder(model).build();
    private final Random random = new Random(18);

    @Override
    protected void executeTest(Consumer<VectorStore> test) {
        test.accept(ours);
    }

    private void fill(int count) {
        List<Document> documents = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Map<String, Object> metadata = new HashMap<>(Map.of(
                    "year",
                    random.nextInt(10),
                    "a b",
                    "é" + random.nextInt(3),
                    "open",
                    random.nextBoolean(),
                    "day",
                    "2024-01-0" + random.nextInt(1, 9) + "T00:00:00Z",
                    "tags",
                    List.of("x")));
            metadata.keySet().removeIf(key -> random.nextInt(5) == 0);
            documents.add(new Document("id" + random.nextInt(3 * count), "text\n😀" + random.nextLong(), metadata));
        }
        ours.add(documents);
        stock.add(documents);
    }

    private static List<Document> search(VectorStore store, Filter.Expression filter, int k, double threshold) {
        return store.similaritySearch(SearchRequest.builder()
                .query("query " + k)
                .topK(k)
                .similarityThreshold(threshold)
                .filterExpression(filter)
                .build());
    }

    private void agree(Filter.Expression filter, int k, double threshold) {
        assertThat(search(ours, filter, k, threshold)).isNotEmpty().isEqualTo(search(stock, filter, k, threshold));
    }

    @Test
    void searchesAndDeletionsAgree() {
        for (int round = 0; round < 3; round++) {
            fill(2200);
            agree(null, 10 + round, 0);
            agree(new FilterExpressionBuilder().lt("year", 5).build(), 500, 0.6);
            List<String> ids = random.ints(300, 0, 6000).mapToObj(i -> "id" + i).toList();
            for (VectorStore store : List.of(ours, stock)) {
                store.delete(ids);
                store.delete("year == " + round);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "year == 3",
                "year != 3",
                "year > 2.5",
                "year >= 3 && year <= 6",
                "year < 3 || open == true",
                "NOT(year > 3)",
                "year in [1, 2.0]",
                "year nin [1, 2]",
                "'a b' == 'é1'",
                "\"a b\" >= 'é1'",
                "year IS NULL",
                "open IS NOT NULL && (year == 1 || year == 2)"
            })
    void filtersAgree(String filter) {
        fill(60);
        agree(new FilterExpressionTextParser().parse(filter), 100, 0);
    }

    @Test
    void datesAndUnlikeTypesAreComparedAsInTheStockStore() {
        fill(60);
        agree(
                new FilterExpressionBuilder()
                        .gte("day", Date.from(Instant.parse("2024-01-04T00:00:00.5Z")))
                        .build(),
                100,
                0);
        for (VectorStore store : List.of(ours, stock)) {
            assertThatThrownBy(() -> store.delete("year == 'three'")).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> store.delete("tags == 'x'")).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> store.similaritySearch("zeros")).hasMessageContaining("zero norm");
        }
        assertThatThrownBy(() -> ours.add(List.of(new Document("fine"), new Document("short"))))
                .hasMessageContaining("3 elements");
        ours.add(List.of(new Document("zeros")));
        agree(null, 100, 0);
    }

    @Test
    void eachLoadsTheOthersFiles(@TempDir Path folder) throws IOException {
        fill(30);
        List<Document> expected = search(stock, null, 100, 0);
        Path file = folder.resolve("stock.json");
        stock.save(file.toFile());
        ours.save(folder.resolve("ours.json").toFile());
        fill(5);
        ours.load(Files.writeString(
                        file,
                        "\uFEFF"
                                + Files.readString(file)
                                        .replace("\"text\"", "\"content\"")
                                        .replace("\n", "\r\n"))
                .toFile());
        stock.load(folder.resolve("ours.json").toFile());
        assertThat(search(stock, null, 100, 0)).isEqualTo(expected);
        Files.writeString(file, "{\"id\": {\"text\": \"\", \"metadata\": {}}}");
        assertThatThrownBy(() -> ours.load(file.toFile())).hasMessageContaining("embedding is missing");
        agree(null, 100, 0);
    }

    @Test
    void numbersAreComparedExactly() {
        long odd = 9007199254740993L;
        Map<String, Number> values = Map.of(
                "even",
                odd - 1,
                "odd",
                odd,
                "double",
                0x1p53,
                "huge",
                BigInteger.TEN.pow(400),
                "infinite",
                Double.POSITIVE_INFINITY,
                "tenth",
                new BigDecimal("0.1"),
                "zero",
                -0.0);
        values.forEach((id, value) -> ours.add(List.of(new Document(id, id, Map.of("n", value)))));
        FilterExpressionBuilder where = new FilterExpressionBuilder();
        Map.of(
                        where.eq("n", odd), List.of("odd"),
                        where.in("n", BigInteger.valueOf(odd), 0.1, 0), List.of("odd", "tenth", "zero"),
                        where.eq("n", odd - 1), List.of("even", "double"),
                        where.gt("n", 0x1p53), List.of("odd", "huge", "infinite"),
                        where.gt("n", BigInteger.TEN.pow(400)), List.of("infinite"))
                .forEach((filter, ids) -> assertThat(search(ours, filter.build(), 10, 0))
                        .extracting(Document::getId)
                        .containsExactlyInAnyOrderElementsOf(ids));
        ours.delete(where.eq("n", odd).build());
        assertThat(search(ours, null, 10, 0)).hasSize(values.size() - 1);
    }

    @Test
    void aThresholdThatEqualsAScoreKeepsItsDocument() {
        fill(20);
        for (Document found : search(stock, null, Integer.MAX_VALUE, 0)) {
            agree(null, Integer.MAX_VALUE, found.getScore());
        }
    }

    @Test
    void moreMatchesThanAreCopiedAtOnceAgree() {
        model.length = 1 << 16;
        fill(120);
        agree(null, 70, 0);
        agree(new FilterExpressionBuilder().ne("year", 5).build(), Integer.MAX_VALUE, 0.1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"null|holds null", "''|holds nothing", "{\"a\": null}|document a is null", "{} {}|more after"})
    void aFileThatIsNoStoreIsNamedWithTheCause(String text, String cause, @TempDir Path folder) throws IOException {
        fill(5);
        Path file = Files.writeString(folder.resolve("bad.json"), text);
        assertThatThrownBy(() -> ours.load(file.toFile())).hasMessageContainingAll("bad.json", cause);
        agree(null, 10, 0);
    }

    @Test
    void metadataIsSavedAsTheStockStoreSavesIt(@TempDir Path folder) {
        List<Document> documents = List.of(
                new Document("text", Map.of("instant", Instant.EPOCH, "date", Date.from(Instant.EPOCH), "face", "😀")));
        ours.add(documents);
        stock.add(documents);
        ours.save(folder.resolve("ours").toFile());
        stock.save(folder.resolve("stock").toFile());
        ours.load(folder.resolve("ours").toFile());
        stock.load(folder.resolve("stock").toFile());
        agree(null, 1, 0);
    }

    @Test
    void springBootConfiguresItWithObservations() {
        List<Observation.Context> observed = new ArrayList<>();
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(observed::add);
        assertThat(ImportCandidates.load(AutoConfiguration.class, null))
                .contains(HimadaVectorStoreAutoConfiguration.class.getName());
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(HimadaVectorStoreAutoConfiguration.class))
                .withBean(SeededModel.class, SeededModel::new)
                .withBean(ObservationRegistry.class, () -> registry);
        runner.run(
                context -> assertThat(context.getBean(HimadaVectorStore.class).similaritySearch("query"))
                        .isEmpty());
        assertThat(observed)
                .singleElement()
                .isInstanceOfSatisfying(
                        VectorStoreObservationContext.class,
                        context -> assertThat(context.getOperationName()).isEqualTo("query"));
        runner.withPropertyValues("spring.ai.vectorstore.type=pgvector")
                .run(context -> assertThat(context).doesNotHaveBean(VectorStore.class));
        runner.withBean(VectorStore.class, () -> stock)
                .run(context -> assertThat(context).getBean(VectorStore.class).isSameAs(stock));
    }
}
