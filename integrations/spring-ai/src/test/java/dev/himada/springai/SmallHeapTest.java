package dev.himada.springai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.springai.HimadaVectorStoreTest.SeededModel;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.ai.document.Document;
import org.springframework.ai.vectorstore.SearchRequest;

/** Uses a store in a heap that has no room for a second copy of its embeddings. */
class SmallHeapTest {
    private static final int ROWS = 12_000;

    public static void main(String[] args) {
        SeededModel model = new SeededModel() {
            /** These are short to write. */
            @Override
            public float[] embed(String text) {
                float[] vector = new float[1024];
                Arrays.fill(vector, text.equals("near") ? 0 : 512, 1024, 1);
                return vector;
            }
        };
        HimadaVectorStore store = HimadaVectorStore.builder(model).build();
        for (int i = 0; i < ROWS; i++) {
            store.add(List.of(new Document(i == 0 ? "near" : "far")));
        }
        store.save(new File(args[0]));
        store = HimadaVectorStore.builder(model).build();
        store.load(new File(args[0]));
        for (double threshold : new double[] {0.9, 0.5}) {
            SearchRequest request = SearchRequest.builder()
                    .query("near")
                    .topK(ROWS)
                    .similarityThreshold(threshold)
                    .build();
            System.out.println("found " + store.similaritySearch(request).size());
        }
    }

    @Test
    void itSavesLoadsAndFindsAllAboveAThreshold(@TempDir Path folder) throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx96m",
                        "-XX:+UseG1GC",
                        "-Dhimada.home=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapTest.class.getName(),
                        folder.resolve("store.json").toString())
                .redirectErrorStream(true)
                .start();
        assertThat(child.inputReader().lines().toList()).contains("found 1", "found " + ROWS);
        assertThat(child.waitFor()).isZero();
    }
}
