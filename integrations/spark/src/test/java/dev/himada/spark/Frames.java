package dev.himada.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.util.SplittableRandom;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Inputs with the columns {@code id} and {@code embedding}. */
final class Frames {
    private Frames() {}

    /** Rows as SQL tuples, such as {@code (1, array(1F, 2F))}. */
    static Dataset<Row> of(SparkSession spark, String tuples) {
        return spark.sql("SELECT * FROM VALUES " + tuples + " AS t(id, embedding)");
    }

    /** The rows of a range of ids, with {@link #vector}s. The ids descend, so that no sort comes free. */
    static Dataset<Row> random(SparkSession spark, long firstId, long rows, int length, int partitions) {
        UDF1<Long, float[]> vector = id -> vector(id, length);
        return spark.range(firstId + rows - 1, firstId - 1, -1, partitions)
                .withColumn(
                        "embedding",
                        udf(vector, DataTypes.createArrayType(DataTypes.FloatType))
                                .apply(col("id")));
    }

    static float[] vector(long id, int length) {
        SplittableRandom random = new SplittableRandom(id);
        float[] vector = new float[length];
        for (int i = 0; i < length; i++) {
            vector[i] = random.nextFloat(-1, 1);
        }
        return vector;
    }
}
