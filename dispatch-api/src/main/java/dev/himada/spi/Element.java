package dev.himada.spi;

import java.util.Locale;

/** The type of a family's operands. */
public enum Element {
    F32(Float.BYTES),
    F64(Double.BYTES),
    I8(Byte.BYTES);

    private final int bytes;

    Element(int bytes) {
        this.bytes = bytes;
    }

    /** Returns the size of one element. */
    public int bytes() {
        return bytes;
    }

    /** Returns the suffix of family names, such as {@code f32}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns {@code value} rounded to this type. */
    public double round(double value) {
        return this == F64 ? value : this == F32 ? (float) value : (byte) value;
    }
}
