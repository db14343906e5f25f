package dev.himada.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that work with the stock store must work with this one. */
class GuestTest {
    /** Half of the writers hold a monitor, which on JDK 21 pins them to their carriers. */
    @Test
    void virtualThreadsSearchAndAdd() throws Exception {
        HimadaEmbeddingStore<TextSegment> store = new HimadaEmbeddingStore<>();
        Embedding embedding = DifferentialTest.embedding(new Random(1), 64);
        IntStream.range(0, 2000).forEach(i -> store.add(embedding));
        Executor virtual = Thread::startVirtualThread;
        CompletableFuture.allOf(IntStream.range(0, 50)
                        .mapToObj(thread -> CompletableFuture.runAsync(() -> serve(store, embedding, thread), virtual))
                        .toArray(CompletableFuture<?>[]::new))
                .get(1, TimeUnit.MINUTES);
        assertThat(store.size()).isEqualTo(2000 + 50 * 10);
    }

    private static void serve(HimadaEmbeddingStore<TextSegment> store, Embedding embedding, int thread) {
        for (int request = 0; request < 10; request++) {
            if (thread % 2 == 0) {
                store.add(embedding);
            } else {
                synchronized (Thread.currentThread()) {
                    store.add(embedding);
                }
            }
            store.search(new EmbeddingSearchRequest(embedding, 3, 0.0, null));
            Thread.yield();
        }
    }

    /** Its vectors take more than half of the heap. */
    static final class LargeStore {
        private static final int ROWS = 3500;

        private static Embedding oneHot(int index) {
            float[] vector = new float[2048];
            vector[index % vector.length] = 1;
            return new Embedding(vector);
        }

        public static void main(String[] args) {
            try (AdaptiveEngine engine = AdaptiveEngine.builder().frozen(true).start()) {
                save(engine, Path.of(args[0]));
                var store = HimadaEmbeddingStore.fromFile(Path.of(args[0]), engine);
                assertThat(store.size()).isEqualTo(ROWS);
                assertThat(store.search(new EmbeddingSearchRequest(oneHot(0), Integer.MAX_VALUE, 0.9, null))
                                .matches())
                        .hasSize(2);
                assertThat(store.search(new EmbeddingSearchRequest(new Embedding(new float[2048]), 3, 0.0, null))
                                .matches())
                        .hasSize(3);
            }
        }

        private static void save(AdaptiveEngine engine, Path file) {
            HimadaEmbeddingStore<TextSegment> store = new HimadaEmbeddingStore<>(engine);
            IntStream.range(0, ROWS).forEach(i -> store.add(oneHot(i)));
            store.serializeToFile(file);
        }
    }

    @Test
    void savingLoadingAndSearchingNeedNoSecondCopy(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("log");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx48m",
                        "-Dhimada.home=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        LargeStore.class.getName(),
                        folder.resolve("store.json").toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(process.exitValue()).as(Files.readString(log)).isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void aSubclassCanStandInForAStore() {
        assertThat(HimadaEmbeddingStore.class.getDeclaredMethods())
                .noneMatch(method -> Modifier.isFinal(method.getModifiers()));
        HimadaEmbeddingStore<TextSegment> target = new HimadaEmbeddingStore<>();
        target.add(new Embedding(new float[] {1}));
        HimadaEmbeddingStore<TextSegment> proxy = new HimadaEmbeddingStore<>() {
            @Override
            void forEach(Consumer<SavedStore.Row<TextSegment>> action) {
                target.forEach(action);
            }
        };
        assertThat(HimadaEmbeddingStore.merge(List.of(proxy)).size()).isOne();
    }
}
