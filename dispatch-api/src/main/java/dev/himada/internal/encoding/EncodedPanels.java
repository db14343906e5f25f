package dev.himada.internal.encoding;

import dev.himada.api.Encoding;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.RowFormat;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/**
 * The layout of k×n narrow weights, which suits every instruction set. A panel holds 16 columns, and each of its cache lines
 * gives every column the few neighbouring depths that one instruction multiplies: one of f16, two of bf16, four bytes or eight
 * nibbles. A block of integers starts with a line of scales. Zeros pad k to a multiple of 32 and n to one of 64.
 *
 * @param block the depth that shares a scale, in the weights and in the activations
 * @param balanced whether the panels are followed by {@link ChannelScales}, which the activations must be multiplied by
 */
public record EncodedPanels(
        Encoding encoding, int k, int n, int block, int panelBytes, boolean balanced, Memory memory) {

    public static final int PANEL = 16;

    /** The columns that are multiplied together. */
    public static final int GROUP_COLUMNS = 64;

    public static final int DEPTH_STEP = 32;

    /** Bytes are precise enough for long blocks, which spend less time on their scales. */
    public static final int LONG_BLOCK = 128;

    private static final int MOST_DEPTH = 1 << 24;
    private static final int LINE = 64;

    /** The last AMX tile may read this far beyond the weights. */
    private static final int OVERREAD = 512;

    /** Writes one column's codes and the scale of each of its blocks. */
    @FunctionalInterface
    public interface Codes {
        void read(int column, byte[] codes, float[] scales);
    }

    private static void check(Encoding encoding, int k) {
        if (encoding == Encoding.BINARY) {
            throw new IllegalArgumentException("weights are F16, BF16, INT8 or INT4, not " + encoding);
        } else if (k > MOST_DEPTH) {
            throw new IllegalArgumentException(
                    "the weights have " + k + " rows, but narrow ones have at most " + MOST_DEPTH);
        }
    }

    private static EncodedPanels allocate(Encoding encoding, int k, int n, int block, boolean balanced) {
        check(encoding, k);
        // An odd number of lines keeps the panels of a group out of each other's cache sets.
        int bytes = bytesUpTo(encoding, block, Math.ceilDiv(k, DEPTH_STEP) * DEPTH_STEP) | LINE;
        long scales = balanced ? (long) Math.ceilDiv(k, block) * block * Float.BYTES : 0;
        Memory memory = Memory.offHeap(Element.I8, endOfPanels(n, bytes) + scales);
        return new EncodedPanels(encoding, k, n, block, bytes, balanced, memory);
    }

    private static long endOfPanels(int n, int panelBytes) {
        return Math.ceilDiv((long) n, GROUP_COLUMNS) * (GROUP_COLUMNS / PANEL) * panelBytes + OVERREAD;
    }

    private static int bytesUpTo(Encoding encoding, int block, int depth) {
        return switch (encoding) {
            case F16, BF16 -> depth * PANEL * 2;
            case INT8 -> Math.ceilDiv(depth, block) * LINE + depth * PANEL;
            case INT4, BINARY -> Math.ceilDiv(depth, block) * LINE + depth * PANEL / 2;
        };
    }

    /**
     * Packs the weights whose columns a reader gives.
     *
     * @throws IllegalArgumentException if the encoding cannot hold one of them
     */
    public static EncodedPanels pack(RowReader columns, int k, int n, Encoding encoding) {
        check(encoding, k);
        float[] values = new float[k];
        RowReader checked = (column, to) -> {
            columns.read(column, to);
            int beyond = Rounding.firstBeyond(encoding, to, k);
            if (beyond >= 0) {
                throw Rounding.refusal(encoding, to[beyond], beyond, column);
            }
        };
        if (encoding == Encoding.INT8 || encoding == Encoding.INT4) {
            int block = encoding == Encoding.INT8 ? LONG_BLOCK : RowFormat.BLOCK;
            float[] channels = ChannelScales.of(checked, k, n, block);
            Codes rounded = (column, codes, scales) -> {
                columns.read(column, values);
                ChannelScales.divide(values, channels);
                for (int p = 0; p < k; p += block) {
                    scales[p / block] = Rounding.toCodes(
                            values, p, Math.min(k - p, block), encoding == Encoding.INT8 ? 127 : 7, codes);
                }
            };
            return pack(rounded, k, n, encoding, block, channels);
        }
        EncodedPanels panels = allocate(encoding, k, n, RowFormat.BLOCK, false);
        return panels.fill((panel, column) -> {
            checked.read(column, values);
            for (int p = 0; p < k; p++) {
                RowFormat.setHalf(panel, panels.halfAt(p, column % PANEL), panels.half(values[p]));
            }
        });
    }

    /** Packs integers as they are. Each of the k channels stands for them times its scale. */
    public static EncodedPanels pack(Codes columns, int k, int n, Encoding encoding, int block, float[] channels) {
        boolean balanced = false;
        for (float scale : channels) {
            balanced |= scale != 1;
        }
        EncodedPanels panels = allocate(encoding, k, n, block, balanced);
        if (balanced) {
            MemorySegment.copy(channels, 0, panels.memory.segment, ValueLayout.JAVA_FLOAT, panels.channelStart(0), k);
        }
        return panels.fillCodes(columns);
    }

    /** Packs the weights whose columns are some encoded rows, and rounds none of them again. */
    public static EncodedPanels packTransposed(EncodedRows rows) {
        RowFormat format = rows.format();
        int k = rows.cols();
        Encoding encoding = switch (format) {
            case F16 -> Encoding.F16;
            case BF16 -> Encoding.BF16;
            case Q8_0, INT8 -> Encoding.INT8;
            case Q4_0, INT4 -> Encoding.INT4;
            case U8, U4, BINARY -> throw new IllegalArgumentException("weights cannot be made of " + format + " rows");
        };
        if (!format.scaled() && !format.blocked()) {
            return pack(RowReader.of(rows), k, rows.rows(), encoding);
        }
        byte[] bytes = new byte[format.bytes(k)];
        Codes columns = (column, codes, scales) -> {
            rows.read(column, bytes);
            for (int p = 0; p < k; p++) {
                codes[p] = (byte) format.code(bytes, k, p);
            }
            for (int i = 0; i < scales.length; i++) {
                scales[i] = format.blocked() ? format.blockScale(bytes, i) : rows.scale(column);
                if (!Float.isFinite(scales[i])) {
                    throw new IllegalArgumentException("block " + i + " of row " + column + " has the scale "
                            + scales[i] + ", but weights must be finite");
                }
            }
        };
        return allocate(encoding, k, rows.rows(), format == RowFormat.INT8 ? LONG_BLOCK : RowFormat.BLOCK, false)
                .fillCodes(columns);
    }

    /** The instructions for bf16 take a subnormal as zero, so every kernel is given a zero. */
    private short half(float value) {
        return encoding == Encoding.F16
                ? Float.floatToFloat16(value)
                : Math.abs(value) < Float.MIN_NORMAL ? 0 : Rounding.toBf16(value);
    }

    private EncodedPanels fillCodes(Codes columns) {
        byte[] codes = new byte[k];
        float[] scales = new float[Math.ceilDiv(k, block)];
        return fill((panel, column) -> {
            columns.read(column, codes, scales);
            for (int first = 0; first < k; first += block) {
                int start = bytesUpTo(first) + column % PANEL * Float.BYTES;
                ByteBuffer.wrap(panel).order(ByteOrder.LITTLE_ENDIAN).putFloat(start, scales[first / block]);
                for (int p = 0, end = Math.min(k - first, block); p < end; p++) {
                    int code = codes[first + p];
                    panel[start + codeAt(p)] |= (byte) (encoding == Encoding.INT8 ? code : (code + 8) << (p & 4));
                }
            }
        });
    }

    private EncodedPanels fill(ObjIntConsumer<byte[]> column) {
        byte[] panel = new byte[panelBytes];
        for (long first = 0; first < n; first += PANEL) {
            Arrays.fill(panel, (byte) 0);
            for (long j = first; j < Math.min(n, first + PANEL); j++) {
                column.accept(panel, (int) j);
            }
            MemorySegment.copy(panel, 0, memory.segment, ValueLayout.JAVA_BYTE, first / PANEL * panelBytes, panelBytes);
        }
        return this;
    }

    /** Returns wider weights in which this one group of columns repeats. It must not be balanced. */
    public EncodedPanels repeated(int columns) {
        EncodedPanels wide = allocate(encoding, k, columns, block, false);
        try {
            for (long column = 0; column < columns; column += GROUP_COLUMNS) {
                MemorySegment.copy(memory.segment, 0, wide.memory.segment, start(0, column), start(0, GROUP_COLUMNS));
            }
        } finally {
            Reference.reachabilityFence(memory);
        }
        return wide;
    }

    /** Returns whether the weights are integers with scales, so that the activations are rounded to bytes. */
    public boolean scaled() {
        return encoding == Encoding.INT8 || encoding == Encoding.INT4;
    }

    /** Returns the bytes of a panel that hold a depth, which is a whole number of blocks or of steps. */
    public int bytesUpTo(int depth) {
        return bytesUpTo(encoding, block, depth);
    }

    /** Returns where a panel's part from a depth on starts in the memory. */
    public long start(int depth, long column) {
        return column / PANEL * panelBytes + bytesUpTo(depth);
    }

    /** Returns where the scale of a channel lies in the memory of balanced weights. Zeros pad the scales to whole blocks. */
    public long channelStart(int depth) {
        return endOfPanels(n, panelBytes) + (long) depth * Float.BYTES;
    }

    private int halfAt(int p, int column) {
        return encoding == Encoding.F16 ? (p * PANEL + column) * 2 : (p >> 1) * LINE + column * 4 + (p & 1) * 2;
    }

    /** Returns how far a code lies behind its scale. */
    private int codeAt(int depthInBlock) {
        return LINE + (depthInBlock >> (encoding == Encoding.INT8 ? 2 : 3)) * LINE + (depthInBlock & 3);
    }

    /**
     * Writes a part of one panel as floats, in rows that lie {@code pitch} apart.
     *
     * @param first the first depth, which starts a block
     * @param staged has room for the part's bytes
     */
    public void decode(int first, int depth, long column, byte[] staged, float[] out, int offset, int pitch) {
        int bytes = bytesUpTo(Math.ceilDiv(depth, DEPTH_STEP) * DEPTH_STEP);
        try {
            MemorySegment.copy(memory.segment, ValueLayout.JAVA_BYTE, start(first, column), staged, 0, bytes);
        } finally {
            Reference.reachabilityFence(memory);
        }
        for (int p = 0; p < depth; p++) {
            int to = offset + p * pitch;
            if (scaled()) {
                decodeCodes(staged, bytesUpTo(p - p % block), p % block, out, to);
                continue;
            }
            for (int j = 0; j < PANEL; j++) {
                short half = RowFormat.half(staged, halfAt(p, j));
                out[to + j] = encoding == Encoding.F16
                        ? Float.float16ToFloat(half)
                        : Float.intBitsToFloat(half << Short.SIZE);
            }
        }
    }

    private void decodeCodes(byte[] staged, int start, int p, float[] out, int to) {
        int codes = start + codeAt(p);
        for (int j = 0; j < PANEL; j++) {
            int scale = Short.toUnsignedInt(RowFormat.half(staged, start + 4 * j))
                    | RowFormat.half(staged, start + 4 * j + 2) << Short.SIZE;
            int code = staged[codes + 4 * j];
            out[to + j] = Float.intBitsToFloat(scale) * (encoding == Encoding.INT8 ? code : (code >> (p & 4) & 15) - 8);
        }
    }

    /**
     * Turns a run of activations in place into what the kernels multiply the decoded weights by.
     *
     * @param depth that of the first value, which starts a block
     */
    public void roundActivations(float[] values, int depth, int count) {
        for (int i = 0; encoding == Encoding.BF16 && i < count; i++) {
            values[i] = Rounding.nearestBf16(values[i]);
        }
        if (balanced) {
            long start = channelStart(depth);
            try {
                for (int i = 0; i < count; i++) {
                    values[i] *= memory.segment.get(ValueLayout.JAVA_FLOAT, start + (long) i * Float.BYTES);
                }
            } finally {
                Reference.reachabilityFence(memory);
            }
        }
        for (int first = 0; scaled() && first < count; first += block) {
            Rounding.roundActivations(values, first, Math.min(count - first, block), block);
        }
    }
}
