package dev.himada.spi.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Rows of narrow numbers. The offset and the stride count bytes.
 *
 * @param scales what each row's codes are multiplied by, or null if that is 1
 * @param lengths the L2 norm of each row's codes, if there are scales
 * @param residuals present if the rows stand in for full rows, whose scores they are to bound
 */
@SuppressWarnings("ArrayRecordComponent") // Scoring reads an element of each for every row.
public record EncodedRows(
        RowFormat format,
        Memory memory,
        long offset,
        long stride,
        int rows,
        int cols,
        float @Nullable [] scales,
        float @Nullable [] lengths,
        @Nullable Residuals residuals) {

    /** The bytes after the last row of {@link RowFormat#INT8} or {@link RowFormat#INT4} that a kernel may read. */
    public static final int SLACK = 64;

    /**
     * What the codes leave out. A full row is {@code along·direction + scale·codes}, plus a residual.
     *
     * @param direction a unit vector, or zeros
     * @param norms the L2 norm of each full row
     * @param errors the L2 norm of each residual, which is infinite if the row's scores cannot be bounded
     */
    public record Residuals(float[] direction, float[] along, float[] norms, float[] errors) {}

    /** Returns rows of zero bytes, in native memory that the garbage collector frees. */
    public static EncodedRows allocate(RowFormat format, int rows, int cols, @Nullable Residuals residuals) {
        format.check(rows, cols);
        long stride = format.bytes(cols);
        return new EncodedRows(
                format,
                Memory.offHeap(Element.I8, rows * stride + SLACK),
                0,
                stride,
                rows,
                cols,
                format.scaled() ? new float[rows] : null,
                format.scaled() ? new float[rows] : null,
                residuals);
    }

    public float scale(int row) {
        return scales == null ? 1 : scales[row];
    }

    /** Returns the L2 norm of a scaled row's codes. */
    public double length(int row) {
        return lengths == null ? Math.sqrt(cols) : lengths[row];
    }

    /** Returns the byte at which a row starts. An empty row has no place of its own. */
    public long start(int row) {
        return cols == 0 ? 0 : offset + row * stride;
    }

    /** Copies a row's bytes to the start of an array. */
    public void read(int row, byte[] to) {
        try {
            MemorySegment.copy(memory.segment, ValueLayout.JAVA_BYTE, start(row), to, 0, format.bytes(cols));
        } finally {
            Reference.reachabilityFence(memory);
        }
    }

    public void write(int row, byte[] from) {
        try {
            MemorySegment.copy(from, 0, memory.segment, ValueLayout.JAVA_BYTE, start(row), format.bytes(cols));
        } finally {
            Reference.reachabilityFence(memory);
        }
    }
}
