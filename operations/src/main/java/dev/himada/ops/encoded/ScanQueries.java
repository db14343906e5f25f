package dev.himada.ops.encoded;

import dev.himada.internal.encoding.Rounding;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.RowFormat;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A group of queries, laid out for a {@link RowScan}. A query for rows that hold their values is floats. Any other is in parts,
 * each padded with zeros to a multiple of 64 bytes: its codes for INT8, the two halves of its codes for INT4, the four bit planes
 * of its codes for bits, and its bits and a mask of those that count for the Hamming distance.
 */
public final class ScanQueries {

    private static final int PADDING = 64;

    /** Multiplying the low bits of eight bytes by this gathers them in the top byte, the first one highest. */
    private static final long GATHER_BITS = 0x8040201008040201L;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Memory image = Memory.of(new byte[0]);
    private byte[] bytes = {};
    private @Nullable Memory offHeap;
    private boolean copied;
    private int[] sums = {};
    private int count;
    private int pitch;
    private int part;

    /** Makes room for some queries. Codes and bits start as zeros, which pad them. */
    void reset(RowScan.Op op, int queries, int cols) {
        part = Math.ceilDiv(op.format.scaled() ? op.format.bytes(cols) : cols * Float.BYTES, PADDING) * PADDING;
        pitch = part
                * (op == RowScan.Op.SCAN_BITS
                        ? 4
                        : op == RowScan.Op.SCAN_INT4 || op == RowScan.Op.SCAN_HAMMING ? 2 : 1);
        count = queries;
        copied = false;
        if (bytes.length < count * pitch) {
            free();
            bytes = new byte[count * pitch];
            image = Memory.of(bytes);
        }
        if (sums.length < count) {
            sums = new int[count];
        }
        if (op.format.scaled()) {
            Arrays.fill(bytes, 0, count * pitch, (byte) 0);
        }
    }

    void setFloats(int query, float[] values, int cols) {
        MemorySegment.copy(values, 0, image.segment, ValueLayout.JAVA_FLOAT_UNALIGNED, offset(query), cols);
    }

    void getFloats(int query, float[] values, int cols) {
        MemorySegment.copy(image.segment, ValueLayout.JAVA_FLOAT_UNALIGNED, offset(query), values, 0, cols);
    }

    /** Takes a query's codes, after which there must be room for eight more. */
    void setCodes(int query, RowFormat format, byte[] codes, int cols) {
        sums[query] = Rounding.sum(codes, cols);
        int first = format.bytes(cols);
        int at = offset(query);
        if (format != RowFormat.BINARY) {
            System.arraycopy(codes, 0, bytes, at, first);
            System.arraycopy(codes, first, bytes, format == RowFormat.INT4 ? at + part : at, cols - first);
            return;
        }
        Arrays.fill(codes, cols, cols + Byte.SIZE, (byte) 0);
        for (int i = 0; i < first; i++) {
            long eight = word(codes, Byte.SIZE * i);
            for (int plane = 0; plane < 4; plane++) {
                bytes[at + plane * part + i] =
                        (byte) ((((eight >>> plane) & 0x0101010101010101L) * GATHER_BITS) >>> 56);
            }
        }
    }

    void setBits(int query, Memory bits, long from, int cols) {
        int at = offset(query);
        MemorySegment.copy(
                bits.segment, ValueLayout.JAVA_BYTE, cols == 0 ? 0 : from, bytes, at, RowFormat.BINARY.bytes(cols));
        Arrays.fill(bytes, at + part, at + part + cols / Byte.SIZE, (byte) -1);
        if (cols % Byte.SIZE != 0) {
            bytes[at + part + cols / Byte.SIZE] = (byte) (0xFF00 >> (cols % Byte.SIZE));
        }
    }

    static long word(byte[] from, int at) {
        return (long) WORDS.get(from, at);
    }

    byte[] bytes() {
        return bytes;
    }

    /** Returns the distance between the parts of a query. */
    int part() {
        return part;
    }

    /** Returns the byte at which a query starts. */
    public int offset(int query) {
        return query * pitch;
    }

    /** Returns the sum of a query's codes. */
    public int sum(int query) {
        return sums[query];
    }

    /** Returns the queries in native memory that starts on a cache line. */
    public Memory offHeap() {
        if (offHeap == null) {
            offHeap = Memory.offHeap(Element.I8, bytes.length);
        }
        if (!copied) {
            MemorySegment.copy(bytes, 0, offHeap.segment, ValueLayout.JAVA_BYTE, 0, count * pitch);
            copied = true;
        }
        return offHeap;
    }

    void free() {
        if (offHeap != null) {
            offHeap.free();
            offHeap = null;
        }
    }
}
