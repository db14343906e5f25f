package dev.himada.spark;

import dev.himada.api.Metric;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** Consecutive rows of one side of the join: their ids, and their vectors, which are all of one length. */
abstract sealed class JoinBlock permits FloatBlock, DoubleBlock {
    private final String label;
    private final int length;
    private final List<@Nullable Object> ids = new ArrayList<>();

    JoinBlock(String label, int length) {
        this.label = label;
        this.length = length;
    }

    /** Appends a vector of the right length. Returns the index of a null element, or else -1. */
    abstract int store(Seq<?> vector);

    /** Returns the k best rows of this block for each query in turn. */
    abstract int[] topK(JoinBlock queries, Metric metric, int k);

    /**
     * Scores one pair in a fixed order of operations. Variants differ in the last bits, so the engine's own scores
     * would not let equal vectors tie across blocks and executors.
     */
    abstract double score(JoinBlock queries, int query, int row, Metric metric);

    final void add(@Nullable Object id, Seq<?> vector) {
        if (vector.length() != length) {
            throw lengthsDiffer(id, vector.length(), this);
        }
        int missing = store(vector);
        if (missing >= 0) {
            throw new IllegalArgumentException(place(label, id) + " has a null element at index " + missing);
        }
        ids.add(id);
    }

    /** Returns rows of a query's id, an id of this block and their score: up to k for each query. */
    final Iterator<Row> nearest(JoinBlock queries, Metric metric, int k) {
        if (queries.length != length) {
            throw lengthsDiffer(ids.getFirst(), length, queries);
        }
        int each = Math.min(k, ids.size());
        int[] rows = topK(queries, metric, each);
        return IntStream.range(0, rows.length)
                .mapToObj(i -> RowFactory.create(
                        queries.ids.get(i / each), ids.get(rows[i]), score(queries, i / each, rows[i], metric)))
                .iterator();
    }

    static String place(String label, @Nullable Object id) {
        return "the vector of id " + id + " in " + label;
    }

    private IllegalArgumentException lengthsDiffer(@Nullable Object id, int found, JoinBlock other) {
        return new IllegalArgumentException(place(label, id) + " has " + found + " elements but "
                + place(other.label, other.ids.getFirst()) + " has " + other.length);
    }
}
