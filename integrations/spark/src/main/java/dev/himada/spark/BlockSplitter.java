package dev.himada.spark;

import java.util.Iterator;
import org.apache.spark.sql.Row;
import scala.collection.Seq;

/** Cuts a partition of ids and vectors into blocks. */
final class BlockSplitter implements Iterator<JoinBlock> {
    private static final int BLOCK_BYTES = 16 << 20;

    private final Iterator<Row> rows;
    private final String label;
    private final int elementBytes;
    private final int maxRows;

    BlockSplitter(Iterator<Row> rows, String label, int elementBytes, int maxRows) {
        this.rows = rows;
        this.label = label;
        this.elementBytes = elementBytes;
        this.maxRows = maxRows;
    }

    @Override
    public boolean hasNext() {
        return rows.hasNext();
    }

    @Override
    public JoinBlock next() {
        Row first = rows.next();
        Seq<?> vector = first.getSeq(1);
        int length = vector.length();
        if (length == 0) {
            throw new IllegalArgumentException(JoinBlock.place(label, first.get(0)) + " is empty");
        }
        int capacity = Math.clamp(BLOCK_BYTES / elementBytes / length, 1, maxRows);
        JoinBlock block = elementBytes == Float.BYTES
                ? new FloatBlock(label, length, capacity)
                : new DoubleBlock(label, length, capacity);
        block.add(first.get(0), vector);
        for (int count = 1; count < capacity && rows.hasNext(); count++) {
            Row row = rows.next();
            block.add(row.get(0), row.getSeq(1));
        }
        return block;
    }
}
