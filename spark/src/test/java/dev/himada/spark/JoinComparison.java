package dev.himada.spark;

import dev.himada.api.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Times the join against Spark's own on two executor processes, and fails unless they agree. The arguments name the
 * {@link CrossJoin}s to run; by default, all.
 */
public final class JoinComparison {
    private static final int QUERIES = 1000;
    private static final int CORPUS = 100_000;
    private static final int LENGTH = 128;
    private static final int K = 10;
    private static final int WARM_UP_SECONDS = 15;
    private static final int RUNS = 3;

    private JoinComparison() {}

    private record Timing(double seconds, List<Row> rows) {}

    public static void main(String[] args) throws IOException {
        List<CrossJoin> rivals = args.length == 0
                ? List.of(CrossJoin.values())
                : Arrays.stream(args).map(CrossJoin::valueOf).toList();
        Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "comparison")
                .toAbsolutePath();
        // By default a top-k aggregate of over 128 groups sorts every pair on disk, and is many times slower.
        try (SparkSession spark = Sessions.cluster(1, 2048, folder).config("spark.sql.objectHashAggregate.sortBased.fallbackThreshold", 2 * QUERIES).getOrCreate()) {
            Dataset<Row> corpus = Frames.random(spark, 0, CORPUS, LENGTH, 2).cache();
            Dataset<Row> queries =
                    Frames.random(spark, CORPUS, QUERIES, LENGTH, 2).cache();
            System.out.printf(
                    "%,d queries, %,d rows of %d floats, k = %d; medians of %d runs%n",
                    queries.count(), corpus.count(), LENGTH, K, RUNS);
            Timing ours = time(
                    () -> HimadaSpark.knnJoin(queries, "id", "embedding", corpus, "id", "embedding", Metric.COSINE, K));
            System.out.printf("%-20s %7.2f s%n", "knnJoin", ours.seconds);
            double fastest = Double.POSITIVE_INFINITY;
            for (CrossJoin rival : rivals) {
                Timing theirs = time(() -> rival.neighbours(queries, corpus, K));
                int nearTies = Agreement.check(ours.rows, theirs.rows, LENGTH);
                System.out.printf(
                        "%-20s %7.2f s, the same neighbours but for %d near-ties%n", rival, theirs.seconds, nearTies);
                fastest = Math.min(fastest, theirs.seconds);
            }
            System.out.printf("knnJoin is %.1fx as fast as the fastest of them%n", fastest / ours.seconds);
        }
    }

    /** Each run plans, runs and collects a new join. */
    private static Timing time(Supplier<Dataset<Row>> join) {
        long warm = System.nanoTime() + WARM_UP_SECONDS * 1_000_000_000L;
        List<Row> rows;
        do {
            rows = join.get().collectAsList();
        } while (System.nanoTime() < warm);
        double[] seconds = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            long start = System.nanoTime();
            rows = join.get().collectAsList();
            seconds[run] = (System.nanoTime() - start) / 1e9;
        }
        Arrays.sort(seconds);
        return new Timing(seconds[RUNS / 2], rows);
    }
}
