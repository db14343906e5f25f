package dev.himada;

import dev.himada.api.Floats;
import dev.himada.call.ElementwiseCalls;
import dev.himada.spi.Arguments;
import dev.himada.spi.Element;
import dev.himada.spi.family.FamiliesF32;

/**
 * The elementwise kernels of {@link AdaptiveEngine} on f32 vectors.
 *
 * <p>The output may be an input exactly. Different lengths, a partial overlap and a read-only output are refused with
 * an {@link IllegalArgumentException} before anything is written.
 */
public sealed interface FloatElementwiseKernels permits AdaptiveEngine {
    /** Writes {@code Math.clamp(in[i], lo, hi)}. A NaN bound, or {@code lo > hi}, is refused. */
    default void clamp(float[] in, float lo, float hi, float[] out) {
        Arguments.bounds(lo, hi);
        calls().unary(FamiliesF32.CLAMP, in, in.length, out, out.length, lo, hi);
    }

    /** Writes {@code Math.clamp(in[i], lo, hi)}. A NaN bound, or {@code lo > hi}, is refused. */
    default void clamp(Floats in, float lo, float hi, Floats out) {
        Arguments.bounds(lo, hi);
        calls().unary(FamiliesF32.CLAMP, in, out, lo, hi);
    }

    /** Writes {@code a[i] + b[i]}. */
    default void add(float[] a, float[] b, float[] out) {
        calls().binary(FamiliesF32.ADD, a, a.length, b, b.length, out, out.length, 0);
    }

    /** Writes {@code a[i] + b[i]}. */
    default void add(Floats a, Floats b, Floats out) {
        calls().binary(FamiliesF32.ADD, a, b, out, 0);
    }

    /** Writes {@code a[i] - b[i]}. */
    default void subtract(float[] a, float[] b, float[] out) {
        calls().binary(FamiliesF32.SUBTRACT, a, a.length, b, b.length, out, out.length, 0);
    }

    /** Writes {@code a[i] - b[i]}. */
    default void subtract(Floats a, Floats b, Floats out) {
        calls().binary(FamiliesF32.SUBTRACT, a, b, out, 0);
    }

    /** Writes {@code a[i] * b[i]}. */
    default void multiply(float[] a, float[] b, float[] out) {
        calls().binary(FamiliesF32.MULTIPLY, a, a.length, b, b.length, out, out.length, 0);
    }

    /** Writes {@code a[i] * b[i]}. */
    default void multiply(Floats a, Floats b, Floats out) {
        calls().binary(FamiliesF32.MULTIPLY, a, b, out, 0);
    }

    /** Writes {@code a[i] / b[i]}. */
    default void divide(float[] a, float[] b, float[] out) {
        calls().binary(FamiliesF32.DIVIDE, a, a.length, b, b.length, out, out.length, 0);
    }

    /** Writes {@code a[i] / b[i]}. */
    default void divide(Floats a, Floats b, Floats out) {
        calls().binary(FamiliesF32.DIVIDE, a, b, out, 0);
    }

    /** Replaces {@code y[i]} with {@code alpha * x[i] + y[i]}, rounded twice as Java does. */
    default void axpy(float alpha, float[] x, float[] y) {
        Arguments.sameLength("x", x.length, "y", y.length);
        calls().binary(FamiliesF32.AXPY, x, x.length, y, y.length, y, y.length, alpha);
    }

    /** Replaces {@code y[i]} with {@code alpha * x[i] + y[i]}, rounded twice as Java does. */
    default void axpy(float alpha, Floats x, Floats y) {
        Arguments.outputFor("x", x, "y", y, Element.F32);
        calls().map(FamiliesF32.AXPY, x, y, y, alpha, 0);
    }

    /** Writes {@code in[i] * factor}. */
    default void scale(float[] in, float factor, float[] out) {
        calls().unary(FamiliesF32.SCALE, in, in.length, out, out.length, factor, 0);
    }

    /** Writes {@code in[i] * factor}. */
    default void scale(Floats in, float factor, Floats out) {
        calls().unary(FamiliesF32.SCALE, in, out, factor, 0);
    }

    /** Writes {@code Math.max(in[i], 0)}. */
    default void relu(float[] in, float[] out) {
        calls().unary(FamiliesF32.RELU, in, in.length, out, out.length, 0, 0);
    }

    /** Writes {@code Math.max(in[i], 0)}. */
    default void relu(Floats in, Floats out) {
        calls().unary(FamiliesF32.RELU, in, out, 0, 0);
    }

    /** Writes {@code Math.abs(in[i])}. */
    default void abs(float[] in, float[] out) {
        calls().unary(FamiliesF32.ABS, in, in.length, out, out.length, 0, 0);
    }

    /** Writes {@code Math.abs(in[i])}. */
    default void abs(Floats in, Floats out) {
        calls().unary(FamiliesF32.ABS, in, out, 0, 0);
    }

    /** Writes {@code -in[i]}. */
    default void negate(float[] in, float[] out) {
        calls().unary(FamiliesF32.NEGATE, in, in.length, out, out.length, 0, 0);
    }

    /** Writes {@code -in[i]}. */
    default void negate(Floats in, Floats out) {
        calls().unary(FamiliesF32.NEGATE, in, out, 0, 0);
    }

    /** Writes the square root of each element, correctly rounded. */
    default void sqrt(float[] in, float[] out) {
        calls().unary(FamiliesF32.SQRT, in, in.length, out, out.length, 0, 0);
    }

    /** Writes the square root of each element, correctly rounded. */
    default void sqrt(Floats in, Floats out) {
        calls().unary(FamiliesF32.SQRT, in, out, 0, 0);
    }

    /** Writes e to the power of each element, within 4 ulp. */
    default void exp(float[] in, float[] out) {
        calls().unary(FamiliesF32.EXP, in, in.length, out, out.length, 0, 0);
    }

    /** Writes e to the power of each element, within 4 ulp. */
    default void exp(Floats in, Floats out) {
        calls().unary(FamiliesF32.EXP, in, out, 0, 0);
    }

    /** Writes 1 / (1 + exp(−x)) for each element, within 4 ulp. */
    default void sigmoid(float[] in, float[] out) {
        calls().unary(FamiliesF32.SIGMOID, in, in.length, out, out.length, 0, 0);
    }

    /** Writes 1 / (1 + exp(−x)) for each element, within 4 ulp. */
    default void sigmoid(Floats in, Floats out) {
        calls().unary(FamiliesF32.SIGMOID, in, out, 0, 0);
    }

    /** Writes the hyperbolic tangent of each element, within 4 ulp. */
    default void tanh(float[] in, float[] out) {
        calls().unary(FamiliesF32.TANH, in, in.length, out, out.length, 0, 0);
    }

    /** Writes the hyperbolic tangent of each element, within 4 ulp. */
    default void tanh(Floats in, Floats out) {
        calls().unary(FamiliesF32.TANH, in, out, 0, 0);
    }

    private ElementwiseCalls calls() {
        return ((AdaptiveEngine) this).elementwise;
    }
}
