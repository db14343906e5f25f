package dev.himada.spi.encoding;

import dev.himada.api.Encoding;
import dev.himada.spi.memory.EncodedRows;
import dev.himada.spi.memory.RowFormat;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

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
        EncodedRows rows = EncodedRows.allocate(RowFormat.of(encoding), count, cols, null);
        RowEncoder encoder = new RowEncoder(rows);
        float[] values = new float[cols];
        for (int row = 0; row < count; row++) {
            reader.read(row, values);
            int beyond = Rounding.firstBeyond(encoding, values, cols);
            if (beyond >= 0) {
                rows.memory().free();
                throw Rounding.refusal(encoding, values[beyond], row, beyond);
            }
            encoder.write(row, values);
        }
        return rows;
    }

    /** Returns the codes of the last row, if its format is scaled. */
    byte[] codes() {
        return codes;
    }

    void write(int row, float[] values) {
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
                halves, 0, rows.memory().segment, ValueLayout.JAVA_SHORT_UNALIGNED, row * rows.stride(), halves.length);
    }
}
