// Twins: f64
package dev.himada.spark;

import dev.himada.api.FloatMatrix;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** Multiplies the vectors of one column by k×n f32 weights, a batch of rows at a time. */
record FloatProduct(String column, int index, Broadcast<float[]> weights, int k, int n) implements Serializable {
    /** Enough to spread the cost of reading the weights. No more, as the other columns of a row may be large. */
    private static final int BATCH_ROWS = 256;

    private static final int BATCH_ELEMENTS = 1 << 20;

    static Dataset<Row> append(Dataset<Row> rows, String column, FloatMatrix weights, String output) {
        StructType schema = Objects.requireNonNull(rows, "rows").schema();
        if (Columns.elementBytes(schema, column) > Float.BYTES) {
            throw new IllegalArgumentException("column '" + column
                    + "' is more precise than the weights; cast it, or give the weights as a DoubleMatrix");
        }
        Columns.requireNew(schema, output);
        float[] copy = copy(Objects.requireNonNull(weights, "weights"));
        var context = JavaSparkContext.fromSparkContext(rows.sparkSession().sparkContext());
        var product = new FloatProduct(
                column, Columns.index(schema, column), context.broadcast(copy), weights.rows(), weights.cols());
        int batchRows = Math.clamp(BATCH_ELEMENTS / Math.max(product.k, product.n), 1, BATCH_ROWS);
        StructType result = schema.add(output, DataTypes.createArrayType(DataTypes.FloatType, false));
        return Batches.map(rows, batchRows, product::multiply, result);
    }

    private static float[] copy(FloatMatrix weights) {
        long size = (long) weights.rows() * weights.cols();
        if (size == 0 || size >= Integer.MAX_VALUE) {
            throw new IllegalArgumentException("the weights are " + weights.rows() + "x" + weights.cols()
                    + " but must have at least one element and fit in an array");
        }
        float[] copy = new float[(int) size];
        for (int row = 0; row < weights.rows(); row++) {
            for (int col = 0; col < weights.cols(); col++) {
                copy[row * weights.cols() + col] = weights.get(row, col);
            }
        }
        return copy;
    }

    private Iterator<Row> multiply(List<Row> batch) {
        FloatMatrix vectors = vectors(batch);
        float[] products = new float[vectors.rows() * n];
        ExecutorEngine.get()
                .matmul(vectors, FloatMatrix.of(weights.value(), k, n), FloatMatrix.of(products, vectors.rows(), n));
        List<Row> results = new ArrayList<>(batch.size());
        int start = 0;
        for (Row row : batch) {
            @Nullable Object[] values = new Object[row.length() + 1];
            for (int i = 0; i < row.length(); i++) {
                values[i] = row.get(i);
            }
            if (!row.isNullAt(index)) {
                values[row.length()] = Arrays.copyOfRange(products, start, start + n);
                start += n;
            }
            results.add(RowFactory.create(values));
        }
        return results.iterator();
    }

    private FloatMatrix vectors(List<Row> batch) {
        FloatVectors vectors = new FloatVectors(k, batch.size());
        for (Row row : batch) {
            if (row.isNullAt(index)) {
                continue;
            }
            Seq<?> vector = row.getSeq(index);
            if (vector.length() != k) {
                throw bad(vector.length() + " elements but the weights have " + k + " rows");
            }
            int missing = vectors.add(vector);
            if (missing >= 0) {
                throw bad("a null element at index " + missing);
            }
        }
        return vectors.matrix();
    }

    private IllegalArgumentException bad(String fault) {
        return new IllegalArgumentException("a vector in column '" + column + "' has " + fault);
    }
}
