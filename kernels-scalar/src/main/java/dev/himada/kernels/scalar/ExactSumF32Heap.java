// Twins: f64, off-heap, mixed
package dev.himada.kernels.scalar;

import dev.himada.internal.Specializer;
import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.reduce.Reduction;
import java.lang.invoke.MethodHandles;

/**
 * The template of the sums in the order of deterministic mode, which {@link IsaKernels} defines. There
 * are too many lanes for registers, so it walks the tree that folds them and sums each lane when the tree needs it.
 */
final class ExactSumF32Heap implements Reduction<float[]> {
    /** As in {@link SumF32Heap}, the template itself is the dot product. */
    private static final Op OP =
            ExactSumF32Heap.class.isHidden() ? Specializer.operation(MethodHandles.lookup(), Op.class) : Op.DOT;

    private static final int BLOCK = 4096;
    private static final int LANES = 256 / Float.BYTES;
    private static final int QUARTER = LANES / 4;

    /** Each template has its own, so that the JIT profiles it for one operation. */
    private static float term(float[] a, long i, float[] b, long j) {
        float x = AccessF32Heap.get(a, i);
        if (OP == Op.SUM) {
            return x;
        }
        float y = AccessF32Heap.get(b, j);
        return OP == Op.DOT ? x * y : (x - y) * (x - y);
    }

    @Override
    public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
        float total = 0;
        for (int done = 0; done < (int) n; done += BLOCK) {
            total += folded(a, aOffset + done, b, bOffset + done, Math.min((int) n - done, BLOCK), 1);
        }
        return total;
    }

    /** Returns what the first term's lane holds once the lanes are folded down to {@code width}. */
    private static float folded(float[] a, long aOffset, float[] b, long bOffset, int n, int width) {
        if (n <= 0) {
            return 0;
        }
        if (width == QUARTER) {
            return fourLanes(a, aOffset, b, bOffset, n);
        }
        return folded(a, aOffset, b, bOffset, n, 2 * width)
                + folded(a, aOffset + width, b, bOffset + width, n - width, 2 * width);
    }

    /** Sums the four lanes that the first two folds bring together. */
    private static float fourLanes(float[] a, long aOffset, float[] b, long bOffset, int n) {
        var aAt = AccessF32Heap.index(aOffset);
        var bAt = AccessF32Heap.index(bOffset);
        float s0 = 0, s1 = 0, s2 = 0, s3 = 0;
        int i = 0;
        for (; i < n - 3 * QUARTER; i += LANES) {
            s0 += term(a, aAt + i, b, bAt + i);
            s1 += term(a, aAt + i + QUARTER, b, bAt + i + QUARTER);
            s2 += term(a, aAt + i + 2 * QUARTER, b, bAt + i + 2 * QUARTER);
            s3 += term(a, aAt + i + 3 * QUARTER, b, bAt + i + 3 * QUARTER);
        }
        if (i < n) {
            s0 += term(a, aAt + i, b, bAt + i);
        }
        if (i + QUARTER < n) {
            s1 += term(a, aAt + i + QUARTER, b, bAt + i + QUARTER);
        }
        if (i + 2 * QUARTER < n) {
            s2 += term(a, aAt + i + 2 * QUARTER, b, bAt + i + 2 * QUARTER);
        }
        return (s0 + s2) + (s1 + s3);
    }
}
