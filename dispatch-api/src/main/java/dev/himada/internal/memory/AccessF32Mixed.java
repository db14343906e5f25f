// Twins: f64, i8
package dev.himada.internal.memory;

/** Element access in an array or a segment. Arrays never take the segment path, whose profile they would pollute. */
public final class AccessF32Mixed {
    private AccessF32Mixed() {}

    public static long index(long offset) {
        return offset;
    }

    public static float get(Memory base, long index) {
        return base.array instanceof float[] array ? array[(int) index] : AccessF32OffHeap.get(base, index);
    }

    public static void set(Memory base, long index, float value) {
        if (base.array instanceof float[] array) {
            array[(int) index] = value;
        } else {
            AccessF32OffHeap.set(base, index, value);
        }
    }
}
