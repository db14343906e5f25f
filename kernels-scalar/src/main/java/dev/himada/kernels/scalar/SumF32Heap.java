// Twins: f64, off-heap, mixed
package dev.himada.kernels.scalar;

import dev.himada.internal.Specializer;
import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.ops.reduce.Reduction;
import java.lang.invoke.MethodHandles;

/**
 * The template of the reductions that add up one term for each element.
 *
 * <p>In each block of 256 terms, term i of the whole groups of eight goes to lane i mod 8. The
 * lanes are folded in halves, as a vector register would be, and the remaining terms are added one by one. The blocks'
 * sums are added in order. Every sum starts at +0.
 */
final class SumF32Heap implements Reduction<float[]> {
    /** The template itself is the dot product, which spares a program's first call the cost of making a copy. */
    private static final Op OP =
            SumF32Heap.class.isHidden() ? Specializer.operation(MethodHandles.lookup(), Op.class) : Op.DOT;

    /** A term meets at most 32 roundings in its lane, 10 in its block and 128 in a piece. */
    private static final int BLOCK = 256;

    /** Two adders with a latency of four cycles need eight independent sums. */
    private static final int LANES = 8;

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
            total += block(a, aOffset + done, b, bOffset + done, Math.min((int) n - done, BLOCK));
        }
        return total;
    }

    private static float block(float[] a, long aOffset, float[] b, long bOffset, int n) {
        var aAt = AccessF32Heap.index(aOffset);
        var bAt = AccessF32Heap.index(bOffset);
        float s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, s5 = 0, s6 = 0, s7 = 0;
        int i = 0;
        for (; i < (n & -LANES); i += LANES) {
            s0 += term(a, aAt + i, b, bAt + i);
            s1 += term(a, aAt + i + 1, b, bAt + i + 1);
            s2 += term(a, aAt + i + 2, b, bAt + i + 2);
            s3 += term(a, aAt + i + 3, b, bAt + i + 3);
            s4 += term(a, aAt + i + 4, b, bAt + i + 4);
            s5 += term(a, aAt + i + 5, b, bAt + i + 5);
            s6 += term(a, aAt + i + 6, b, bAt + i + 6);
            s7 += term(a, aAt + i + 7, b, bAt + i + 7);
        }
        float sum = ((s0 + s4) + (s2 + s6)) + ((s1 + s5) + (s3 + s7));
        for (; i < n; i++) {
            sum += term(a, aAt + i, b, bAt + i);
        }
        return sum;
    }
}
