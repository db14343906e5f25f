package dev.himada.spark;

import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * One input of the join.
 *
 * @param rows only the id and the vector, under names of our own, and only where the vector is not null
 * @param label says in a message where a vector came from
 */
record JoinSide(Dataset<Row> rows, String label, int elementBytes) {
    static final String ID = "id";
    private static final String VECTOR = "vector";

    static JoinSide of(String role, Dataset<Row> input, String id, String vector) {
        if (Objects.requireNonNull(input, role).isStreaming()) {
            throw new IllegalArgumentException("the " + role + " cannot be a stream; join within foreachBatch");
        }
        StructType schema = input.schema();
        int elementBytes = Columns.elementBytes(schema, vector);
        Dataset<Row> rows = input.select(
                Columns.reference(schema, id).as(ID),
                Columns.reference(schema, vector).as(VECTOR));
        return new JoinSide(
                rows.where(rows.col(VECTOR).isNotNull()), "column '" + vector + "' of the " + role, elementBytes);
    }

    DataType idType() {
        return rows.schema().apply(ID).dataType();
    }
}
