package dev.himada.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.resource.ResourceProfileBuilder;
import org.apache.spark.resource.TaskResourceRequests;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two executor processes, each with two cores for tasks of one, and a heap of 512 MB. */
@Timeout(180)
class ClusterTest {
    /** 160,000 such vectors are 655 MB. */
    private static final int LONG = 1024;

    private static final int MANY = 160_000;

    private static SparkSession spark;
    private static List<Probe> firstTasksOfTwoCores;

    @BeforeAll
    @Timeout(180)
    static void start(@TempDir Path folder) throws IOException {
        spark = Sessions.cluster(2, 512, folder)
                .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
                .config("spark.himada.startup.budget", "0")
                .config("spark.himada.persist", false)
                .getOrCreate();
        firstTasksOfTwoCores = tasksOfTwoCores();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @Test
    void eachExecutorHasOneEngineThatKeepsToItsTasksCore() {
        assertThat(Set.copyOf(Probe.tasks(spark, 12).collect()))
                .hasSize(2)
                .allMatch(probe -> probe.openEngines() == 1 && !probe.threaded())
                .extracting(Probe::pid)
                .doesNotHaveDuplicates()
                .doesNotContain(ProcessHandle.current().pid());
    }

    @Test
    void aResourceProfileGivesMoreThreadsUntilASmallerTaskComes() {
        boolean severalProcessors = Runtime.getRuntime().availableProcessors() > 1;
        assertThat(firstTasksOfTwoCores).allMatch(probe -> probe.threaded() == severalProcessors);

        Set<Probe> small = Set.copyOf(Probe.tasks(spark, 12).collect());
        assertThat(small).containsAll(tasksOfTwoCores());
    }

    @Test
    void eventsOfBothExecutorsReachTheDriver() {
        Probe.awaitEventsFrom(2);

        assertThat(HimadaPlugin.events()).extracting(ExecutorEvent::executorId).containsOnly("0", "1");
        assertThat(HimadaPlugin.events())
                .anyMatch(event ->
                        event.family().equals("sum.f32") && event.reason().startsWith("startup("));
    }

    @Test
    void findsTheNeighboursThatSparkFinds() {
        Dataset<Row> questions = Frames.random(spark, 5000, 50, 128, 2);
        Dataset<Row> documents = Frames.random(spark, 0, 5000, 128, 4);

        Dataset<Row> nearest =
                HimadaSpark.knnJoin(questions, "id", "embedding", documents, "id", "embedding", Metric.COSINE, 10);

        List<Row> expected = CrossJoin.neighbours(questions, documents, 10).collectAsList();
        assertThat(Agreement.check(nearest.collectAsList(), expected, 128)).isZero();
    }

    @Test
    void multipliesOnTheExecutors() {
        Dataset<Row> documents = Frames.random(spark, 0, 600, 128, 2);
        float[] weights = Frames.vector(-1, 128 * 32);

        Dataset<Row> projected =
                HimadaSpark.matmul(documents, "embedding", FloatMatrix.of(weights, 128, 32), "projection");

        assertThat(projected.collectAsList()).hasSize(600).allSatisfy(row -> {
            float[] vector = Frames.vector(row.getLong(0), 128);
            double last = IntStream.range(0, 128)
                    .mapToDouble(i -> vector[i] * weights[32 * i + 31])
                    .sum();
            assertThat((double) row.<Float>getList(2).get(31)).isCloseTo(last, within(1e-4));
        });
    }

    @Test
    void aPartitionOfTheCorpusMayExceedTheHeap() {
        var nearest = nearest(Frames.random(spark, MANY - 3, 3, LONG, 1), Frames.random(spark, 0, MANY, LONG, 1));

        assertThat(nearest.collectAsList())
                .hasSize(3)
                .allMatch(row -> row.get(0).equals(row.get(1)));
    }

    @Test
    void aPartitionOfTheQueriesMayExceedTheHeap() {
        var nearest = nearest(Frames.random(spark, 0, MANY, LONG, 1), Frames.random(spark, MANY - 3, 3, LONG, 1));

        Row counts =
                nearest.selectExpr("count(*)", "count_if(query_id = corpus_id)").first();
        assertThat(counts).hasToString("[" + MANY + ",3]");
    }

    private static Dataset<Row> nearest(Dataset<Row> queries, Dataset<Row> corpus) {
        return HimadaSpark.knnJoin(queries, "id", "embedding", corpus, "id", "embedding", Metric.SQUARED_DISTANCE, 1);
    }

    private static List<Probe> tasksOfTwoCores() {
        var profile = new ResourceProfileBuilder()
                .require(new TaskResourceRequests().cpus(2))
                .build();
        return Probe.tasks(spark, 2).withResources(profile).collect();
    }
}
