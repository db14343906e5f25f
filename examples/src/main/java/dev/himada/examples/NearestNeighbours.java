package dev.himada.examples;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;

/** Finds the rows of a memory-mapped file that are most like a query on the heap. */
final class NearestNeighbours {
    private static final int ROWS = 20_000;
    private static final int COLS = 384;
    private static final int SOUGHT = 12_345;

    private NearestNeighbours() {}

    public static void main(String[] args) throws IOException {
        Path file = Files.createTempFile("himada-vectors", ".f32");
        try (AdaptiveEngine engine = AdaptiveEngine.start();
                FileChannel channel = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
                Arena arena = Arena.ofShared()) {
            Floats mapped = Floats.of(channel.map(MapMode.READ_WRITE, 0, (long) ROWS * COLS * Float.BYTES, arena));
            SplittableRandom random = new SplittableRandom(1);
            for (long i = 0; i < mapped.length(); i++) {
                mapped.set(i, random.nextFloat(-1, 1));
            }
            FloatMatrix rows = FloatMatrix.of(mapped, ROWS, COLS);

            // A noisy copy of one row, which should therefore come first.
            float[] query = new float[COLS];
            for (int col = 0; col < COLS; col++) {
                query[col] = rows.get(SOUGHT, col) + random.nextFloat(-1, 1);
            }

            int[] ids = new int[5];
            float[] scores = new float[ids.length];
            int found = engine.topK(Metric.COSINE, Floats.of(query), FloatCorpus.of(rows), ids, scores);
            for (int i = 0; i < found; i++) {
                System.out.printf(Locale.ROOT, "row %5d  cosine %.3f%n", ids[i], scores[i]);
            }
        }
    }
}
