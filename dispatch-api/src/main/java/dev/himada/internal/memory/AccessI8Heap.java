package dev.himada.internal.memory;

/** Byte access for masters. Their storage twins get the classes of the same name for their own storage. */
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
