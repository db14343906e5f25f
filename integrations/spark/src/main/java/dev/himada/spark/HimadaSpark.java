package dev.himada.spark;

import dev.himada.api.DoubleMatrix;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Operations on DataFrames with a column of vectors, typed {@code array<float>} or {@code array<double>}. They work by
 * blocks on each executor's engine, with or without {@link HimadaPlugin}.
 *
 * <p>Columns are given by their exact, top-level names. A bad argument is an {@link IllegalArgumentException} at once.
 * A vector with a null element or the wrong length fails the job with one as the cause.
 */
public final class HimadaSpark {
    private HimadaSpark() {}

    /**
     * Finds the exact k nearest corpus rows of each query. Neither side has to fit in memory.
     *
     * <p>The result has the columns {@code query_id}, {@code corpus_id}, {@code score} (a double) and {@code rank}
     * (from 1), and no particular order. Equal scores rank by lower corpus id, and NaN ranks last. Rows whose vector is
     * null are skipped. A query has fewer than k rows if the corpus does.
     *
     * <p>This call runs the shuffles that the inputs need, one of them over the queries. Scoring waits for an action.
     *
     * @param queries the rows to find neighbours for
     * @param queryId a column of any type that Spark can sort; queries that share an id share one ranking
     * @param queryVector the column of the queries' vectors
     * @param corpus the rows to search
     * @param corpusId a column of any type that Spark can sort
     * @param corpusVector the column of the corpus's vectors
     * @param metric how two vectors are compared
     * @param k the most neighbours to find for each query
     */
    public static Dataset<Row> knnJoin(
            Dataset<Row> queries,
            String queryId,
            String queryVector,
            Dataset<Row> corpus,
            String corpusId,
            String corpusVector,
            Metric metric,
            int k) {
        return KnnJoin.of(
                JoinSide.of("queries", queries, queryId, queryVector),
                JoinSide.of("corpus", corpus, corpusId, corpusVector),
                metric,
                k);
    }

    /**
     * Appends the {@code array<float>} column {@code output}: each row's vector times the weights, or null if the
     * vector is. The weights are copied and broadcast.
     *
     * @param rows the rows to multiply
     * @param vector an {@code array<float>} column, with one element for each row of the weights
     * @param weights the matrix that each vector is multiplied by
     * @param output the name of the new column
     */
    public static Dataset<Row> matmul(Dataset<Row> rows, String vector, FloatMatrix weights, String output) {
        return FloatProduct.append(rows, vector, weights, output);
    }

    /**
     * Appends the {@code array<double>} column {@code output}: each row's vector times the weights, or null if the
     * vector is. The weights are copied and broadcast.
     *
     * @param rows the rows to multiply
     * @param vector a column of either type, with one element for each row of the weights
     * @param weights the matrix that each vector is multiplied by
     * @param output the name of the new column
     */
    public static Dataset<Row> matmul(Dataset<Row> rows, String vector, DoubleMatrix weights, String output) {
        return DoubleProduct.append(rows, vector, weights, output);
    }
}
