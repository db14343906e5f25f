package dev.himada.spark;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.max_by;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.vector_cosine_similarity;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;

/** The ways to find neighbours by cosine with Spark alone. Each gives {@code query_id} and {@code corpus_id}. */
enum CrossJoin {
    TOP_K_AGGREGATE {
        @Override
        Dataset<Row> join(Dataset<Row> queries, Dataset<Row> corpus, Column score, int k) {
            return corpus.crossJoin(broadcast(queries))
                    .select(col("query_id"), col("corpus_id"), score.as("score"))
                    .groupBy("query_id")
                    .agg(max_by(col("corpus_id"), col("score"), k).as("best"))
                    .withColumn("corpus_id", explode(col("best")));
        }
    },
    NEAREST_BY_JOIN {
        @Override
        Dataset<Row> join(Dataset<Row> queries, Dataset<Row> corpus, Column score, int k) {
            return broadcast(queries).nearestByJoin(corpus, score, k, "exact", "similarity");
        }
    },
    WINDOW_GROUP_LIMIT {
        @Override
        Dataset<Row> join(Dataset<Row> queries, Dataset<Row> corpus, Column score, int k) {
            return corpus.crossJoin(broadcast(queries))
                    .select(col("query_id"), col("corpus_id"), score.as("score"))
                    .withColumn(
                            "rank",
                            row_number()
                                    .over(Window.partitionBy("query_id")
                                            .orderBy(col("score").desc())))
                    .where(col("rank").leq(k));
        }
    };

    abstract Dataset<Row> join(Dataset<Row> queries, Dataset<Row> corpus, Column score, int k);

    Dataset<Row> neighbours(Dataset<Row> queries, Dataset<Row> corpus, int k) {
        Column score = vector_cosine_similarity(col("query"), col("row"));
        return join(queries.toDF("query_id", "query"), corpus.toDF("corpus_id", "row"), score, k)
                .select("query_id", "corpus_id");
    }
}
