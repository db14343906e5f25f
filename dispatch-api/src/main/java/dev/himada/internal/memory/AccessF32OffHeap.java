// Twins: f64, i8
package dev.himada.internal.memory;

import java.lang.foreign.ValueLayout;

/** Element access in native segments. */
public final class AccessF32OffHeap {
    private AccessF32OffHeap() {}

    public static long index(long offset) {
        return offset;
    }

    public static float get(Memory base, long index) {
        return base.segment.get(ValueLayout.JAVA_FLOAT_UNALIGNED, index * Float.BYTES);
    }

    public static void set(Memory base, long index, float value) {
        base.segment.set(ValueLayout.JAVA_FLOAT_UNALIGNED, index * Float.BYTES, value);
    }
}
