// Twins: f64
package dev.himada.bench.grid;

import dev.himada.api.Floats;
import dev.himada.api.Storage;
import java.lang.foreign.MemorySegment;

/** Places f32 operands on or off the heap, as a cell's storage kind asks. */
public final class CellOperandsF32 {
    private CellOperandsF32() {}

    /** In a mixed call the first operand stays on the heap. */
    static Floats first(float[] values, Storage storage) {
        return storage == Storage.OFF_HEAP ? offHeap(values) : Floats.of(values);
    }

    static Floats other(float[] values, Storage storage) {
        return storage == Storage.HEAP ? Floats.of(values) : offHeap(values);
    }

    public static Floats offHeap(float[] values) {
        return Floats.of(Cell.offHeap(MemorySegment.ofArray(values)));
    }
}
