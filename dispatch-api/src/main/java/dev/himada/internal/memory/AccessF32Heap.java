// Twins: f64, i8
package dev.himada.internal.memory;

/**
 * Reads and writes elements of arrays. Kernels are written against this class, and {@code build/Twins.java} replaces it
 * by the one for other storage in each generated copy.
 */
public final class AccessF32Heap {
    private AccessF32Heap() {}

    /** Narrows an offset to this storage's index type. Keep the result in a {@code var}. */
    public static int index(long offset) {
        return (int) offset;
    }

    public static float get(float[] base, long index) {
        return base[(int) index];
    }

    public static void set(float[] base, long index, float value) {
        base[(int) index] = value;
    }
}
