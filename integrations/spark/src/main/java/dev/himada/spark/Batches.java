package dev.himada.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Maps rows a batch at a time, and reads a batch only when its first result is wanted. */
final class Batches implements Iterator<Row> {
    /** Gives a row for each that it is given. */
    interface Mapper extends Serializable {
        Iterator<Row> apply(List<Row> batch);
    }

    private final Iterator<Row> rows;
    private final int size;
    private final Mapper mapper;
    private Iterator<Row> results = Collections.emptyIterator();

    private Batches(Iterator<Row> rows, int size, Mapper mapper) {
        this.rows = rows;
        this.size = size;
        this.mapper = mapper;
    }

    static Dataset<Row> map(Dataset<Row> rows, int size, Mapper mapper, StructType result) {
        // The columns are encoded under their positions, because Spark's optimizer fails on a name that repeats.
        StructType encoded = new StructType();
        Column[] named = new Column[result.size()];
        for (int i = 0; i < named.length; i++) {
            StructField field = result.fields()[i];
            encoded = encoded.add("_" + i, field.dataType(), field.nullable());
            named[i] = functions.col("_" + i).as(field.name(), field.metadata());
        }
        MapPartitionsFunction<Row, Row> batches = partition -> new Batches(partition, size, mapper);
        return rows.mapPartitions(batches, Encoders.row(encoded)).select(named);
    }

    @Override
    public boolean hasNext() {
        return results.hasNext() || rows.hasNext();
    }

    @Override
    public Row next() {
        if (!results.hasNext()) {
            List<Row> batch = new ArrayList<>(size);
            do {
                batch.add(rows.next());
            } while (batch.size() < size && rows.hasNext());
            results = mapper.apply(batch);
        }
        return results.next();
    }
}
