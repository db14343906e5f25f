// Twins: f64, 128-bit, off-heap, mixed
package dev.himada.kernels.vector.loops;

import static dev.himada.kernels.vector.loops.VectorClassF32Wide.EXACT;

import dev.himada.internal.Specializer;
import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.ops.reduce.Reduction;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The template of the reductions that add up one term for each element. */
public final class SumF32WideHeap implements Reduction<float[]> {
    private static final Op OP = Specializer.operation(MethodHandles.lookup(), Op.class);
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    /** Two loads feed each multiply-add, so four sums hide its latency. */
    private static final int STEP = 4 * LANES;

    /** A term meets at most 128 roundings in its lane, 6 in the fold and 34 in a piece. */
    private static final int BLOCK = 128 * STEP;

    @Override
    public double reduce(float[] a, long aOffset, float[] b, long bOffset, long n) {
        int steps = (int) n & -STEP;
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
            if (OP == Op.SUM) {
                tail += x;
            } else {
                float y = AccessF32Heap.get(b, bOffset + i);
                tail += OP == Op.DOT ? x * y : (x - y) * (x - y);
            }
        }
        return total + tail;
    }

    private static float steps(float[] a, long aOffset, float[] b, long bOffset, int n) {
        var aAt = AccessF32Heap.index(aOffset);
        var bAt = AccessF32Heap.index(bOffset);
        FloatVector s0 = FloatVector.zero(SPECIES), s1 = s0, s2 = s0, s3 = s0;
        for (int i = 0; i < n; i += STEP) {
            FloatVector x0 = EXACT.cast(FloatVector.fromArray(SPECIES, a, aAt + i));
            FloatVector x1 = EXACT.cast(FloatVector.fromArray(SPECIES, a, aAt + i + LANES));
            FloatVector x2 = EXACT.cast(FloatVector.fromArray(SPECIES, a, aAt + i + 2 * LANES));
            FloatVector x3 = EXACT.cast(FloatVector.fromArray(SPECIES, a, aAt + i + 3 * LANES));
            if (OP == Op.SUM) {
                s0 = x0.add(s0);
                s1 = x1.add(s1);
                s2 = x2.add(s2);
                s3 = x3.add(s3);
            } else {
                FloatVector y0 = EXACT.cast(FloatVector.fromArray(SPECIES, b, bAt + i));
                FloatVector y1 = EXACT.cast(FloatVector.fromArray(SPECIES, b, bAt + i + LANES));
                FloatVector y2 = EXACT.cast(FloatVector.fromArray(SPECIES, b, bAt + i + 2 * LANES));
                FloatVector y3 = EXACT.cast(FloatVector.fromArray(SPECIES, b, bAt + i + 3 * LANES));
                if (OP == Op.SQUARED_DISTANCE) {
                    x0 = y0 = x0.sub(y0);
                    x1 = y1 = x1.sub(y1);
                    x2 = y2 = x2.sub(y2);
                    x3 = y3 = x3.sub(y3);
                }
                s0 = Fma.USABLE ? x0.fma(y0, s0) : x0.mul(y0).add(s0);
                s1 = Fma.USABLE ? x1.fma(y1, s1) : x1.mul(y1).add(s1);
                s2 = Fma.USABLE ? x2.fma(y2, s2) : x2.mul(y2).add(s2);
                s3 = Fma.USABLE ? x3.fma(y3, s3) : x3.mul(y3).add(s3);
            }
        }
        FloatVector sum = EXACT.cast(s0).add(s1).add(EXACT.cast(s2).add(s3));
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
            FloatVector x = EXACT.cast(FloatVector.fromArray(SPECIES, a, aAt + i));
            if (OP != Op.SUM) {
                FloatVector y = EXACT.cast(FloatVector.fromArray(SPECIES, b, bAt + i));
                if (OP == Op.SQUARED_DISTANCE) {
                    x = y = x.sub(y);
                }
                x = x.mul(y);
            }
            sum = x.add(sum);
        }
        sum = EXACT.cast(sum);
        sum = LANES > 8 ? sum.add(sum.rearrange(FoldF32Wide.BY_8)) : sum;
        sum = LANES > 4 ? sum.add(sum.rearrange(FoldF32Wide.BY_4)) : sum;
        sum = LANES > 2 ? sum.add(sum.rearrange(FoldF32Wide.BY_2)) : sum;
        return sum.lane(0) + sum.lane(1);
    }
}
