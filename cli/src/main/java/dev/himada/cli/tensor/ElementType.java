package dev.himada.cli.tensor;

import java.util.Locale;

/** The type of a tensor's elements. */
public enum ElementType {
    F32(Float.BYTES),
    F64(Double.BYTES),
    /** Indexes. Only results have this type. */
    I64(Long.BYTES);

    private final int bytes;

    ElementType(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    /** Returns the suffix of family names, such as {@code f32}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
