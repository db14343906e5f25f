package dev.himada.ops.encoded;

import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.RowFormat;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.reduce.ByteDot;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreTiles;

/** Scans rows by unpacking each into an array, and calling a set's reductions on that. This is the deterministic order. */
record ComposedScan(RowScan.Op op, Reduction<Object> dot, Reduction<Object> distance, ByteDot<Object> byteDot)
        implements RowScan {

    private static final ScratchPool<RowBuffers> BUFFERS = ScratchPool.shared(RowBuffers::new, null);

    private static final class RowBuffers {
        byte[] bytes = {};
        byte[] codes = {};
        float[] row = {};
        float[] query = {};

        void reserve(int cols) {
            if (row.length <= cols) {
                bytes = new byte[2 * cols + Long.BYTES];
                codes = new byte[cols + 1];
                row = new float[cols + 1];
                query = new float[cols];
            }
        }
    }

    @Override
    public void scan(ScanQueries queries, int query, ScoreTiles.Op sum, EncodedRows rows, int count, RowBlock block) {
        int cols = rows.cols();
        RowBuffers buffers = BUFFERS.take();
        buffers.reserve(cols);
        if (!op.format.scaled()) {
            queries.getFloats(query, buffers.query, cols);
        }
        for (int i = 0; i < count; i++) {
            rows.read(block.ids[i], buffers.bytes);
            if (op.format == RowFormat.BINARY) {
                block.scores[i] = countBits(queries, query, buffers.bytes, op.format.bytes(cols));
            } else if (op.format.scaled()) {
                block.scores[i] = (double) sumCodes(queries, query, buffers, cols);
            } else {
                op.format.decode(buffers.bytes, cols, buffers.row);
                block.scores[i] = (sum == ScoreTiles.Op.SQUARED_DISTANCES ? distance : dot)
                        .reduce(buffers.query, 0, buffers.row, 0, cols);
                block.scores[RowBlock.NORMS + i] =
                        sum == ScoreTiles.Op.DOTS_AND_NORMS ? dot.reduce(buffers.row, 0, buffers.row, 0, cols) : 0;
            }
        }
        BUFFERS.give(buffers);
    }

    private long sumCodes(ScanQueries queries, int query, RowBuffers buffers, int cols) {
        int at = queries.offset(query);
        if (op.format == RowFormat.INT8) {
            return byteDot.dot(queries.bytes(), at, buffers.bytes, 0, cols);
        }
        int half = op.format.bytes(cols);
        op.format.unpack(buffers.bytes, cols, buffers.codes);
        return byteDot.dot(queries.bytes(), at, buffers.codes, 0, half)
                + byteDot.dot(queries.bytes(), at + queries.part(), buffers.codes, half, cols - half);
    }

    /** Whatever follows the row in its last word meets zeros in the query. */
    private int countBits(ScanQueries queries, int query, byte[] row, int bytes) {
        byte[] planes = queries.bytes();
        int part = queries.part();
        int sum = 0;
        for (int i = 0, at = queries.offset(query); i < bytes; i += Long.BYTES, at += Long.BYTES) {
            long x = ScanQueries.word(row, i);
            long first = ScanQueries.word(planes, at);
            long second = ScanQueries.word(planes, at + part);
            sum += op == Op.SCAN_HAMMING
                    ? Long.bitCount((x ^ first) & second)
                    : Long.bitCount(x & first)
                            + 2 * Long.bitCount(x & second)
                            + 4 * Long.bitCount(x & ScanQueries.word(planes, at + 2 * part))
                            - 8 * Long.bitCount(x & ScanQueries.word(planes, at + 3 * part));
        }
        return op == Op.SCAN_HAMMING ? sum : 2 * sum - queries.sum(query);
    }
}
