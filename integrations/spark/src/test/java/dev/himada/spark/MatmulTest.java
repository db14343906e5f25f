package dev.himada.spark;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.api.DoubleMatrix;
import dev.himada.api.FloatMatrix;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.Metadata;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The product in local mode, without the plugin. */
class MatmulTest {
    private static final FloatMatrix WEIGHTS = FloatMatrix.of(new float[] {1, 2, 3, 4, 5, 6}, 2, 3);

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

    @Test
    void multipliesEachRowOfSeveralBatchesAndLeavesNullsNull() {
        var rows = spark.range(0, 1500, 1, 2)
                .withColumn("embedding", expr("if(id % 7 = 0 OR id < 300, null, array(float(id), 1F))"));

        assertThat(multiply(rows).collectAsList()).hasSize(1500).allSatisfy(row -> {
            long id = row.getLong(0);
            assertThat(row.isNullAt(2) ? null : row.<Float>getList(2))
                    .isEqualTo(id % 7 == 0 || id < 300 ? null : List.of(id + 4f, 2 * id + 5f, 3 * id + 6f));
        });
    }

    @Test
    void keepsTheOtherColumns() {
        var rows = spark.sql(
                        "SELECT 'a' AS twice, 2.50 AS twice, map('k', array(1)) AS `a.b`, array(1F, 0F) AS embedding,"
                                + " TIMESTAMP'2020-02-29 01:02:03.456789' AS at, named_struct('x', cast(null AS int)) AS nested")
                .withMetadata("at", Metadata.fromJson("{\"zone\": \"any\"}"));
        var kept = multiply(rows).drop("product");

        assertThat(kept.schema()).isEqualTo(rows.schema());
        assertThat(kept.collectAsList()).isEqualTo(rows.collectAsList());
    }

    @Test
    void doubleWeightsTakeEitherTypeAndMayBeTransposed() {
        var weights = DoubleMatrix.of(new double[] {1e-12, 1, 2, 3}, 2, 2).transpose();

        for (String tuple : List.of("(1, array(1D, 1D))", "(1, array(1F, 1F))")) {
            Row row = HimadaSpark.matmul(Frames.of(spark, tuple), "embedding", weights, "product")
                    .first();
            assertThat(row.<Double>getList(2)).containsExactly(1 + 1e-12, 5.0);
        }
    }

    @Test
    void laterChangesToTheWeightsDoNotShow() {
        float[] weights = {3};
        var product = HimadaSpark.matmul(
                Frames.of(spark, "(1, array(2F))"), "embedding", FloatMatrix.of(weights, 1, 1), "product");
        weights[0] = 0;

        assertThat(product.first().<Float>getList(2)).containsExactly(6f);
    }

    @Test
    void nanStaysInItsRow() {
        var rows = multiply(Frames.of(spark, "(1, array(float('NaN'), 0F)), (2, array(1F, 0F))")
                        .coalesce(1))
                .collectAsList();

        assertThat(rows.get(0).<Float>getList(2)).containsExactly(Float.NaN, Float.NaN, Float.NaN);
        assertThat(rows.get(1).<Float>getList(2)).containsExactly(1f, 2f, 3f);
    }

    @Test
    void anEmptyInputGivesNoRows() {
        assertThat(multiply(Frames.random(spark, 0, 3, 2, 2).where("id < 0")).collectAsList())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"array(1F)|1 elements but the weights have 2 rows", "array(1F, null)|a null element at index 1"})
    void aBadVectorFailsTheJob(String vector, String fault) {
        assertThatThrownBy(multiply(Frames.of(spark, "(1, " + vector + ")"))::collectAsList)
                .rootCause()
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("a vector in column 'embedding' has " + fault);
    }

    @Test
    void refusesBadArguments() {
        var rows = Frames.of(spark, "(1, array(1F, 2F))");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> HimadaSpark.matmul(rows, "embedding", WEIGHTS, "ID"))
                .withMessage("the output column 'ID' already exists");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HimadaSpark.matmul(rows, "id", WEIGHTS, "product"))
                .withMessageContaining("'id' is int but must be");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HimadaSpark.matmul(rows, "embedding", FloatMatrix.of(new float[0], 2, 0), "product"))
                .withMessageContaining("the weights are 2x0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> multiply(Frames.of(spark, "(1, array(1D, 2D))")))
                .withMessageContaining("more precise than the weights");
    }

    private static Dataset<Row> multiply(Dataset<Row> rows) {
        return HimadaSpark.matmul(rows, "embedding", WEIGHTS, "product");
    }
}
