// Twins: f64
package dev.himada;

import dev.himada.api.Floats;
import dev.himada.call.ElementwiseCalls;
import dev.himada.internal.Arguments;
import dev.himada.internal.memory.Element;
import dev.himada.ops.map.MapOperation;

/**
 * The elementwise kernels of {@link AdaptiveEngine} on f32 vectors.
 *
 * <p>The output may be an input exactly. Different lengths, a partial overlap and a read-only output are refused with
 * an {@link IllegalArgumentException} before anything is written.
 */
public sealed interface FloatElementwiseKernels permits AdaptiveEngine {
    /**
     * Writes {@code Math.clamp(in[i], lo, hi)}. A NaN bound, or {@code lo > hi}, is refused.
     *
     * @param in the values
     * @param lo the least result
     * @param hi the greatest result
     * @param out the results, which may be {@code in} itself
     */
    default void clamp(float[] in, float lo, float hi, float[] out) {
        Arguments.bounds(lo, hi);
        calls().unary(MapOperation.CLAMP.on(Element.F32), in, in.length, out, out.length, lo, hi);
    }

    /**
     * Writes {@code Math.clamp(in[i], lo, hi)}. A NaN bound, or {@code lo > hi}, is refused.
     *
     * @param in the values
     * @param lo the least result
     * @param hi the greatest result
     * @param out the results, which may be {@code in} itself
     */
    default void clamp(Floats in, float lo, float hi, Floats out) {
        Arguments.bounds(lo, hi);
        calls().unary(MapOperation.CLAMP.on(Element.F32), in, out, lo, hi);
    }

    /** Writes {@code a[i] + b[i]}. */
    default void add(float[] a, float[] b, float[] out) {
        calls().binary(MapOperation.ADD.on(Element.F32), a, a.length, b, b.length, out, out.length, 0);
    }

    /** Writes {@code a[i] + b[i]}. */
    default void add(Floats a, Floats b, Floats out) {
        calls().binary(MapOperation.ADD.on(Element.F32), a, b, out, 0);
    }

    /** Writes {@code a[i] - b[i]}. */
    default void subtract(float[] a, float[] b, float[] out) {
        calls().binary(MapOperation.SUBTRACT.on(Element.F32), a, a.length, b, b.length, out, out.length, 0);
    }

    /** Writes {@code a[i] - b[i]}. */
    default void subtract(Floats a, Floats b, Floats out) {
        calls().binary(MapOperation.SUBTRACT.on(Element.F32), a, b, out, 0);
    }

    /** Writes {@code a[i] * b[i]}. */
    default void multiply(float[] a, float[] b, float[] out) {
        calls().binary(MapOperation.MULTIPLY.on(Element.F32), a, a.length, b, b.length, out, out.length, 0);
    }

    /** Writes {@code a[i] * b[i]}. */
    default void multiply(Floats a, Floats b, Floats out) {
        calls().binary(MapOperation.MULTIPLY.on(Element.F32), a, b, out, 0);
    }

    /** Writes {@code a[i] / b[i]}. */
    default void divide(float[] a, float[] b, float[] out) {
        calls().binary(MapOperation.DIVIDE.on(Element.F32), a, a.length, b, b.length, out, out.length, 0);
    }

    /** Writes {@code a[i] / b[i]}. */
    default void divide(Floats a, Floats b, Floats out) {
        calls().binary(MapOperation.DIVIDE.on(Element.F32), a, b, out, 0);
    }

    /** Replaces {@code y[i]} with {@code alpha * x[i] + y[i]}, rounded twice as Java does. */
    default void axpy(float alpha, float[] x, float[] y) {
        Arguments.sameLength("x", x.length, "y", y.length);
        calls().binary(MapOperation.AXPY.on(Element.F32), x, x.length, y, y.length, y, y.length, alpha);
    }

    /** Replaces {@code y[i]} with {@code alpha * x[i] + y[i]}, rounded twice as Java does. */
    default void axpy(float alpha, Floats x, Floats y) {
        Arguments.outputFor("x", x, "y", y, Element.F32);
        calls().map(MapOperation.AXPY.on(Element.F32), x, y, y, alpha, 0);
    }

    /** Writes {@code in[i] * factor}. */
    default void scale(float[] in, float factor, float[] out) {
        calls().unary(MapOperation.SCALE.on(Element.F32), in, in.length, out, out.length, factor, 0);
    }

    /** Writes {@code in[i] * factor}. */
    default void scale(Floats in, float factor, Floats out) {
        calls().unary(MapOperation.SCALE.on(Element.F32), in, out, factor, 0);
    }

    /** Writes {@code Math.max(in[i], 0)}. */
    default void relu(float[] in, float[] out) {
        calls().unary(MapOperation.RELU.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes {@code Math.max(in[i], 0)}. */
    default void relu(Floats in, Floats out) {
        calls().unary(MapOperation.RELU.on(Element.F32), in, out, 0, 0);
    }

    /** Writes {@code Math.abs(in[i])}. */
    default void abs(float[] in, float[] out) {
        calls().unary(MapOperation.ABS.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes {@code Math.abs(in[i])}. */
    default void abs(Floats in, Floats out) {
        calls().unary(MapOperation.ABS.on(Element.F32), in, out, 0, 0);
    }

    /** Writes {@code -in[i]}. */
    default void negate(float[] in, float[] out) {
        calls().unary(MapOperation.NEGATE.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes {@code -in[i]}. */
    default void negate(Floats in, Floats out) {
        calls().unary(MapOperation.NEGATE.on(Element.F32), in, out, 0, 0);
    }

    /** Writes the square root of each element, correctly rounded. */
    default void sqrt(float[] in, float[] out) {
        calls().unary(MapOperation.SQRT.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes the square root of each element, correctly rounded. */
    default void sqrt(Floats in, Floats out) {
        calls().unary(MapOperation.SQRT.on(Element.F32), in, out, 0, 0);
    }

    /** Writes e to the power of each element, within 4 ulp. */
    default void exp(float[] in, float[] out) {
        calls().unary(MapOperation.EXP.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes e to the power of each element, within 4 ulp. */
    default void exp(Floats in, Floats out) {
        calls().unary(MapOperation.EXP.on(Element.F32), in, out, 0, 0);
    }

    /** Writes 1 / (1 + exp(−x)) for each element, within 4 ulp. */
    default void sigmoid(float[] in, float[] out) {
        calls().unary(MapOperation.SIGMOID.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes 1 / (1 + exp(−x)) for each element, within 4 ulp. */
    default void sigmoid(Floats in, Floats out) {
        calls().unary(MapOperation.SIGMOID.on(Element.F32), in, out, 0, 0);
    }

    /** Writes the hyperbolic tangent of each element, within 4 ulp. */
    default void tanh(float[] in, float[] out) {
        calls().unary(MapOperation.TANH.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes the hyperbolic tangent of each element, within 4 ulp. */
    default void tanh(Floats in, Floats out) {
        calls().unary(MapOperation.TANH.on(Element.F32), in, out, 0, 0);
    }

    /** Writes x·Φ(x) for each element, within 8ε·|x|. This is the erf form of GELU, not the tanh approximation. */
    default void gelu(float[] in, float[] out) {
        calls().unary(MapOperation.GELU.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes x·Φ(x) for each element, within 8ε·|x|. This is the erf form of GELU, not the tanh approximation. */
    default void gelu(Floats in, Floats out) {
        calls().unary(MapOperation.GELU.on(Element.F32), in, out, 0, 0);
    }

    /** Writes x / (1 + exp(−x)) for each element, within 8ε·|x|. */
    default void silu(float[] in, float[] out) {
        calls().unary(MapOperation.SILU.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes x / (1 + exp(−x)) for each element, within 8ε·|x|. */
    default void silu(Floats in, Floats out) {
        calls().unary(MapOperation.SILU.on(Element.F32), in, out, 0, 0);
    }

    /** Writes the natural logarithm of each element, within 4 ulp. A zero gives −∞, and a negative number NaN. */
    default void log(float[] in, float[] out) {
        calls().unary(MapOperation.LOG.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes the natural logarithm of each element, within 4 ulp. A zero gives −∞, and a negative number NaN. */
    default void log(Floats in, Floats out) {
        calls().unary(MapOperation.LOG.on(Element.F32), in, out, 0, 0);
    }

    /** Writes the sine of each element, in radians, within 4 ulp at any magnitude. An infinity gives NaN. */
    default void sin(float[] in, float[] out) {
        calls().unary(MapOperation.SIN.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes the sine of each element, in radians, within 4 ulp at any magnitude. An infinity gives NaN. */
    default void sin(Floats in, Floats out) {
        calls().unary(MapOperation.SIN.on(Element.F32), in, out, 0, 0);
    }

    /** Writes the cosine of each element, in radians, within 4 ulp at any magnitude. An infinity gives NaN. */
    default void cos(float[] in, float[] out) {
        calls().unary(MapOperation.COS.on(Element.F32), in, in.length, out, out.length, 0, 0);
    }

    /** Writes the cosine of each element, in radians, within 4 ulp at any magnitude. An infinity gives NaN. */
    default void cos(Floats in, Floats out) {
        calls().unary(MapOperation.COS.on(Element.F32), in, out, 0, 0);
    }

    private ElementwiseCalls calls() {
        return ((AdaptiveEngine) this).elementwise;
    }
}
