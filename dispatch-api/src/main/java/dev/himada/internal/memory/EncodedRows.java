package dev.himada.internal.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Rows of narrow numbers. The offset and the stride count bytes.
 *
 * @param scales what each row's codes are multiplied by, or null if that is 1
 * @param lengths the L2 norm of each row's codes, if there are scales
 * @param centring present if the codes stand for only a part of each row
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
        @Nullable Centring centring) {

    /** The bytes after the last row of {@link RowFormat#INT8} or {@link RowFormat#INT4} that a kernel may read. */
    public static final int SLACK = 64;

    /**
     * What the codes leave out. A full row is the sum of {@code along[j][row]·directions[j]}, plus a rest that the codes stand for.
     *
     * @param directions orthogonal unit vectors
     * @param norms the L2 norm of each full row
     * @param restNorms the L2 norm of each rest
     * @param meanCode is subtracted from every code before it is scaled. Rests add up to about 0, but their signs need not.
     * @param errors present if scores are to be bounds: how far each rest is from its scaled codes, or infinity if it has no bound
     * @param signs the bits of the full rows, if these rows are bits and are to give Hamming distances
     */
    public record Centring(
            float[][] directions,
            float[][] along,
            float[] norms,
            float[] restNorms,
            float meanCode,
            float @Nullable [] errors,
            @Nullable EncodedRows signs) {

        /** The bounds of a prefilter allow for the rounding errors of this many directions. */
        public static final int MOST_DIRECTIONS = 8;

        public Centring(float[][] directions, int rows, float @Nullable [] errors) {
            this(directions, new float[directions.length][rows], new float[rows], new float[rows], 0, errors, null);
        }
    }

    /** Returns rows of zero bytes, in native memory that the garbage collector frees. */
    public static EncodedRows allocate(RowFormat format, int rows, int cols) {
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
                null);
    }

    /** Returns the same bytes, which then stand for their codes. */
    public EncodedRows withoutScales() {
        return new EncodedRows(format, memory, offset, stride, rows, cols, null, null, null);
    }

    public EncodedRows with(Centring parts) {
        return new EncodedRows(format, memory, offset, stride, rows, cols, scales, lengths, parts);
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
