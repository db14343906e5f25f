package dev.himada.tools.workload;

import java.util.Locale;

/** The element types that the tools read, write and time. */
public enum ElementType {
    F16(Short.BYTES),
    BF16(Short.BYTES),
    F32(Float.BYTES),
    F64(Double.BYTES),
    I8(Byte.BYTES),
    U8(Byte.BYTES),
    I16(Short.BYTES),
    U16(Short.BYTES),
    I32(Integer.BYTES),
    U32(Integer.BYTES),
    I64(Long.BYTES),
    U64(Long.BYTES),
    BOOL(Byte.BYTES);

    private final int bytes;

    ElementType(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    public boolean isReal() {
        return this == F32 || this == F64;
    }

    /** Returns the suffix of family names, such as {@code f32}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
