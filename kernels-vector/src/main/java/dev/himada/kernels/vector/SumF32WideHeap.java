package dev.himada.kernels.vector;

import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.leaf.AccessF32Heap;
import dev.himada.spi.leaf.Specializer;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The template of the reductions that add up one term for each element. */
final class SumF32WideHeap implements Reduction<float[]> {
    private static final Op OP = Specializer.operation(MethodHandles.lookup(), Op.class);
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    /** Two loads feed each multiply-add, so four sums hide its latency. */
    private static final int STEP = 4 * LANES;

    /** A term meets at most 128 roundings in its lane, 6 in the fold and 34 in a piece. */
    private static final int BLOCK = 128 * STEP;

    @Override
    public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
        // The second loop always gets a vector. If it ran less often than this method, C2 would inline it here before
        // it had a profile, take its loads for rare calls, and box them.
        int steps = Math.max((int) n - LANES, 0) & -STEP;
        int vectors = (int) n & -LANES;
        float total = 0;
        for (int done = 0; done < steps; done += BLOCK) {
            total += steps(a, aOffset + done, b, bOffset + done, Math.min(steps - done, BLOCK));
        }
        if (steps < vectors) {
            total += vectors(a, aOffset + steps, b, bOffset + steps, vectors - steps);
        }
        float tail = 0;
        for (int i = vectors; i < (int) n; i++) {
            float x = AccessF32Heap.get(a, aOffset + i);
            tail += OP == Op.DOT ? x * AccessF32Heap.get(b, bOffset + i) : x;
        }
        return total + tail;
    }

    private static float steps(float[] a, long aOffset, float[] b, long bOffset, int n) {
        var aAt = AccessF32Heap.index(aOffset);
        var bAt = AccessF32Heap.index(bOffset);
        FloatVector s0 = FloatVector.zero(SPECIES), s1 = s0, s2 = s0, s3 = s0;
        for (int i = 0; i < n; i += STEP) {
            FloatVector x0 = LanesF32WideHeap.load(a, aAt + i);
            FloatVector x1 = LanesF32WideHeap.load(a, aAt + i + LANES);
            FloatVector x2 = LanesF32WideHeap.load(a, aAt + i + 2 * LANES);
            FloatVector x3 = LanesF32WideHeap.load(a, aAt + i + 3 * LANES);
            if (OP == Op.SUM) {
                s0 = x0.add(s0);
                s1 = x1.add(s1);
                s2 = x2.add(s2);
                s3 = x3.add(s3);
            } else {
                FloatVector y0 = LanesF32WideHeap.load(b, bAt + i);
                FloatVector y1 = LanesF32WideHeap.load(b, bAt + i + LANES);
                FloatVector y2 = LanesF32WideHeap.load(b, bAt + i + 2 * LANES);
                FloatVector y3 = LanesF32WideHeap.load(b, bAt + i + 3 * LANES);
                s0 = Fma.USABLE ? x0.fma(y0, s0) : x0.mul(y0).add(s0);
                s1 = Fma.USABLE ? x1.fma(y1, s1) : x1.mul(y1).add(s1);
                s2 = Fma.USABLE ? x2.fma(y2, s2) : x2.mul(y2).add(s2);
                s3 = Fma.USABLE ? x3.fma(y3, s3) : x3.mul(y3).add(s3);
            }
        }
        FloatVector sum = ExactF32Wide.TYPE
                .cast(s0)
                .add(s1)
                .add(ExactF32Wide.TYPE.cast(s2).add(s3));
        sum = LANES > 8 ? sum.add(sum.rearrange(FoldF32Wide.BY_8)) : sum;
        sum = LANES > 4 ? sum.add(sum.rearrange(FoldF32Wide.BY_4)) : sum;
        sum = LANES > 2 ? sum.add(sum.rearrange(FoldF32Wide.BY_2)) : sum;
        return sum.lane(0) + sum.lane(1);
    }

    private static float vectors(float[] a, long aOffset, float[] b, long bOffset, int n) {
        var aAt = AccessF32Heap.index(aOffset);
        var bAt = AccessF32Heap.index(bOffset);
        FloatVector sum = FloatVector.zero(SPECIES);
        for (int i = 0; i < n; i += LANES) {
            FloatVector x = LanesF32WideHeap.load(a, aAt + i);
            sum = (OP == Op.DOT ? x.mul(LanesF32WideHeap.load(b, bAt + i)) : x).add(sum);
        }
        sum = ExactF32Wide.TYPE.cast(sum);
        sum = LANES > 8 ? sum.add(sum.rearrange(FoldF32Wide.BY_8)) : sum;
        sum = LANES > 4 ? sum.add(sum.rearrange(FoldF32Wide.BY_4)) : sum;
        sum = LANES > 2 ? sum.add(sum.rearrange(FoldF32Wide.BY_2)) : sum;
        return sum.lane(0) + sum.lane(1);
    }
}
