package dev.himada.kernels.scalar;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.leaf.AccessF32Heap;
import dev.himada.spi.leaf.MathF32;
import dev.himada.spi.leaf.Specializer;
import java.lang.invoke.MethodHandles;

/** The template of the elementwise operations. */
final class MapF32Heap implements Elementwise<float[]> {
    private static final Op OP = Specializer.operation(MethodHandles.lookup(), Op.class);

    private static final boolean BINARY =
            OP == Op.ADD || OP == Op.SUBTRACT || OP == Op.MULTIPLY || OP == Op.DIVIDE || OP == Op.AXPY;

    private static float binary(float a, float b, float p) {
        if (OP == Op.ADD) {
            return a + b;
        } else if (OP == Op.SUBTRACT) {
            return a - b;
        } else if (OP == Op.MULTIPLY) {
            return a * b;
        } else if (OP == Op.DIVIDE) {
            return a / b;
        } else if (OP == Op.AXPY) {
            return p * a + b;
        }
        throw new AssertionError(OP);
    }

    private static float unary(float a, float p, float q) {
        if (OP == Op.CLAMP) {
            return Math.min(Math.max(a, p), q);
        } else if (OP == Op.RELU) {
            return Math.max(a, 0);
        } else if (OP == Op.ABS) {
            return Math.abs(a);
        } else if (OP == Op.NEGATE) {
            return -a;
        } else if (OP == Op.SQRT) {
            return (float) Math.sqrt(a);
        } else if (OP == Op.EXP) {
            return MathF32.exp(a);
        } else if (OP == Op.SIGMOID) {
            return MathF32.sigmoid(a);
        } else if (OP == Op.TANH) {
            return MathF32.tanh(a);
        } else if (OP == Op.SHIFT) {
            return a + p;
        } else if (OP == Op.SCALE) {
            return a * p;
        } else if (OP == Op.EXP_SHIFTED) {
            return MathF32.expNonPositive(a - p);
        }
        throw new AssertionError(OP);
    }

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
            AccessF32Heap.set(out, at + i, BINARY ? binary(x, AccessF32Heap.get(b, at + i), p) : unary(x, p, q));
        }
    }

    private static void apart(
            float[] a, long aOffset, float[] b, long bOffset, float[] out, long outOffset, int n, float p, float q) {
        var aAt = AccessF32Heap.index(aOffset);
        var bAt = AccessF32Heap.index(bOffset);
        var to = AccessF32Heap.index(outOffset);
        for (int i = 0; i < n; i++) {
            float x = AccessF32Heap.get(a, aAt + i);
            AccessF32Heap.set(out, to + i, BINARY ? binary(x, AccessF32Heap.get(b, bAt + i), p) : unary(x, p, q));
        }
    }
}
