package dev.himada.kernels.vector;

import static dev.himada.kernels.vector.ExactF32Wide.EXACT;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.leaf.AccessF32Heap;
import dev.himada.spi.leaf.Specializer;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The template of the arithmetic operations. Each has a vector form and a scalar form that give the same bits. */
final class MapF32WideHeap implements Elementwise<float[]> {
    private static final Op OP = Specializer.operation(MethodHandles.lookup(), Op.class);
    private static final boolean BINARY =
            OP == Op.ADD || OP == Op.SUBTRACT || OP == Op.MULTIPLY || OP == Op.DIVIDE || OP == Op.AXPY;
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    @Override
    public void map(
            float[] a, long aOffset, float[] b, long bOffset, float[] out, long outOffset, long n, double p, double q) {
        int vectors = (int) n & -LANES;
        if (vectors > 0) {
            vectors(a, aOffset, b, bOffset, out, outOffset, vectors, (float) p, (float) q);
        }
        for (int i = vectors; i < (int) n; i++) {
            float x = AccessF32Heap.get(a, aOffset + i);
            float y = BINARY ? AccessF32Heap.get(b, bOffset + i) : x;
            AccessF32Heap.set(out, outOffset + i, scalar(x, y, (float) p, (float) q));
        }
    }

    private static float scalar(float a, float b, float p, float q) {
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
        } else if (OP == Op.SHIFT) {
            return a + p;
        } else if (OP == Op.SCALE) {
            return a * p;
        } else if (OP == Op.ADD) {
            return a + b;
        } else if (OP == Op.SUBTRACT) {
            return a - b;
        } else if (OP == Op.MULTIPLY) {
            return a * b;
        } else if (OP == Op.DIVIDE) {
            return a / b;
        } else if (OP == Op.AXPY) {
            return a * p + b;
        }
        throw new AssertionError(OP);
    }

    private static void vectors(
            float[] a, long aOffset, float[] b, long bOffset, float[] out, long outOffset, int n, float p, float q) {
        var aAt = AccessF32Heap.index(aOffset);
        var bAt = AccessF32Heap.index(bOffset);
        var to = AccessF32Heap.index(outOffset);
        for (int i = 0; i < n; i += LANES) {
            FloatVector x = EXACT.cast(FloatVector.fromArray(SPECIES, a, aAt + i));
            FloatVector y = BINARY ? EXACT.cast(FloatVector.fromArray(SPECIES, b, bAt + i)) : x;
            if (OP == Op.CLAMP) {
                x = x.max(p).min(q);
            } else if (OP == Op.RELU) {
                x = x.max(0);
            } else if (OP == Op.ABS) {
                x = x.abs();
            } else if (OP == Op.NEGATE) {
                x = x.neg();
            } else if (OP == Op.SQRT) {
                x = x.sqrt();
            } else if (OP == Op.SHIFT) {
                x = x.add(p);
            } else if (OP == Op.SCALE) {
                x = x.mul(p);
            } else if (OP == Op.ADD) {
                x = x.add(y);
            } else if (OP == Op.SUBTRACT) {
                x = x.sub(y);
            } else if (OP == Op.MULTIPLY) {
                x = x.mul(y);
            } else if (OP == Op.DIVIDE) {
                x = x.div(y);
            } else if (OP == Op.AXPY) {
                x = x.mul(p).add(y);
            } else {
                throw new AssertionError(OP);
            }
            x.intoArray(out, to + i);
        }
    }
}
