package dev.himada.kernels.vector;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.leaf.AccessF32Heap;
import dev.himada.spi.leaf.Specializer;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The template of the elementwise operations. Each has a vector form and a scalar form that give the same bits. */
final class MapF32WideHeap implements Elementwise<float[]> {
    private static final Op OP = Specializer.operation(MethodHandles.lookup(), Op.class);
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    @Override
    public void map(
            float[] a, long aOffset, float[] b, long bOffset, float[] out, long outOffset, long n, double p, double q) {
        int vectors = (int) n & -LANES;
        if (vectors > 0) {
            if (OP == Op.EXP_SHIFTED) {
                exponentials(a, aOffset, out, outOffset, vectors, (float) p);
            } else {
                vectors(a, aOffset, out, outOffset, vectors, (float) p, (float) q);
            }
        }
        for (int i = vectors; i < (int) n; i++) {
            AccessF32Heap.set(out, outOffset + i, scalar(AccessF32Heap.get(a, aOffset + i), (float) p, (float) q));
        }
    }

    private static float scalar(float a, float p, float q) {
        if (OP == Op.CLAMP) {
            return Math.min(Math.max(a, p), q);
        } else if (OP == Op.SCALE) {
            return a * p;
        } else if (OP == Op.EXP_SHIFTED) {
            return ExpF32.exp(a - p);
        }
        throw new AssertionError(OP);
    }

    private static void vectors(float[] a, long aOffset, float[] out, long outOffset, int n, float p, float q) {
        var from = AccessF32Heap.index(aOffset);
        var to = AccessF32Heap.index(outOffset);
        for (int i = 0; i < n; i += LANES) {
            FloatVector x = LanesF32WideHeap.load(a, from + i);
            if (OP == Op.CLAMP) {
                x = x.max(p).min(q);
            } else if (OP == Op.SCALE) {
                x = x.mul(p);
            } else {
                throw new AssertionError(OP);
            }
            LanesF32WideHeap.store(out, to + i, x);
        }
    }

    /** Follows {@link ExpF32#exp} step by step. */
    private static void exponentials(float[] a, long aOffset, float[] out, long outOffset, int n, float shift) {
        var from = AccessF32Heap.index(aOffset);
        var to = AccessF32Heap.index(outOffset);
        FloatVector floor = FloatVector.broadcast(SPECIES, -ExpTermsF32.LIMIT);
        for (int i = 0; i < n; i += LANES) {
            FloatVector x = LanesF32WideHeap.load(a, from + i).sub(shift);
            // A blend is cheaper than max, but C2 boxes masks of two lanes on x86.
            x = LANES > 2 ? x.blend(floor, x.lt(floor)) : x.max(floor);
            FloatVector rounded = x.mul(ExpTermsF32.LOG2_E).add(ExpTermsF32.ROUNDER);
            FloatVector k = rounded.sub(ExpTermsF32.ROUNDER);
            FloatVector r = x.sub(k.mul(ExpTermsF32.LN2_HIGH)).sub(k.mul(ExpTermsF32.LN2_LOW));
            FloatVector p = FloatVector.broadcast(SPECIES, ExpTermsF32.TAYLOR[0]);
            for (int t = 1; t < ExpTermsF32.TAYLOR.length; t++) {
                FloatVector term = FloatVector.broadcast(SPECIES, ExpTermsF32.TAYLOR[t]);
                p = Fma.USABLE ? r.fma(p, term) : r.mul(p).add(term);
            }
            // Two factors reach the subnormals, where one would leave the range of exponents.
            var both = rounded.reinterpretAsInts();
            var half = both.lanewise(VectorOperators.LSHR, 1);
            p = ExactF32Wide.TYPE
                    .cast(p)
                    .mul(half.lanewise(VectorOperators.LSHL, Float.PRECISION - 1)
                            .reinterpretAsFloats());
            p = p.mul(both.sub(half)
                    .lanewise(VectorOperators.LSHL, Float.PRECISION - 1)
                    .reinterpretAsFloats());
            LanesF32WideHeap.store(out, to + i, p);
        }
    }
}
