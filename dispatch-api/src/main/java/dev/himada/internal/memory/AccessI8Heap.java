package dev.himada.internal.memory;

/** Reads and writes bytes of arrays, as {@link AccessF32Heap} does floats. */
public final class AccessI8Heap {
    private AccessI8Heap() {}

    /** Narrows an offset to this storage's index type. Keep the result in a {@code var}. */
    public static int index(long offset) {
        return (int) offset;
    }

    public static byte get(byte[] base, long index) {
        return base[(int) index];
    }
}
