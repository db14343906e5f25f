package dev.himada.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.negate;
import static org.apache.spark.sql.functions.row_number;

import dev.himada.api.Metric;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Plans the join: each block of the corpus meets each block of the queries and offers its k best, which Spark ranks.
 *
 * <p>The blocks meet in an RDD's cartesian product, which holds one of each and reads its right side again for each
 * element of its left. A DataFrame's cross join would keep thousands of blocks in memory before it spilled any.
 */
final class KnnJoin {
    private static final String QUERY_ID = "query_id";
    private static final String CORPUS_ID = "corpus_id";
    private static final String SCORE = "score";
    private static final String RANK = "rank";

    /** Large, because each block adds k candidates for every query. */
    private static final int CORPUS_BLOCK_ROWS = 65_536;

    private static final int QUERY_BLOCK_ROWS = 1024;

    /** The most candidates that one pair of blocks offers. */
    private static final int CANDIDATES = 1 << 20;

    private KnnJoin() {}

    static Dataset<Row> of(JoinSide queries, JoinSide corpus, Metric metric, int k) {
        Objects.requireNonNull(metric, "metric");
        if (k < 1) {
            throw new IllegalArgumentException("k is " + k + " but must be at least 1");
        }
        // In order of id, the engine's ties by lower row are ties by lower id.
        Dataset<Row> sortedCorpus = corpus.rows().sortWithinPartitions(JoinSide.ID);
        // This is only analysed, so that an id that cannot be sorted is refused before a job runs.
        var unused = queries.rows().sortWithinPartitions(JoinSide.ID);
        // The shuffle sizes the partitions, and leaves the queries in files that are cheap to read again.
        Dataset<Row> gatheredQueries = queries.rows().hint("rebalance");

        int elementBytes = Math.max(queries.elementBytes(), corpus.elementBytes());
        int queryRows = Math.min(QUERY_BLOCK_ROWS, CANDIDATES / Math.min(k, CORPUS_BLOCK_ROWS));
        JavaRDD<Row> candidates = blocks(sortedCorpus, corpus.label(), elementBytes, CORPUS_BLOCK_ROWS)
                .cartesian(blocks(gatheredQueries, queries.label(), elementBytes, queryRows))
                .flatMap(pair -> pair._1().nearest(pair._2(), metric, k));
        StructType schema = new StructType()
                .add(QUERY_ID, queries.idType())
                .add(CORPUS_ID, corpus.idType())
                .add(SCORE, DataTypes.DoubleType, false);
        return best(queries.rows().sparkSession().createDataFrame(candidates, schema), metric, k);
    }

    private static JavaRDD<JoinBlock> blocks(Dataset<Row> rows, String label, int elementBytes, int maxRows) {
        return rows.javaRDD().mapPartitions(partition -> new BlockSplitter(partition, label, elementBytes, maxRows));
    }

    private static Dataset<Row> best(Dataset<Row> candidates, Metric metric, int k) {
        // Spark sorts NaN above every number, so it comes last only in ascending order.
        Column cost = metric == Metric.SQUARED_DISTANCE ? col(SCORE) : negate(col(SCORE));
        WindowSpec ranking = Window.partitionBy(QUERY_ID).orderBy(cost, col(CORPUS_ID));
        return candidates
                .withColumn(RANK, row_number().over(ranking))
                .where(col(RANK).leq(k));
    }
}
