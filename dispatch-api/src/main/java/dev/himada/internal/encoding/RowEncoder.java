package dev.himada.internal.encoding;

import dev.himada.api.Encoding;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.RowFormat;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Writes rows of floats to {@link EncodedRows}. One thread uses it. */
public final class RowEncoder {

    private final EncodedRows rows;
    private final byte[] bytes;
    private final byte[] codes;
    private final short[] halves;

    public RowEncoder(EncodedRows rows) {
        this.rows = rows;
        this.bytes = new byte[rows.format().bytes(rows.cols())];
        this.codes = new byte[rows.cols() + Byte.SIZE];
        this.halves = new short[rows.cols()];
    }

    /**
     * Returns an encoded copy of a matrix.
     *
     * @throws IllegalArgumentException if the encoding cannot hold one of its elements
     */
    public static EncodedRows encode(RowReader reader, int count, int cols, Encoding encoding) {
        return allocateAndFill(RowFormat.of(encoding), count, cols, rows -> encodeInto(rows, reader, encoding));
    }

    /** Does the same into rows that exist, whose memory may hold others too, and returns them. */
    public static EncodedRows encodeInto(EncodedRows rows, RowReader reader, Encoding encoding) {
        RowEncoder encoder = new RowEncoder(rows);
        float[] values = new float[rows.cols()];
        for (int row = 0; row < rows.rows(); row++) {
            encoder.read(reader, row, encoding, values);
            encoder.write(row, values);
        }
        return rows;
    }

    /**
     * Returns an encoded copy of a matrix that is only to be searched. Integers and bits are centred if the rows need it.
     *
     * @throws IllegalArgumentException if the encoding cannot hold one of its elements
     */
    public static EncodedRows encodeForSearch(RowReader reader, int count, int cols, Encoding encoding) {
        RowFormat format = RowFormat.of(encoding);
        format.check(count, cols);
        float[][] directions = format.scaled() ? Directions.of(reader, count, cols, 1) : new float[0][];
        if (directions.length == 0) {
            return encode(reader, count, cols, encoding);
        }
        return allocateAndFill(
                format, count, cols, rows -> new RowEncoder(rows).writeAllCentred(reader, encoding, directions));
    }

    /** If an element is refused, the native memory is freed at once and does not wait for the garbage collector. */
    private static EncodedRows allocateAndFill(RowFormat format, int count, int cols, UnaryOperator<EncodedRows> fill) {
        EncodedRows rows = EncodedRows.allocate(format, count, cols);
        try {
            return fill.apply(rows);
        } catch (IllegalArgumentException e) {
            rows.memory().free();
            throw e;
        }
    }

    /** Writes what the directions leave of every row, and returns the rows together with their parts along those. */
    private EncodedRows writeAllCentred(RowReader reader, Encoding encoding, float[][] directions) {
        int cols = rows.cols();
        EncodedRows.Centring parts = new EncodedRows.Centring(directions, rows.rows(), null);
        float[] scales = Objects.requireNonNull(rows.scales());
        float[] values = new float[cols];
        long sum = 0;
        long summed = 0;
        for (int row = 0; row < rows.rows(); row++) {
            read(reader, row, encoding, values);
            double restNorm = writeCentred(row, values, Rounding.norm(values, cols), parts);
            scales[row] = (float) Rounding.unbiasedScale(values, restNorm, codes, cols);
            if (restNorm > 0) {
                sum += Rounding.sum(codes, cols);
                summed += cols;
            }
        }
        if (rows.format() != RowFormat.BINARY) {
            return rows.with(parts);
        }
        float meanCode = (float) ((double) sum / Math.max(1, summed));
        // A query of bits cannot be centred, so the Hamming distance needs the signs of the rows as they are.
        EncodedRows signs = encode(reader, rows.rows(), cols, encoding).withoutScales();
        return rows.with(new EncodedRows.Centring(
                directions, parts.along(), parts.norms(), parts.restNorms(), meanCode, null, signs));
    }

    private void read(RowReader reader, int row, Encoding encoding, float[] values) {
        reader.read(row, values);
        int beyond = Rounding.firstBeyond(encoding, values, rows.cols());
        if (beyond >= 0) {
            throw Rounding.refusal(encoding, values[beyond], row, beyond);
        }
    }

    /** Returns the codes of the last row, if its format is scaled. */
    byte[] codes() {
        return codes;
    }

    /** Writes the parts of a row whose norm is given. It leaves the rest in the values, and returns the norm of that. */
    double writeCentred(int row, float[] values, double norm, EncodedRows.Centring centring) {
        float[][] directions = centring.directions();
        for (int j = 0; j < directions.length; j++) {
            centring.along()[j][row] = Directions.remove(directions[j], values);
        }
        double restNorm = directions.length == 0 ? norm : Rounding.norm(values, rows.cols());
        centring.norms()[row] = (float) norm;
        centring.restNorms()[row] = (float) restNorm;
        write(row, values);
        return restNorm;
    }

    private void write(int row, float[] values) {
        RowFormat format = rows.format();
        int cols = rows.cols();
        float[] scales = rows.scales();
        float[] lengths = rows.lengths();
        if (scales == null || lengths == null) {
            writeHalves(row, values);
            return;
        }
        scales[row] = format == RowFormat.BINARY
                ? Rounding.toSigns(values, cols, codes)
                : Rounding.toCodes(values, 0, cols, format == RowFormat.INT8 ? 127 : 7, codes);
        lengths[row] = (float) Rounding.length(codes, cols);
        format.pack(codes, cols, bytes);
        rows.write(row, bytes);
    }

    private void writeHalves(int row, float[] values) {
        if (rows.format() == RowFormat.F16) {
            for (int i = 0; i < halves.length; i++) {
                halves[i] = Float.floatToFloat16(values[i]);
            }
        } else {
            for (int i = 0; i < halves.length; i++) {
                halves[i] = Rounding.toBf16(values[i]);
            }
        }
        MemorySegment.copy(
                halves, 0, rows.memory().segment, ValueLayout.JAVA_SHORT_UNALIGNED, rows.start(row), halves.length);
    }
}
