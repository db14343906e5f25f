// Twins: f64, off-heap, mixed
package dev.himada.kernels.scalar;

import dev.himada.internal.Specializer;
import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.FormulaF32;
import dev.himada.ops.map.FormulaTableF32;
import dev.himada.ops.map.MapOperation;
import java.lang.invoke.MethodHandles;

/** The template of the elementwise operations. */
final class MapF32Heap implements Elementwise<float[]> {
    private static final MapOperation OP = Specializer.operation(MethodHandles.lookup(), MapOperation.class);
    private static final FormulaF32 FORMULA = FormulaTableF32.of(OP);

    private static final boolean BINARY = OP.inputs() == 2;

    @Override
    public void map(
            float[] a, long aOffset, float[] b, long bOffset, float[] out, long outOffset, long n, double p, double q) {
        if (aOffset == outOffset && bOffset == outOffset) {
            inStep(a, b, out, outOffset, (int) n, (float) p, (float) q);
        } else {
            apart(a, aOffset, b, bOffset, out, outOffset, (int) n, (float) p, (float) q);
        }
    }

    /** C2 vectorises a loop only when it sees that no store feeds a later load, which one shared index shows. */
    private static void inStep(float[] a, float[] b, float[] out, long offset, int n, float p, float q) {
        var at = AccessF32Heap.index(offset);
        for (int i = 0; i < n; i++) {
            float x = AccessF32Heap.get(a, at + i);
            AccessF32Heap.set(out, at + i, FORMULA.apply(x, BINARY ? AccessF32Heap.get(b, at + i) : x, p, q));
        }
    }

    private static void apart(
            float[] a, long aOffset, float[] b, long bOffset, float[] out, long outOffset, int n, float p, float q) {
        var aAt = AccessF32Heap.index(aOffset);
        var bAt = AccessF32Heap.index(bOffset);
        var to = AccessF32Heap.index(outOffset);
        for (int i = 0; i < n; i++) {
            float x = AccessF32Heap.get(a, aAt + i);
            AccessF32Heap.set(out, to + i, FORMULA.apply(x, BINARY ? AccessF32Heap.get(b, bAt + i) : x, p, q));
        }
    }
}
