package dev.himada.kernels.scalar;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.leaf.AccessF32Heap;
import dev.himada.spi.leaf.Specializer;
import java.lang.invoke.MethodHandles;

/** The template of the elementwise operations. */
final class MapF32Heap implements Elementwise<float[]> {
    private static final Op OP = Specializer.operation(MethodHandles.lookup(), Op.class);

    private static float apply(float a, float p, float q) {
        if (OP == Op.CLAMP) {
            return Math.min(Math.max(a, p), q);
        } else if (OP == Op.SCALE) {
            return a * p;
        } else if (OP == Op.EXP_SHIFTED) {
            return ExpF32.exp(a - p);
        }
        throw new AssertionError(OP);
    }

    @Override
    public void map(
            float[] a, long aOffset, float[] b, long bOffset, float[] out, long outOffset, long n, double p, double q) {
        if (aOffset == outOffset) {
            inStep(a, out, outOffset, (int) n, (float) p, (float) q);
        } else {
            apart(a, aOffset, out, outOffset, (int) n, (float) p, (float) q);
        }
    }

    /** C2 vectorises a loop only when it sees that no store feeds a later load, which one shared index shows. */
    private static void inStep(float[] a, float[] out, long offset, int n, float p, float q) {
        var at = AccessF32Heap.index(offset);
        for (int i = 0; i < n; i++) {
            AccessF32Heap.set(out, at + i, apply(AccessF32Heap.get(a, at + i), p, q));
        }
    }

    private static void apart(float[] a, long aOffset, float[] out, long outOffset, int n, float p, float q) {
        var from = AccessF32Heap.index(aOffset);
        var to = AccessF32Heap.index(outOffset);
        for (int i = 0; i < n; i++) {
            AccessF32Heap.set(out, to + i, apply(AccessF32Heap.get(a, from + i), p, q));
        }
    }
}
