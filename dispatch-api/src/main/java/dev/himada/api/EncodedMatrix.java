package dev.himada.api;

import dev.himada.internal.Views;
import dev.himada.internal.encoding.RowEncoder;
import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.RowFormat;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A matrix of narrow numbers, for {@link FloatCorpus#of(EncodedMatrix)} and {@link FloatWeights#packTransposed}. It is either
 * an encoded copy, in native memory that the garbage collector frees, or a view of data that is encoded already. A row has at
 * most 65,536 elements.
 *
 * <p>A view copies nothing, and its data may be on the heap, off it or mapped. The data must be little-endian and hold exactly
 * the rows, one after another. Any other length is refused with an {@link IllegalArgumentException}.
 */
public final class EncodedMatrix {

    private static final int LEAST_ROOM = 64;

    final EncodedRows encoded;

    /** The rows that are written in memory with room for more, which other matrices may share. It is null without such room. */
    private final @Nullable AtomicInteger filled;

    EncodedMatrix(EncodedRows encoded) {
        this(encoded, null);
    }

    private EncodedMatrix(EncodedRows encoded, @Nullable AtomicInteger filled) {
        this.encoded = encoded;
        this.filled = filled;
    }

    /**
     * Returns an encoded copy of a matrix, which may be strided or transposed. An integer encoding has one scale for each row.
     * Each row is rounded by itself, so to search rows that lie off centre, use {@link FloatCorpus#encode} instead.
     *
     * @throws IllegalArgumentException if an element is not finite, or is beyond the encoding's range
     */
    public static EncodedMatrix encode(FloatMatrix matrix, Encoding encoding) {
        return new EncodedMatrix(RowEncoder.encode(Views.reader(matrix), matrix.rows(), matrix.cols(), encoding));
    }

    /** Returns a view of IEEE half-precision numbers. */
    public static EncodedMatrix ofF16(Bytes data, int rows, int cols) {
        return view(RowFormat.F16, data, rows, cols);
    }

    /** Returns a view of IEEE half-precision numbers, such as {@link Float#floatToFloat16} gives. */
    public static EncodedMatrix ofF16(short[] data, int rows, int cols) {
        return ofF16(Bytes.of(MemorySegment.ofArray(data)), rows, cols);
    }

    /** Returns a view of bf16 numbers. */
    public static EncodedMatrix ofBf16(Bytes data, int rows, int cols) {
        return view(RowFormat.BF16, data, rows, cols);
    }

    /** Returns a view of bf16 numbers, each of which is the upper half of a float. */
    public static EncodedMatrix ofBf16(short[] data, int rows, int cols) {
        return ofBf16(Bytes.of(MemorySegment.ofArray(data)), rows, cols);
    }

    /** Returns a view of integers from 0 to 255, such as pixels. */
    public static EncodedMatrix ofUnsignedBytes(Bytes data, int rows, int cols) {
        return view(RowFormat.U8, data, rows, cols);
    }

    /**
     * Returns a view of integers from 0 to 15, packed as Lucene packs them. The high nibbles hold the first half of a row and the low
     * nibbles the second, so {@code cols} is even.
     */
    public static EncodedMatrix ofUnsignedNibbles(Bytes data, int rows, int cols) {
        return view(RowFormat.U4, data, rows, cols);
    }

    /**
     * Returns a view of packed bits, where {@code cols} counts bits. A row starts on a byte, whose highest bit comes first, as in
     * NumPy's {@code packbits}. A set bit stands for 1, and a clear one for −1.
     */
    public static EncodedMatrix ofBits(Bytes data, int rows, int cols) {
        return view(RowFormat.BINARY, data, rows, cols);
    }

    /** Returns a view of a GGUF tensor of type Q8_0, in which 32 elements take 34 bytes. A row has whole blocks. */
    public static EncodedMatrix ofGgufQ8(Bytes data, int rows, int cols) {
        return view(RowFormat.Q8_0, data, rows, cols);
    }

    /** Returns a view of a GGUF tensor of type Q4_0, in which 32 elements take 18 bytes. A row has whole blocks. */
    public static EncodedMatrix ofGgufQ4(Bytes data, int rows, int cols) {
        return view(RowFormat.Q4_0, data, rows, cols);
    }

    private static EncodedMatrix view(RowFormat format, Bytes data, int rows, int cols) {
        format.check(rows, cols);
        long stride = format.bytes(cols);
        if (data.length() != rows * stride) {
            throw new IllegalArgumentException("data has " + data.length() + " bytes but " + rows + "x" + cols + " in "
                    + format + " takes " + rows * stride);
        }
        return new EncodedMatrix(
                new EncodedRows(format, data.memory, data.offset, stride, rows, cols, null, null, null));
    }

    /**
     * Returns a matrix of F16 or BF16 numbers with more rows below its own, as a decoder's cache of keys or values needs. This matrix
     * stays as it is. Rows are copied only when the room has to grow, or when this matrix has been appended to before, so on average
     * a row takes constant time.
     *
     * @throws IllegalArgumentException if this has another encoding or other columns, there would be 2³¹ rows or more, or an element is
     *     not finite or is beyond the encoding's range
     */
    public EncodedMatrix append(FloatMatrix more) {
        RowFormat format = encoded.format();
        if ((format != RowFormat.F16 && format != RowFormat.BF16) || more.cols() != cols()) {
            throw new IllegalArgumentException("cannot append rows of " + more.cols() + " to " + this
                    + ": it must be F16 or BF16, with as many columns");
        } else if (more.rows() > Integer.MAX_VALUE - rows()) {
            throw new IllegalArgumentException("cannot append " + more.rows() + " rows to " + this
                    + ": a matrix has at most " + Integer.MAX_VALUE);
        }
        int total = rows() + more.rows();
        long stride = encoded.stride();
        Memory memory = encoded.memory();
        AtomicInteger claimed = filled;
        if (claimed == null || total * stride > memory.segment.byteSize() || !claimed.compareAndSet(rows(), total)) {
            memory = Memory.offHeap(Element.I8, (total + total / 2L + LEAST_ROOM) * stride);
            try {
                MemorySegment.copy(encoded.memory().segment, encoded.offset(), memory.segment, 0, rows() * stride);
            } finally {
                Reference.reachabilityFence(encoded);
            }
            claimed = new AtomicInteger(total);
        }
        RowEncoder.encodeInto(
                new EncodedRows(format, memory, rows() * stride, stride, more.rows(), cols(), null, null, null),
                Views.reader(more),
                Encoding.valueOf(format.name()));
        return new EncodedMatrix(new EncodedRows(format, memory, 0, stride, total, cols(), null, null, null), claimed);
    }

    /** Returns the number of rows. */
    public int rows() {
        return encoded.rows();
    }

    /** Returns the number of columns. */
    public int cols() {
        return encoded.cols();
    }

    /** Returns the values that a row stands for. */
    public float[] decode(int row) {
        float[] values = new float[cols()];
        RowReader.of(encoded).read(Objects.checkIndex(row, rows()), values);
        return values;
    }

    /** Returns a copy of a row's bytes, without its scale. Those of a row of bits are a query for the Hamming distance. */
    public byte[] bytes(int row) {
        byte[] bytes = new byte[encoded.format().bytes(cols())];
        encoded.read(Objects.checkIndex(row, rows()), bytes);
        return bytes;
    }

    ByteMatrix asBytes() {
        return ByteMatrix.of(new Bytes(encoded.memory(), encoded.offset(), rows() * encoded.stride()), rows(), (int)
                encoded.stride());
    }

    @Override
    public String toString() {
        return "EncodedMatrix[" + rows() + "x" + cols() + " " + encoded.format() + "]";
    }
}
