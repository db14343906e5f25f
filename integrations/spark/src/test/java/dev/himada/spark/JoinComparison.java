package dev.himada.spark;

import dev.himada.api.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Times the join against Spark's own on two executor processes, and fails unless they agree. */
public final class JoinComparison {
    private static final int QUERIES = 1000;
    private static final int CORPUS = 100_000;
    private static final int LENGTH = 128;
    private static final int K = 10;
    private static final long PHASE_NANOS = 30_000_000_000L;

    private JoinComparison() {}

    private record Timing(double seconds, int runs, List<Row> rows) {
        void print(String name) {
            System.out.printf("%-10s %7.2f s, the median of %d%n", name, seconds, runs);
        }
    }

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "comparison")
                .toAbsolutePath();
        try (SparkSession spark = Sessions.cluster(1, 2048, folder).getOrCreate()) {
            Dataset<Row> corpus = Frames.random(spark, 0, CORPUS, LENGTH, 2).cache();
            Dataset<Row> queries = Frames.random(spark, CORPUS, QUERIES, LENGTH, 2)
                    .sortWithinPartitions("id")
                    .cache();
            System.out.printf(
                    "%,d queries, %,d rows of %d floats, k = %d%n", queries.count(), corpus.count(), LENGTH, K);
            Timing ours = time(
                    () -> HimadaSpark.knnJoin(queries, "id", "embedding", corpus, "id", "embedding", Metric.COSINE, K));
            ours.print("knnJoin");
            Timing theirs = time(() -> CrossJoin.neighbours(queries, corpus, K));
            theirs.print("cross join");
            int nearTies = Agreement.check(ours.rows, theirs.rows, LENGTH);
            System.out.printf(
                    "The neighbours agree, but for %d near-ties. The ratio is %.1f.%n",
                    nearTies, theirs.seconds / ours.seconds);
        }
    }

    /** The first phase is the warm-up. */
    private static Timing time(Supplier<Dataset<Row>> join) {
        phase(join);
        return phase(join);
    }

    /** Plans, runs and collects a new join again and again, and at least once. */
    private static Timing phase(Supplier<Dataset<Row>> join) {
        long end = System.nanoTime() + PHASE_NANOS;
        List<Double> seconds = new ArrayList<>();
        List<Row> rows;
        do {
            long start = System.nanoTime();
            rows = join.get().collectAsList();
            seconds.add((System.nanoTime() - start) / 1e9);
        } while (System.nanoTime() < end);
        Collections.sort(seconds);
        int runs = seconds.size();
        return new Timing((seconds.get((runs - 1) / 2) + seconds.get(runs / 2)) / 2, runs, rows);
    }
}
