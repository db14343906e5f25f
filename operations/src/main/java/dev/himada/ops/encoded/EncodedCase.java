package dev.himada.ops.encoded;

import dev.himada.api.Metric;
import dev.himada.internal.Shape;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.encoding.Rounding;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.reference.ReferenceSums;
import dev.himada.ops.score.ScoreCase;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A case whose rows are encoded. Its bytes follow the input pattern, so they reach the ends of each format's range. A shape
 * that the format cannot have is taken as the nearest one that it can.
 */
final class EncodedCase implements ScoreCase {

    /** The rows of a timing trial repeat after this many. */
    private static final int TIMED_ROWS = 61;

    private static final double EPSILON = Math.ulp(1f);

    private final RowScan.Op op;
    private final RowFormat format;
    private final Metric metric;
    private final int cols;
    private final Operand queries;
    private final List<Operand> operands;
    private final byte[][] distinct;
    private final EncodedRows rows;
    private final Corpus corpus;

    EncodedCase(RowScan.Op op, Metric metric, Shape shape, Scratch scratch) {
        this.op = op;
        this.format = op.format;
        this.metric = metric;
        int wanted = (int) Math.min(shape.k(), RowFormat.MOST_COLS);
        this.cols = Math.ceilDiv(wanted, format.granule()) * format.granule();
        int width = format.bytes(cols);
        int count = ScoreCase.rows(Math.toIntExact(shape.n()), scratch);
        this.queries = op == RowScan.Op.SCAN_HAMMING
                ? scratch.bytes("queries", Role.FIRST, shape.m(), width, (byte) -1)
                : scratch.input("queries", Role.FIRST, Element.F32, shape.m(), cols);
        boolean slack = (format == RowFormat.INT8 || format == RowFormat.INT4) && width > 0;
        Operand stored = scratch.bytes(
                "rows", Role.SECOND, (long) count + (slack ? Math.ceilDiv(EncodedRows.SLACK, width) : 0), width, (byte)
                        -1);
        this.distinct = new byte[scratch.timing() ? Math.min(count, TIMED_ROWS) : count - count / 3][width];
        makeRows(stored, scratch);
        boolean scales = format.scaled() && (format != RowFormat.BINARY || scratch.choose(3) != 1);
        this.rows = new EncodedRows(
                format,
                stored.memory(),
                stored.offset(),
                stored.rowStride(),
                count,
                cols,
                scales ? new float[count] : null,
                scales ? new float[count] : null,
                null);
        store(stored, scratch);
        this.operands = scratch.timing() ? List.of(queries) : List.of(queries, stored);
        this.corpus = ScoreCase.narrowed(Corpus.of(rows), Math.toIntExact(shape.n()), scratch);
    }

    private void makeRows(Operand patterned, Scratch scratch) {
        Operand floats = scratch.input("values", Role.SECOND, Element.F32, distinct.length, cols);
        for (int id = 0; id < distinct.length; id++) {
            byte[] row = distinct[id];
            for (int i = 0; i < row.length; i++) {
                row[i] = (byte) Math.max(patterned.initial(id, i), format == RowFormat.INT8 ? -127 : -128);
            }
            for (int col = 0; col < cols; col++) {
                float value = (float) floats.initial(id, col);
                if (format == RowFormat.F16 || format == RowFormat.BF16) {
                    RowFormat.setHalf(
                            row,
                            2 * col,
                            format == RowFormat.F16 ? Float.floatToFloat16(value) : Rounding.toBf16(value));
                } else if (format.blocked() && col % RowFormat.BLOCK == 0) {
                    RowFormat.setHalf(row, format.bytes(col), Float.floatToFloat16(value == 0 ? 1 : value));
                }
            }
        }
    }

    private void store(Operand stored, Scratch scratch) {
        float[] scales = rows.scales();
        float[] lengths = rows.lengths();
        byte[] codes = new byte[cols + 1];
        for (int id = 0; id < rows.rows(); id++) {
            int original = id % distinct.length;
            rows.write(id, distinct[original]);
            for (int i = 0; !scratch.timing() && i < distinct[original].length; i++) {
                stored.set(id, i, distinct[original][i]);
            }
            if (scales != null && lengths != null && id == original) {
                format.unpack(distinct[id], cols, codes);
                scales[id] = id % 8 == 7 ? 0 : 1f / (1 + id);
                lengths[id] = (float) Rounding.length(codes, cols);
            } else if (scales != null && lengths != null) {
                scales[id] = scales[original];
                lengths[id] = lengths[original];
            }
        }
    }

    @Override
    public Operand queries() {
        return queries;
    }

    @Override
    public Corpus corpus() {
        return corpus;
    }

    @Override
    public List<Operand> operands() {
        return operands;
    }

    @Override
    public long likeness(int query, int id) {
        return (long) query * distinct.length + id % distinct.length;
    }

    @Override
    public Expected expected(int query, int id) {
        byte[] row = distinct[id % distinct.length];
        if (op == RowScan.Op.SCAN_HAMMING) {
            return Expected.exactly((double) IntStream.range(0, cols)
                    .filter(col -> ((row[col / 8] ^ (int) queries.initial(query, col / 8)) >> (7 - col % 8) & 1) != 0)
                    .count());
        }
        float[] x = new float[cols];
        float[] y = new float[cols];
        for (int col = 0; col < cols; col++) {
            x[col] = (float) queries.initial(query, col);
            y[col] = format.value(row, cols, col);
        }
        return format.scaled() ? ofCodes(x, y, rows.scale(id)) : ofValues(x, y);
    }

    private Expected ofValues(float[] x, float[] y) {
        if (metric == Metric.COSINE) {
            return near(
                    Rounding.dot(x, y, cols) / Math.sqrt(Rounding.dot(x, x, cols) * Rounding.dot(y, y, cols)),
                    512 * EPSILON);
        }
        PreciseSum sum = new PreciseSum(Element.F32);
        for (int col = 0; col < cols; col++) {
            double difference = (double) x[col] - y[col];
            sum.add(metric == Metric.DOT ? x[col] : difference, metric == Metric.DOT ? y[col] : difference, 1);
        }
        return sum.within(Math.max(ReferenceSums.EPSILONS, cols / 4.0));
    }

    private Expected ofCodes(float[] x, float[] y, double rowScale) {
        byte[] codes = new byte[cols];
        double scale = Rounding.toCodes(x, 0, cols, format.queryLevels(), codes);
        for (int col = 0; col < cols; col++) {
            x[col] = codes[col];
        }
        double dot = scale * rowScale * Rounding.dot(x, y, cols);
        double querySquares = scale * scale * Rounding.dot(x, x, cols);
        double rowSquares = rowScale * rowScale * Rounding.dot(y, y, cols);
        return switch (metric) {
            case DOT -> near(dot, EPSILON * Math.abs(dot));
            case COSINE -> near(dot / Math.sqrt(querySquares * rowSquares), 2 * EPSILON);
            case SQUARED_DISTANCE ->
                near(querySquares + rowSquares - 2 * dot, 4 * EPSILON * (querySquares + rowSquares));
        };
    }

    private static Expected near(double value, double error) {
        return Double.isNaN(value)
                ? Expected.exactly(value)
                : Math.abs(value) > Float.MAX_VALUE / 2
                        ? Expected.ANYTHING
                        : Expected.near(value, error + Float.MIN_VALUE);
    }
}
