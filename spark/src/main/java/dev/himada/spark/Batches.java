package dev.himada.spark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Row;

/** Maps rows a batch at a time, and reads a batch only when its first result is wanted. */
final class Batches implements Iterator<Row> {
    private final Iterator<Row> rows;
    private final int size;
    private final Function<List<Row>, Iterator<Row>> mapper;
    private Iterator<Row> results = Collections.emptyIterator();

    /** The mapper must give a row for each that it is given. */
    Batches(Iterator<Row> rows, int size, Function<List<Row>, Iterator<Row>> mapper) {
        this.rows = rows;
        this.size = size;
        this.mapper = mapper;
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
