package dev.himada.kernels.vector;

import static dev.himada.kernels.vector.ExactF32Wide.EXACT;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.leaf.AccessF32Heap;
import dev.himada.spi.leaf.MathF32;
import dev.himada.spi.leaf.Specializer;
import dev.himada.spi.leaf.TermsF32;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The template of the functions that are built on the exponential. It fuses no multiply-add, so that it has the bits of
 * {@link MathF32}, which computes the tail, and equal inputs tie wherever they are.
 */
final class CurveF32WideHeap implements Elementwise<float[]> {
    private static final Curve OP = Specializer.operation(MethodHandles.lookup(), Curve.class);
    private static final boolean LOGISTIC = OP == Curve.SIGMOID || OP == Curve.SILU;
    private static final float CEILING =
            OP == Curve.EXP ? TermsF32.EXP_LIMIT : OP == Curve.TANH ? MathF32.TANH_LIMIT : MathF32.GELU_LIMIT;
    private static final float ROUNDER =
            OP == Curve.EXP ? MathF32.EXP_ROUNDER : OP == Curve.TANH ? MathF32.TANH_ROUNDER : MathF32.LIFTED_ROUNDER;
    private static final int FRACTION_BITS = Float.PRECISION - 1;
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    /** A blend is cheaper than min or max, but C2 boxes masks of two lanes on x86. */
    private static final boolean BLENDS = LANES > 2;

    @Override
    public void map(
            float[] a, long aOffset, float[] b, long bOffset, float[] out, long outOffset, long n, double p, double q) {
        int vectors = (int) n & -LANES;
        if (vectors > 0) {
            vectors(a, aOffset, out, outOffset, vectors, (float) p);
        }
        for (int i = vectors; i < (int) n; i++) {
            AccessF32Heap.set(out, outOffset + i, scalar(AccessF32Heap.get(a, aOffset + i), (float) p));
        }
    }

    private static float scalar(float x, float shift) {
        if (OP == Curve.EXP) {
            return MathF32.exp(x);
        } else if (OP == Curve.EXP_SHIFTED) {
            return MathF32.expNonPositive(x - shift);
        } else if (OP == Curve.SIGMOID) {
            return MathF32.sigmoid(x);
        } else if (OP == Curve.TANH) {
            return MathF32.tanh(x);
        }
        return OP == Curve.GELU ? MathF32.gelu(x) : MathF32.silu(x);
    }

    private static void vectors(float[] a, long aOffset, float[] out, long outOffset, int n, float shift) {
        var from = AccessF32Heap.index(aOffset);
        var to = AccessF32Heap.index(outOffset);
        FloatVector one = EXACT.cast(FloatVector.broadcast(SPECIES, 1f));
        FloatVector floor = EXACT.cast(FloatVector.broadcast(SPECIES, -TermsF32.EXP_LIMIT));
        FloatVector ceiling = EXACT.cast(FloatVector.broadcast(SPECIES, CEILING));
        for (int i = 0; i < n; i += LANES) {
            FloatVector x = EXACT.cast(FloatVector.fromArray(SPECIES, a, from + i));

            // The argument of the exponential, held within its range.
            FloatVector held = OP == Curve.EXP ? x : OP == Curve.EXP_SHIFTED ? x.sub(shift) : x.abs();
            if (OP == Curve.EXP || OP == Curve.TANH || OP == Curve.GELU) {
                held = BLENDS ? held.blend(ceiling, ceiling.lt(held)) : held.min(ceiling);
            }
            FloatVector y = LOGISTIC ? held.neg() : OP == Curve.TANH ? held.add(held) : held;
            if (OP == Curve.GELU) {
                y = FloatVector.broadcast(SPECIES, PolynomialsF32.GELU[0]);
                for (int t = 1; t < PolynomialsF32.GELU.length; t++) {
                    y = held.mul(y).add(PolynomialsF32.GELU[t]);
                }
                y = EXACT.cast(y);
            }
            if (OP != Curve.TANH) {
                y = BLENDS ? y.blend(floor, y.lt(floor)) : y.max(floor);
            }

            // The exponential e, or e − 1 for tanh.
            FloatVector biased = y.mul(TermsF32.LOG2_E).add(ROUNDER);
            FloatVector k = biased.sub(ROUNDER);
            FloatVector r = y.sub(k.mul(TermsF32.LN2_HIGH)).sub(k.mul(TermsF32.LN2_LOW));
            FloatVector e = r.mul(PolynomialsF32.EXP[0]);
            for (int t = 1; t < PolynomialsF32.EXP.length; t++) {
                e = EXACT.cast(e).add(PolynomialsF32.EXP[t]).mul(r);
            }
            e = EXACT.cast(e);
            e = OP == Curve.TANH ? e.mul(r).add(r) : e.add(one).mul(r).add(one);
            var exponent = biased.reinterpretAsInts();
            if (OP == Curve.EXP) {
                var half = exponent.lanewise(VectorOperators.LSHR, 1);
                e = e.mul(half.lanewise(VectorOperators.LSHL, FRACTION_BITS).reinterpretAsFloats());
                exponent = exponent.sub(half);
            } else if (OP != Curve.TANH) {
                e = e.mul(MathF32.DROP);
            }
            FloatVector power = EXACT.cast(
                    exponent.lanewise(VectorOperators.LSHL, FRACTION_BITS).reinterpretAsFloats());
            e = OP == Curve.TANH ? e.mul(power).add(power.sub(one)) : e.mul(power);

            // The function of the exponential.
            if (OP == Curve.GELU) {
                e = x.max(0).sub(held.mul(e));
            } else if (OP == Curve.TANH || LOGISTIC) {
                var sign = x.reinterpretAsInts()
                        .lanewise(VectorOperators.XOR, x.abs().reinterpretAsInts());
                if (OP == Curve.TANH) {
                    e = EXACT.cast(sign.or(e.div(e.add(2)).reinterpretAsInts()).reinterpretAsFloats());
                } else {
                    // As integers, −1 < e ≤ 1: this takes e for a negative x and 1 for any other, with no mask.
                    var numerator = sign.or(one.reinterpretAsInts()).max(e.reinterpretAsInts());
                    e = EXACT.cast(numerator.reinterpretAsFloats()).div(e.add(one));
                }
                if (OP == Curve.SILU) {
                    e = e.mul(BLENDS ? x.blend(floor, x.lt(floor)) : x.max(floor));
                }
            }
            e.intoArray(out, to + i);
        }
    }
}
