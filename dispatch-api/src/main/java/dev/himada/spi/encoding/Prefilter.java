package dev.himada.spi.encoding;

import dev.himada.api.Encoding;
import dev.himada.spi.memory.EncodedRows;
import dev.himada.spi.memory.RowFormat;
import java.util.Arrays;

/**
 * A narrow copy of some rows, with what it takes to bound their true scores. Real vectors often share a large component, which
 * would use up the codes' range. So the part along the rows' mean is kept as one float, and only the rest is rounded.
 */
public final class Prefilter {

    /** Between these norms, no sum of products can overflow or lose bits to underflow. */
    private static final double LEAST_NORM = 0x1p-40;

    private static final double GREATEST_NORM = 0x1p50;
    /** A smaller search is over before a shortlist has been sorted. */
    private static final int LEAST_ELEMENTS = 1 << 18;

    private static final int LEAST_COLS = 32;
    private static final int SAMPLED_ROWS = 1024;

    /** The rows that the next search should keep, as recent ones suggest. Races on these three fields only cost time. */
    public int shortlist;

    /** How many more searches are to scan plainly, and how many were told to after the last failure. */
    public int pausedSearches;

    public int lastPause;

    private final EncodedRows rows;
    private final EncodedRows.Residuals residuals;
    private final RowEncoder encoder;
    private final float[] rest;

    private Prefilter(RowFormat format, int capacity, float[] direction) {
        this.residuals =
                new EncodedRows.Residuals(direction, new float[capacity], new float[capacity], new float[capacity]);
        this.rows = EncodedRows.allocate(format, capacity, direction.length, residuals);
        this.encoder = new RowEncoder(rows);
        this.rest = new float[direction.length];
    }

    /** Copies the rows of a matrix. */
    public static Prefilter of(RowReader reader, int count, int cols, Encoding encoding) {
        Prefilter prefilter = blank(reader, count, count, cols, encoding);
        float[] values = new float[cols];
        for (int row = 0; row < count; row++) {
            reader.read(row, values);
            prefilter.set(row, values);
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
        return new Prefilter(format, capacity, meanDirection(reader, count, new float[cols]));
    }

    private static float[] meanDirection(RowReader reader, int count, float[] values) {
        float[] sum = new float[values.length];
        for (long row = 0; row < count; row += Math.ceilDiv(count, SAMPLED_ROWS)) {
            reader.read((int) row, values);
            double norm = Math.sqrt(Rounding.dot(values, values, values.length));
            for (int i = 0; bounded(norm) && i < values.length; i++) {
                sum[i] += (float) (values[i] / norm);
            }
        }
        double norm = Math.sqrt(Rounding.dot(sum, sum, sum.length));
        for (int i = 0; i < sum.length; i++) {
            sum[i] = bounded(norm) ? (float) (sum[i] / norm) : 0;
        }
        return sum;
    }

    /** Returns whether a search of this size can gain from a prefilter. */
    public static boolean pays(int rows, int cols) {
        return cols >= LEAST_COLS && cols <= RowFormat.MOST_COLS && (long) rows * cols >= LEAST_ELEMENTS;
    }

    /** Returns whether the scores of a vector with this norm can be bounded. */
    public static boolean bounded(double norm) {
        return norm >= LEAST_NORM && norm <= GREATEST_NORM;
    }

    /** Writes what is left of a vector without its part along a direction, and returns that part. */
    public static float project(float[] values, float[] direction, float[] rest) {
        float along = (float) Rounding.dot(values, direction, direction.length);
        for (int i = 0; i < direction.length; i++) {
            rest[i] = values[i] - along * direction[i];
        }
        return along;
    }

    /** Subtracts scaled codes from the values that they were rounded from, and returns the norm of the difference. */
    public static double residual(float[] values, byte[] codes, float scale, int count) {
        for (int i = 0; i < count; i++) {
            values[i] -= scale * codes[i];
        }
        return Math.sqrt(Rounding.dot(values, values, count));
    }

    public EncodedRows rows() {
        return rows;
    }

    /** Writes a row. One thread at a time may do so, while others search only other rows. */
    public void set(int row, float[] values) {
        double norm = Math.sqrt(Rounding.dot(values, values, rest.length));
        boolean bounded = norm == 0 || bounded(norm);
        if (!bounded) {
            Arrays.fill(rest, 0);
        }
        residuals.along()[row] = bounded ? project(values, residuals.direction(), rest) : 0;
        residuals.norms()[row] = bounded ? (float) norm : 1;
        encoder.write(row, rest);
        residuals.errors()[row] = bounded
                ? (float) residual(rest, encoder.codes(), rows.scale(row), rest.length)
                : Float.POSITIVE_INFINITY;
    }
}
