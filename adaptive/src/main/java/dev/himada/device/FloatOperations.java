// Twins: f64
package dev.himada.device;

import dev.himada.api.Activation;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatDevice;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.api.ResidentHalves;
import dev.himada.internal.Arguments;
import dev.himada.internal.memory.Element;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.map.MapOperation;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each f32 operation of a device its family. */
interface FloatOperations extends FloatDevice {
    ResidentCalls calls();

    @Override
    default ResidentFloats allocateFloats(int rows, int cols) {
        return new FloatHandle(calls(), calls().zeros(Element.F32, rows, cols));
    }

    @Override
    default ResidentFloats upload(FloatMatrix values) {
        return new FloatHandle(calls(), calls().upload(Element.F32, values));
    }

    @Override
    default void copy(ResidentFloats from, ResidentFloats to) {
        calls().copy(from, to);
    }

    @Override
    default void matmul(float alpha, ResidentFloats a, ResidentFloats b, float beta, ResidentFloats c) {
        calls().matmul(FamiliesF32.MATMUL, alpha, a, b, beta, c, null, Activation.NONE);
    }

    @Override
    default void matmulBias(
            ResidentFloats a, ResidentFloats w, ResidentFloats bias, Activation activation, ResidentFloats c) {
        calls().matmul(FamiliesF32.matmul(activation), 1, a, w, 0, c, Objects.requireNonNull(bias, "bias"), activation);
    }

    @Override
    default void gemv(ResidentFloats matrix, ResidentFloats x, ResidentFloats y) {
        calls().gemv(FamiliesF32.GEMV, matrix, x, y);
    }

    @Override
    default float dot(ResidentFloats a, ResidentFloats b) {
        return (float) calls().reduce(FamiliesF32.DOT, a, b);
    }

    @Override
    default float sum(ResidentFloats a) {
        return (float) calls().reduce(FamiliesF32.SUM, a, a);
    }

    @Override
    default float min(ResidentFloats a) {
        return (float) calls().extreme(FamiliesF32.MIN, a);
    }

    @Override
    default float max(ResidentFloats a) {
        return (float) calls().extreme(FamiliesF32.MAX, a);
    }

    @Override
    default long argmax(ResidentFloats a) {
        return calls().find(FamiliesF32.ARGMAX, a);
    }

    @Override
    default long argmin(ResidentFloats a) {
        return calls().find(FamiliesF32.ARGMIN, a);
    }

    @Override
    default void softmax(ResidentFloats in, ResidentFloats out) {
        calls().byRow(FamiliesF32.SOFTMAX, in, out, null, null, 0);
    }

    @Override
    default void layerNorm(
            ResidentFloats in,
            @Nullable ResidentFloats gain,
            @Nullable ResidentFloats shift,
            float epsilon,
            ResidentFloats out) {
        calls().byRow(FamiliesF32.LAYER_NORM, in, out, gain, shift, epsilon);
    }

    @Override
    default void rmsNorm(ResidentFloats in, @Nullable ResidentFloats gain, float epsilon, ResidentFloats out) {
        calls().byRow(FamiliesF32.RMS_NORM, in, out, gain, null, epsilon);
    }

    @Override
    default void gather(ResidentFloats in, int[] ids, ResidentFloats out) {
        calls().gather(in, ids, out);
    }

    @Override
    default void clamp(ResidentFloats in, float lo, float hi, ResidentFloats out) {
        Arguments.bounds(lo, hi);
        calls().unary(MapOperation.CLAMP.on(Element.F32), in, out, lo, hi);
    }

    @Override
    default void add(ResidentFloats a, ResidentFloats b, ResidentFloats out) {
        calls().binary(MapOperation.ADD.on(Element.F32), a, b, out);
    }

    @Override
    default void subtract(ResidentFloats a, ResidentFloats b, ResidentFloats out) {
        calls().binary(MapOperation.SUBTRACT.on(Element.F32), a, b, out);
    }

    @Override
    default void multiply(ResidentFloats a, ResidentFloats b, ResidentFloats out) {
        calls().binary(MapOperation.MULTIPLY.on(Element.F32), a, b, out);
    }

    @Override
    default void divide(ResidentFloats a, ResidentFloats b, ResidentFloats out) {
        calls().binary(MapOperation.DIVIDE.on(Element.F32), a, b, out);
    }

    @Override
    default void axpy(float alpha, ResidentFloats x, ResidentFloats y) {
        calls().axpy(MapOperation.AXPY.on(Element.F32), alpha, x, y);
    }

    @Override
    default void scale(ResidentFloats in, float factor, ResidentFloats out) {
        calls().unary(MapOperation.SCALE.on(Element.F32), in, out, factor, 0);
    }

    @Override
    default void relu(ResidentFloats in, ResidentFloats out) {
        calls().unary(MapOperation.RELU.on(Element.F32), in, out, 0, 0);
    }

    @Override
    default void abs(ResidentFloats in, ResidentFloats out) {
        calls().unary(MapOperation.ABS.on(Element.F32), in, out, 0, 0);
    }

    @Override
    default void negate(ResidentFloats in, ResidentFloats out) {
        calls().unary(MapOperation.NEGATE.on(Element.F32), in, out, 0, 0);
    }

    @Override
    default void sqrt(ResidentFloats in, ResidentFloats out) {
        calls().unary(MapOperation.SQRT.on(Element.F32), in, out, 0, 0);
    }

    @Override
    default void exp(ResidentFloats in, ResidentFloats out) {
        calls().unary(MapOperation.EXP.on(Element.F32), in, out, 0, 0);
    }

    @Override
    default void sigmoid(ResidentFloats in, ResidentFloats out) {
        calls().unary(MapOperation.SIGMOID.on(Element.F32), in, out, 0, 0);
    }

    @Override
    default void tanh(ResidentFloats in, ResidentFloats out) {
        calls().unary(MapOperation.TANH.on(Element.F32), in, out, 0, 0);
    }

    @Override
    default void gelu(ResidentFloats in, ResidentFloats out) {
        calls().unary(MapOperation.GELU.on(Element.F32), in, out, 0, 0);
    }

    @Override
    default void silu(ResidentFloats in, ResidentFloats out) {
        calls().unary(MapOperation.SILU.on(Element.F32), in, out, 0, 0);
    }

    @Override
    default void log(ResidentFloats in, ResidentFloats out) {
        calls().unary(MapOperation.LOG.on(Element.F32), in, out, 0, 0);
    }

    @Override
    default void score(Metric metric, ResidentFloats queries, ResidentFloats corpus, ResidentFloats scores) {
        calls().score(FamiliesF32.score(metric, false), queries, corpus, scores);
    }

    @Override
    default int topK(Metric metric, ResidentFloats queries, ResidentFloats corpus, int k, int[] ids, float[] scores) {
        return calls().top(FamiliesF32.score(metric, false), queries, corpus, null, k, ids, scores, scores.length);
    }

    @Override
    default int topK(
            Metric metric,
            ResidentFloats queries,
            ResidentFloats corpus,
            BitSet filter,
            int k,
            int[] ids,
            float[] scores) {
        return calls().top(
                        FamiliesF32.score(metric, false),
                        queries,
                        corpus,
                        Objects.requireNonNull(filter, "filter"),
                        k,
                        ids,
                        scores,
                        scores.length);
    }

    // Master only.

    @Override
    default ResidentHalves allocateHalves(int rows, int cols, Encoding encoding) {
        return calls().halves.zeros(rows, cols, encoding);
    }

    @Override
    default ResidentHalves upload(EncodedMatrix values) {
        return calls().halves.upload(values);
    }

    @Override
    default void copy(ResidentFloats from, ResidentHalves to) {
        calls().copy(from, to);
    }

    @Override
    default void copy(ResidentHalves from, ResidentFloats to) {
        calls().copy(from, to);
    }

    @Override
    default void matmul(ResidentHalves a, ResidentHalves b, ResidentFloats c) {
        calls().matmul(FamiliesF32.MATMUL, 1, a, b, 0, c, null, Activation.NONE);
    }

    @Override
    default void matmulBias(
            ResidentHalves a, ResidentHalves w, ResidentFloats bias, Activation activation, ResidentFloats c) {
        calls().matmul(FamiliesF32.matmul(activation), 1, a, w, 0, c, Objects.requireNonNull(bias, "bias"), activation);
    }

    @Override
    default void matmulBias(
            ResidentHalves a, ResidentHalves w, ResidentFloats bias, Activation activation, ResidentHalves c) {
        calls().matmul(FamiliesF32.matmul(activation), 1, a, w, 0, c, Objects.requireNonNull(bias, "bias"), activation);
    }

    @Override
    default void score(Metric metric, ResidentHalves queries, ResidentHalves corpus, ResidentFloats scores) {
        calls().score(FamiliesF32.score(metric, false), queries, corpus, scores);
    }

    @Override
    default int topK(Metric metric, ResidentHalves queries, ResidentHalves corpus, int k, int[] ids, float[] scores) {
        return calls().top(FamiliesF32.score(metric, false), queries, corpus, null, k, ids, scores, scores.length);
    }

    // End of master only.
}
