package dev.himada.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.himada.api.Metric;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The join in local mode, without the plugin. */
class KnnJoinTest {
    private static SparkSession spark;

    @BeforeAll
    static void start(@TempDir Path folder) {
        spark = Sessions.on("local[2]", folder).getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
        ExecutorEngine.stop();
    }

    @ParameterizedTest
    @CsvSource({
        "DOT, float, float", "COSINE, float, float", "SQUARED_DISTANCE, float, float",
        "DOT, double, double", "COSINE, float, double", "SQUARED_DISTANCE, double, float"
    })
    void matchesAPlainSearch(Metric metric, String queryType, String corpusType) {
        int length = 19;
        List<Row> rows = join(
                        as(queryType, Frames.random(spark, 1000, 7, length, 2)),
                        as(corpusType, Frames.random(spark, 0, 300, length, 3)),
                        metric,
                        5)
                .orderBy("query_id", "rank")
                .collectAsList();

        assertThat(rows).hasSize(35);
        for (int i = 0; i < rows.size(); i++) {
            long query = 1000 + i / 5;
            Function<Long, Double> score = id -> score(metric, Frames.vector(query, length), Frames.vector(id, length));
            Comparator<Long> ascending = Comparator.comparing(score);
            long id = LongStream.range(0, 300)
                    .boxed()
                    .sorted(metric == Metric.SQUARED_DISTANCE ? ascending : ascending.reversed())
                    .toList()
                    .get(i % 5);
            Row row = rows.get(i);
            assertThat(List.of(row.get(0), row.get(1), row.get(3))).containsExactly(query, id, i % 5 + 1);
            assertThat(row.getDouble(2)).isCloseTo(score.apply(id), within(1e-12));
        }
    }

    @Test
    void spansSeveralBlocksOfBothSides() {
        // Points on a line: the nearest to 60·q + 0.25 are 60·q, then the next, then the one before.
        var corpus = spark.range(0, 70_000, 1, 1).withColumn("embedding", expr("array(float(id))"));
        var queries = spark.range(1, 1101, 1, 1).withColumn("embedding", expr("array(float(60 * id + 0.25))"));

        assertThat(join(queries, corpus, Metric.SQUARED_DISTANCE, 3).collectAsList())
                .hasSize(3300)
                .allMatch(row -> row.getLong(1) == 60 * row.getLong(0) + new int[] {0, 1, -1}[row.getInt(3) - 1]);
    }

    @Test
    void equalVectorsRankByLowerIdAcrossPartitions() {
        var corpus = spark.range(999, -1, -1, 3).withColumn("embedding", expr("array(0.1F, 0.7F, 0.3F)"));

        assertThat(neighbours(Frames.of(spark, "(0, array(0.9F, 0.2F, 0.4F))"), corpus, Metric.COSINE, 4))
                .containsExactly("0", "1", "2", "3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'a'|'b'",
                "null|1",
                "1.5BD|10.5BD",
                "X'01'|X'FF'",
                "DATE'1999-12-31'|DATE'2000-01-01'",
                "named_struct('a', 1, 'b', 'z')|named_struct('a', 2, 'b', 'a')"
            })
    void idsKeepTheirTypeAndOrder(String low, String high) {
        var rows = Frames.of(spark, "(" + high + ", array(1F)), (" + low + ", array(1F))")
                .coalesce(1);
        var joined = join(rows, rows, Metric.DOT, 1);

        assertThat(joined.schema().apply("corpus_id").dataType())
                .isEqualTo(rows.schema().apply("id").dataType());
        assertThat(joined.where("corpus_id <=> " + low).count()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(Metric.class)
    void nanRanksLast(Metric metric) {
        var corpus = Frames.of(spark, "(1, array(float('NaN'), 1F)), (2, array(-1F, 0F)), (3, array(1F, 0F))");
        var query = Frames.of(spark, "(0, array(1F, 0F))");

        assertThat(neighbours(query, corpus, metric, 3)).containsExactly("3", "2", "1");
        assertThat(neighbours(query, corpus.coalesce(1), metric, 2)).containsExactly("3", "2");
    }

    @Test
    void cosineIgnoresTheMagnitude() {
        var corpus = Frames.of(spark, "(1, array(4e19F, 3e19F)), (2, array(3e-24F, 4e-24F)), (3, array(0F, 1F))");

        assertThat(neighbours(Frames.of(spark, "(0, array(3e19F, 4e19F))"), corpus, Metric.COSINE, 3))
                .containsExactly("2", "1", "3");
    }

    @Test
    void aZeroVectorHasNoCosine() {
        var rows = join(
                        Frames.of(spark, "(0, array(0F, 0F))"),
                        Frames.of(spark, "(2, array(1F, 0F)), (1, array(0F, 1F))"),
                        Metric.COSINE,
                        1)
                .collectAsList();

        assertThat(rows).extracting(Row::toString).containsExactly("[0,1,NaN,1]");
    }

    @Test
    void skipsNullVectorsAndStopsAtTheSizeOfTheCorpus() {
        var rows = Frames.of(spark, "(1, array(2F)), (2, null)");

        assertThat(join(rows, rows, Metric.DOT, Integer.MAX_VALUE).collectAsList())
                .extracting(Row::toString)
                .containsExactly("[1,1,4.0,1]");
    }

    @Test
    void anEmptySideGivesNoRows() {
        var rows = Frames.random(spark, 0, 3, 2, 2);

        assertThat(join(rows.limit(0), rows, Metric.DOT, 1).count()).isZero();
        assertThat(join(rows.where("embedding[0] > 9"), rows, Metric.DOT, 1).count())
                .isZero();
        assertThat(join(rows, rows.limit(0), Metric.DOT, 1).count()).isZero();
    }

    @Test
    void anyColumnNamesWillDo() {
        var rows = Frames.of(spark, "(1, array(2F))");
        var joined = HimadaSpark.knnJoin(
                rows.toDF("rank", "a.`b"), "rank", "a.`b", rows.toDF("vector", "id"), "vector", "id", Metric.DOT, 1);

        assertThat(joined.columns()).containsExactly("query_id", "corpus_id", "score", "rank");
        assertThat(joined.first()).hasToString("[1,1,4.0,1]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "(7, array(1F, null))|has a null element at index 1",
                "(7, cast(array() AS array<float>))|is empty",
                "(7, array(1F))|has 1 elements but the vector of id 0 in column 'embedding' of the queries has 2",
                "(6, array(1F, 2F)), (7, array(1F))|has 1 elements but the vector of id 6 in column"
            })
    void aBadVectorFailsTheJobAndIsNamed(String corpus, String fault) {
        var joined = join(
                Frames.of(spark, "(0, array(1F, 2F))"), Frames.of(spark, corpus).coalesce(1), Metric.DOT, 1);

        assertThatThrownBy(joined::collectAsList)
                .rootCause()
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("the vector of id 7 in column 'embedding' of the corpus " + fault);
    }

    @Test
    void refusesBadArguments() {
        var rows = Frames.of(spark, "(1, array(2F))");
        var stream = spark.readStream().format("rate").load();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> join(rows, rows, Metric.DOT, 0))
                .withMessage("k is 0 but must be at least 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> join(rows.drop("id"), rows, Metric.DOT, 1))
                .withMessage("there is no column 'id' among [embedding]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> join(rows, rows.select("id", "id", "embedding"), Metric.DOT, 1))
                .withMessageContaining("more than one column 'id'");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> join(rows, as("int", rows), Metric.DOT, 1))
                .withMessageContaining("is array<int> but must be");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> join(stream, rows, Metric.DOT, 1))
                .withMessageContaining("cannot be a stream");
        assertThatNullPointerException()
                .isThrownBy(() -> join(rows, rows, null, 1))
                .withMessage("metric");
        assertThatThrownBy(() -> join(rows.withColumn("id", expr("map(1, 2)")), rows, Metric.DOT, 1))
                .isInstanceOf(AnalysisException.class)
                .hasMessageContaining("does not support ordering");
    }

    private static Dataset<Row> join(Dataset<Row> queries, Dataset<Row> corpus, Metric metric, int k) {
        return HimadaSpark.knnJoin(queries, "id", "embedding", corpus, "id", "embedding", metric, k);
    }

    private static List<String> neighbours(Dataset<Row> query, Dataset<Row> corpus, Metric metric, int k) {
        return join(query, corpus, metric, k).collectAsList().stream()
                .sorted(Comparator.comparing(row -> row.getInt(3)))
                .map(row -> row.get(1).toString())
                .toList();
    }

    private static Dataset<Row> as(String type, Dataset<Row> rows) {
        return rows.withColumn("embedding", col("embedding").cast("array<" + type + ">"));
    }

    private static double score(Metric metric, float[] a, float[] b) {
        return switch (metric) {
            case DOT -> Agreement.dot(a, b);
            case COSINE -> Agreement.dot(a, b) / Math.sqrt(Agreement.dot(a, a) * Agreement.dot(b, b));
            case SQUARED_DISTANCE -> Agreement.dot(a, a) - 2 * Agreement.dot(a, b) + Agreement.dot(b, b);
        };
    }
}
