package dev.himada.internal.memory;

import java.lang.foreign.ValueLayout;

/** Byte access in an array or a segment. Arrays never take the segment path, whose profile they would pollute. */
public final class AccessI8Mixed {
    private AccessI8Mixed() {}

    public static long index(long offset) {
        return offset;
    }

    public static byte get(Memory base, long index) {
        return base.array instanceof byte[] array ? array[(int) index] : AccessI8OffHeap.get(base, index);
    }

    public static void set(Memory base, long index, byte value) {
        if (base.array instanceof byte[] array) {
            array[(int) index] = value;
        } else {
            base.segment.set(ValueLayout.JAVA_BYTE, index, value);
        }
    }
}
