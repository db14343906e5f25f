package dev.himada.spark;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.max_by;
import static org.apache.spark.sql.functions.vector_cosine_similarity;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Neighbours by cosine with Spark alone, as {@code query_id} and {@code corpus_id}. */
final class CrossJoin {
    private CrossJoin() {}

    /**
     * Spark's top-k aggregate needs its input in order of query. It already is if the queries were cached in order of id
     * and the corpus is broadcast. Otherwise, as with a window, Spark sorts every pair on disk.
     */
    static Dataset<Row> neighbours(Dataset<Row> queries, Dataset<Row> corpus, int k) {
        Column score = vector_cosine_similarity(col("query"), col("row"));
        return queries.toDF("query_id", "query")
                .crossJoin(broadcast(corpus.toDF("corpus_id", "row")))
                .select(col("query_id"), col("corpus_id"), score.as("score"))
                .groupBy("query_id")
                .agg(max_by(col("corpus_id"), col("score"), k).as("best"))
                .select(col("query_id"), explode(col("best")).as("corpus_id"));
    }
}
