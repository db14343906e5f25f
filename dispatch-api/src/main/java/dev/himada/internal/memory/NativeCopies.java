package dev.himada.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;

/** Copies values to and from native memory. The JDK's own methods for this have one name on 21 and another later. */
public final class NativeCopies {
    private NativeCopies() {}

    public static MemorySegment of(Arena arena, MemorySegment values) {
        return arena.allocate(values.byteSize(), Long.BYTES).copyFrom(values);
    }

    public static MemorySegment of(Arena arena, float[] values) {
        return of(arena, MemorySegment.ofArray(values));
    }

    /** Returns a C string. */
    public static MemorySegment of(Arena arena, String text) {
        return of(arena, MemorySegment.ofArray((text + '\0').getBytes(StandardCharsets.UTF_8)));
    }

    /** Reads a C string. */
    public static String string(MemorySegment text) {
        long length = 0;
        while (text.get(ValueLayout.JAVA_BYTE, length) != 0) {
            length++;
        }
        return new String(text.asSlice(0, length).toArray(ValueLayout.JAVA_BYTE), StandardCharsets.UTF_8);
    }
}
