package dev.himada.internal.encoding;

import dev.himada.api.Encoding;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.RowFormat;
import java.util.Arrays;

/** A narrow copy of some rows, with what it takes to bound their true scores. Only what their {@link Directions} leave is rounded. */
public final class Prefilter {

    /** Between these norms, no sum of products can overflow or lose bits to underflow. */
    private static final double LEAST_NORM = 0x1p-40;

    private static final double GREATEST_NORM = 0x1p50;

    /** Further directions slow the scan, and change no result. So they must at least halve the errors. */
    private static final double LEAST_GAIN = 2;

    private final RowCopies copies;
    private final EncodedRows rows;
    private final EncodedRows.Centring centring;
    private final float[] errors;
    private final RowEncoder encoder;
    private final float[] values;

    private Prefilter(RowFormat format, int capacity, int cols, float[][] directions) {
        this.errors = new float[capacity];
        this.centring = new EncodedRows.Centring(directions, capacity, errors);
        this.rows = EncodedRows.allocate(format, capacity, cols).with(centring);
        this.encoder = new RowEncoder(rows);
        this.values = new float[cols];
        this.copies = new RowCopies(capacity, cols);
    }

    /** Copies the rows of a matrix. */
    public static Prefilter of(RowReader reader, int count, int cols, Encoding encoding) {
        Prefilter prefilter = blank(reader, count, count, cols, encoding);
        for (int row = 0; row < count; row++) {
            prefilter.set(reader, row);
        }
        return prefilter;
    }

    /** Makes room for rows that are like the first {@code count} of a matrix. Each has yet to be {@linkplain #set set}. */
    public static Prefilter blank(RowReader reader, int count, int capacity, int cols, Encoding encoding) {
        RowFormat format = RowFormat.of(encoding);
        if (!format.scaled()) {
            throw new IllegalArgumentException("a prefilter is INT8, INT4 or BINARY, not " + encoding);
        }
        format.check(capacity, cols);
        return new Prefilter(format, capacity, cols, Directions.of(reader, count, cols, LEAST_GAIN));
    }

    /** Returns whether the scores of a vector with this norm can be bounded. */
    public static boolean bounded(double norm) {
        return norm >= LEAST_NORM && norm <= GREATEST_NORM;
    }

    /** Subtracts scaled codes from the values that they were rounded from, and returns the norm of the difference. */
    public static double residual(float[] values, byte[] codes, float scale, int count) {
        for (int i = 0; i < count; i++) {
            values[i] -= scale * codes[i];
        }
        return Rounding.norm(values, count);
    }

    public EncodedRows rows() {
        return rows;
    }

    public RowCopies copies() {
        return copies;
    }

    /** Copies a row. One thread at a time may do so, while others search only other rows. */
    public void set(RowReader reader, int row) {
        int cols = rows.cols();
        reader.read(row, values);
        double norm = Rounding.norm(values, cols);
        if (norm == 0 || bounded(norm)) {
            encoder.writeCentred(row, values, norm, centring);
            errors[row] = (float) residual(values, encoder.codes(), rows.scale(row), cols);
            copies.add(reader, row, Double.hashCode(norm) + Arrays.hashCode(encoder.codes()));
        } else {
            Arrays.fill(values, 0);
            encoder.writeCentred(row, values, 1, centring);
            errors[row] = Float.POSITIVE_INFINITY;
        }
    }
}
