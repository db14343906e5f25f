// Twins: f64
package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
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

    /** Turns random numbers from −1 to 1 into a cell's kind of values, in place. They form rows of {@code cols}. */
    static float[] filled(AdaptiveEngine engine, Cell cell, float[] random, int cols) {
        for (int i = 0; i < random.length; i++) {
            random[i] = (float) cell.values().at(i, random.length, random[i]);
        }
        if (cell.values() == Values.SOFTMAX) {
            FloatMatrix rows = FloatMatrix.of(random, random.length / cols, cols);
            engine.softmax(rows, rows);
        }
        return random;
    }
}
