package dev.himada.internal.memory;

import java.lang.foreign.ValueLayout;

/** Byte access in native segments. */
public final class AccessI8OffHeap {
    private AccessI8OffHeap() {}

    public static long index(long offset) {
        return offset;
    }

    public static byte get(Memory base, long index) {
        return base.segment.get(ValueLayout.JAVA_BYTE, index);
    }
}
