package dev.himada.internal.memory;

import dev.himada.api.Encoding;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Locale;

/** How a row of narrow numbers lies in bytes. The first six hold their values, and the others codes that a scale multiplies. */
public enum RowFormat {
    F16(1, 2),
    BF16(1, 2),
    U8(1, 1),
    /** The high nibbles hold the first half of the row, and the low nibbles the second. */
    U4(2, 1),
    /** GGUF's blocks: an f16 scale and 32 signed bytes. */
    Q8_0(32, 34),
    /** GGUF's blocks: an f16 scale and 32 codes, which are laid out as a row of {@link #INT4}. */
    Q4_0(32, 18),
    /** No code is −128. */
    INT8(1, 1),
    /** The low nibbles hold the first half of the row, and the high nibbles the second. Each is its code plus 8. */
    INT4(2, 1),
    /** The highest bit of a byte comes first. A set bit is 1, and a clear one −1. */
    BINARY(8, 1);

    /** The most columns in a row, so that every sum of codes fits an int. */
    public static final int MOST_COLS = 65_536;

    /** The codes in one of GGUF's blocks. */
    public static final int BLOCK = 32;

    private static final VarHandle HALVES =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);

    /** A row is made of groups of this many elements, each of which takes this many bytes. */
    private final int groupLength;

    private final int groupBytes;

    RowFormat(int groupLength, int groupBytes) {
        this.groupLength = groupLength;
        this.groupBytes = groupBytes;
    }

    public static RowFormat of(Encoding encoding) {
        return valueOf(encoding.name());
    }

    /** Returns the part of a family's name, such as {@code q8-0}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public int bytes(int cols) {
        return Math.ceilDiv(cols, groupLength) * groupBytes;
    }

    /** Returns whether a row has a scale of its own, and is scored in integers against a rounded query. */
    public boolean scaled() {
        return compareTo(INT8) >= 0;
    }

    /** Returns whether a row must be a whole number of {@link #BLOCK}s. */
    public boolean blocked() {
        return this == Q8_0 || this == Q4_0;
    }

    /** Returns what the length of a row must be a multiple of. */
    public int granule() {
        return scaled() ? 1 : groupLength;
    }

    /** Returns whether only a view gives such rows, because no {@link Encoding} makes them. */
    public boolean viewOnly() {
        return this == U8 || this == U4 || blocked();
    }

    /** Returns the greatest code of a query that is rounded for these rows. */
    public int queryLevels() {
        return this == BINARY ? 7 : 127;
    }

    /** Refuses a shape that this format cannot hold. */
    public void check(int rows, int cols) {
        if ((rows | cols) < 0 || cols > MOST_COLS) {
            throw new IllegalArgumentException("an encoded matrix cannot be " + rows + "x" + cols
                    + ": it has from 0 to " + MOST_COLS + " columns, and no negative size");
        } else if (cols % granule() != 0) {
            throw new IllegalArgumentException(
                    "a row has " + cols + " elements, but " + this + " has whole blocks of " + granule());
        }
    }

    /** Returns one element of a row, without the row's scale. */
    public float value(byte[] row, int cols, int col) {
        return switch (this) {
            case F16 -> Float.float16ToFloat(half(row, 2 * col));
            case BF16 -> Float.intBitsToFloat(half(row, 2 * col) << Short.SIZE);
            case U8 -> Byte.toUnsignedInt(row[col]);
            case U4 -> col < cols / 2 ? row[col] >> 4 & 15 : row[col - cols / 2] & 15;
            case Q8_0, Q4_0 -> blockScale(row, col / BLOCK) * code(row, cols, col);
            case INT8, INT4, BINARY -> code(row, cols, col);
        };
    }

    /** Returns one code of a row that is scaled or blocked. */
    public int code(byte[] row, int cols, int col) {
        return switch (this) {
            case Q8_0 -> row[col / BLOCK * groupBytes + 2 + col % BLOCK];
            case Q4_0 -> nibble(row, col / BLOCK * groupBytes + 2, BLOCK / 2, col % BLOCK);
            case INT8 -> row[col];
            case INT4 -> nibble(row, 0, (cols + 1) / 2, col);
            case BINARY -> (row[col / 8] >> (7 - col % 8) & 1) * 2 - 1;
            case F16, BF16, U8, U4 -> throw new UnsupportedOperationException(this + " has no codes");
        };
    }

    public float blockScale(byte[] row, int block) {
        return Float.float16ToFloat(half(row, block * groupBytes));
    }

    private static int nibble(byte[] row, int start, int half, int index) {
        return (index < half ? row[start + index] & 15 : row[start + index - half] >> 4 & 15) - 8;
    }

    public static short half(byte[] bytes, int at) {
        return (short) HALVES.get(bytes, at);
    }

    public static void setHalf(byte[] bytes, int at, short bits) {
        HALVES.set(bytes, at, bits);
    }

    /** Writes every {@link #value} of a row that is not scaled, in loops that the JIT can vectorise. */
    public void decode(byte[] row, int cols, float[] out) {
        if (blocked()) {
            for (int block = 0; block < cols / BLOCK; block++) {
                decodeBlock(row, block * groupBytes + 2, blockScale(row, block), out, block * BLOCK);
            }
        } else if (this == U4) {
            for (int i = 0, half = cols / 2; i < half; i++) {
                out[i] = row[i] >> 4 & 15;
                out[half + i] = row[i] & 15;
            }
        } else if (this == F16) {
            for (int i = 0; i < cols; i++) {
                out[i] = Float.float16ToFloat(half(row, 2 * i));
            }
        } else if (this == BF16) {
            for (int i = 0; i < cols; i++) {
                out[i] = Float.intBitsToFloat(half(row, 2 * i) << Short.SIZE);
            }
        } else {
            for (int i = 0; i < cols; i++) {
                out[i] = Byte.toUnsignedInt(row[i]);
            }
        }
    }

    private void decodeBlock(byte[] row, int from, float scale, float[] out, int to) {
        for (int i = 0; i < BLOCK; i++) {
            out[to + i] = scale * (this == Q8_0 ? row[from + i] : nibble(row, from, BLOCK / 2, i));
        }
    }

    /** Writes every {@link #code} of a scaled row. There must be room for one more. */
    public void unpack(byte[] row, int cols, byte[] codes) {
        if (this == INT8) {
            System.arraycopy(row, 0, codes, 0, cols);
        } else if (this == INT4) {
            int half = (cols + 1) / 2;
            for (int i = 0; i < half; i++) {
                codes[i] = (byte) ((row[i] & 15) - 8);
            }
            for (int i = 0; i < half; i++) {
                codes[half + i] = (byte) ((row[i] >> 4 & 15) - 8);
            }
        } else {
            for (int i = 0; i < cols; i++) {
                codes[i] = (byte) code(row, cols, i);
            }
        }
    }

    /** Does the reverse of {@link #unpack}. The codes must be followed by zeros, up to a multiple of 8. */
    public void pack(byte[] codes, int cols, byte[] row) {
        int bytes = bytes(cols);
        if (this == INT8) {
            System.arraycopy(codes, 0, row, 0, cols);
        } else if (this == INT4) {
            for (int i = 0; i < bytes; i++) {
                row[i] = (byte) ((codes[i] + 8) | (codes[bytes + i] + 8) << 4);
            }
        } else {
            for (int i = 0; i < bytes; i++) {
                int bits = 0;
                for (int bit = 0; bit < Byte.SIZE; bit++) {
                    bits = bits << 1 | -codes[Byte.SIZE * i + bit] >>> 31;
                }
                row[i] = (byte) bits;
            }
        }
    }
}
