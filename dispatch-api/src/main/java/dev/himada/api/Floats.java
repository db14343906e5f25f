// Twins: f64, i8
package dev.himada.api;

import dev.himada.internal.memory.AccessF32Mixed;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * A run of {@code float} values in an array or a memory segment. A view never copies, so make it once and reuse it.
 * Views of any storage mix freely in one call.
 */
public sealed class Floats extends MemoryView permits FloatRow {
    Floats(Memory memory, long offset, long length) {
        super(memory, offset, length);
    }

    /** Returns a view of a whole array. */
    public static Floats of(float[] array) {
        return of(array, 0, array.length);
    }

    /**
     * Returns a view of {@code length} elements of an array, from {@code offset}.
     *
     * @throws IndexOutOfBoundsException if the range is not inside the array
     */
    public static Floats of(float[] array, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, array.length);
        return new Floats(Memory.of(array), offset, length);
    }

    /**
     * Returns a view of a whole segment, in the machine's byte order. The segment need not be aligned.
     *
     * @throws IllegalArgumentException if the segment does not hold a whole number of elements
     */
    public static Floats of(MemorySegment segment) {
        Memory memory = Memory.of(segment, Element.F32);
        return new Floats(memory, memory.indexOf(segment, Element.F32), segment.byteSize() / Float.BYTES);
    }

    /** Returns the number of elements. */
    public final long length() {
        return length;
    }

    /** Returns the element at {@code index}. */
    public final float get(long index) {
        return AccessF32Mixed.get(memory, offset + Objects.checkIndex(index, length()));
    }

    /** Replaces the element at {@code index}. */
    public final void set(long index, float value) {
        AccessF32Mixed.set(memory, offset + Objects.checkIndex(index, length()), value);
    }

    /**
     * Returns a view of {@code length} of these elements, from {@code offset}.
     *
     * @throws IndexOutOfBoundsException if the range is not inside this view
     */
    public final Floats slice(long offset, long length) {
        Objects.checkFromIndexSize(offset, length, length());
        return new Floats(memory, this.offset + offset, length);
    }

    @Override
    public String toString() {
        return "Floats[" + length() + "]";
    }
}
