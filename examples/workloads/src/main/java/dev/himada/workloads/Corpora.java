package dev.himada.workloads;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;

/** The corpora that searches are timed on. Each is made once, and saved as raw floats in the folder that WORKLOAD_DATA names. */
public enum Corpora {
    /** The embeddings of passages of four words from Europarl, in all its languages. */
    MINILM(MiniLm.WIDTH),
    FASHION(28 * 28),
    GAUSSIAN(384);

    /** The last rows are the queries, and are not searched. */
    public static final int QUERIES = 64;

    private static final int PASSAGES = 120_000;
    private static final int WORDS = 4;
    private static final int GAUSSIAN_ROWS = 200_000;

    public final int cols;

    Corpora(int cols) {
        this.cols = cols;
    }

    public static Corpora named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** Returns the file, which is made now if there is none. */
    public Path file() throws IOException {
        Path folder =
                Path.of(Objects.requireNonNull(System.getenv("WORKLOAD_DATA"), "WORKLOAD_DATA must name a folder"));
        Path file = Files.createDirectories(folder).resolve(name().toLowerCase(Locale.ROOT) + ".f32");
        if (!Files.exists(file)) {
            FloatMatrix rows = make();
            ByteBuffer bytes =
                    ByteBuffer.allocate(rows.rows() * cols * Float.BYTES).order(ByteOrder.nativeOrder());
            for (int i = 0; i < rows.rows() * cols; i++) {
                bytes.putFloat(rows.get(i / cols, i % cols));
            }
            Files.move(Files.write(Files.createTempFile(folder, null, null), bytes.array()), file);
        }
        return file;
    }

    /** Returns the rows and then the queries, on the heap. */
    public FloatMatrix load() throws IOException {
        FloatBuffer saved = ByteBuffer.wrap(Files.readAllBytes(file()))
                .order(ByteOrder.nativeOrder())
                .asFloatBuffer();
        float[] values = new float[saved.remaining()];
        saved.get(values);
        return FloatMatrix.of(values, values.length / cols, cols);
    }

    /** Returns a copy of some rows, each in an array of its own. */
    public static float[][] arrays(FloatMatrix matrix, int first, int count) {
        float[][] rows = new float[count][matrix.cols()];
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < matrix.cols(); j++) {
                rows[i][j] = matrix.get(first + i, j);
            }
        }
        return rows;
    }

    private FloatMatrix make() throws IOException {
        if (this != GAUSSIAN) {
            return this == MINILM ? passages() : FashionMnist.images();
        }
        SplittableRandom random = new SplittableRandom(1);
        float[] values = new float[(GAUSSIAN_ROWS + QUERIES) * cols];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return FloatMatrix.of(values, GAUSSIAN_ROWS + QUERIES, cols);
    }

    private static FloatMatrix passages() throws IOException {
        Set<String> distinct = new LinkedHashSet<>();
        for (String document : Europarl.documents()) {
            List<String> words = List.of(document.split(" ", -1));
            for (int first = 0; first + WORDS <= words.size(); first += WORDS) {
                distinct.add(String.join(" ", words.subList(first, first + WORDS)));
            }
        }
        List<String> texts = new ArrayList<>(distinct);
        Collections.shuffle(texts, new Random(1));
        List<int[]> tokens = texts.stream()
                .limit(PASSAGES + QUERIES)
                .map(new Wordpieces()::of)
                .toList();
        FloatMatrix vectors = FloatMatrix.of(new float[tokens.size() * MiniLm.WIDTH], tokens.size(), MiniLm.WIDTH);
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            MiniLm model = new MiniLm(engine, Encoding.INT8);
            for (int first = 0; first < tokens.size(); first += QUERIES) {
                int count = Math.min(tokens.size() - first, QUERIES);
                model.embed(tokens.subList(first, first + count), vectors.slice(first, 0, count, MiniLm.WIDTH));
            }
        }
        return vectors;
    }
}
