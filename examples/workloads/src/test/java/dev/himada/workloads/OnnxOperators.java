package dev.himada.workloads;

import ai.onnx.proto.OnnxMl;
import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** One ONNX node as calls of the engine. An operator along an inner axis is transposed, so that it runs along rows. */
record OnnxOperators(AdaptiveEngine engine, OnnxMl.NodeProto node, List<OnnxTensorData> inputs) {
    static final Set<String> SHARED = Set.of("""
            Add Sub Mul Div Abs Neg Sqrt Exp Log Sin Cos Tanh Sigmoid Relu Clip Softmax LayerNormalization MatMul Gemm \
            Transpose CumSum TopK ArgMax ArgMin ReduceSum ReduceMean ReduceMax ReduceMin ReduceL2""".split(" "));

    /** Returns the first output, or null if the node has an option or a shape that Himada lacks. */
    float[] run() {
        OnnxTensorData x = inputs.getFirst();
        float[] in = x.values();
        float[] out = new float[in.length];
        switch (node.getOpType()) {
            case "Abs" -> engine.abs(in, out);
            case "Neg" -> engine.negate(in, out);
            case "Sqrt" -> engine.sqrt(in, out);
            case "Exp" -> engine.exp(in, out);
            case "Log" -> engine.log(in, out);
            case "Sin" -> engine.sin(in, out);
            case "Cos" -> engine.cos(in, out);
            case "Tanh" -> engine.tanh(in, out);
            case "Sigmoid" -> engine.sigmoid(in, out);
            case "Relu" -> engine.relu(in, out);
            case "Clip" ->
                engine.clamp(in, scalar(1, Float.NEGATIVE_INFINITY), scalar(2, Float.POSITIVE_INFINITY), out);
            case "Add", "Sub", "Mul", "Div" -> broadcast(in, inputs.get(1).values(), out);
            case "LayerNormalization" -> {
                int cols = inputs.get(1).values().length;
                engine.layerNorm(
                        in,
                        inputs.get(1).values(),
                        inputs.get(2).values(),
                        real("epsilon", 1e-5f),
                        out,
                        in.length / cols,
                        cols);
            }
            default -> {
                return reshaping(x);
            }
        }
        return out;
    }

    private float[] reshaping(OnnxTensorData x) {
        return switch (node.getOpType()) {
            case "MatMul" -> matmul(x, inputs.get(1));
            case "Gemm" -> gemm();
            case "Transpose" -> transpose(x);
            case "Softmax" -> along(x, whole("axis", -1), -1, engine::softmax);
            case "CumSum" ->
                whole("exclusive", 0) + whole("reverse", 0) > 0
                        ? null
                        : along(
                                x,
                                (int) scalar(1, 0),
                                -1,
                                (in, out) -> eachRow(in, row -> engine.cumsum(in.row(row), out.row(row))));
            case "TopK" ->
                whole("largest", 1) == 0 ? null : along(x, whole("axis", -1), (int) scalar(1, 0), this::largest);
            case "ArgMax", "ArgMin" ->
                whole("select_last_index", 0) == 1 ? null : along(x, whole("axis", 0), 1, this::search);
            default -> reduction(x);
        };
    }

    private void broadcast(float[] a, float[] b, float[] result) {
        FloatMatrix in = FloatMatrix.of(a, a.length / b.length, b.length);
        FloatMatrix out = FloatMatrix.of(result, in.rows(), in.cols());
        switch (node.getOpType()) {
            case "Add" -> engine.add(in, Floats.of(b), out);
            case "Sub" -> engine.subtract(in, Floats.of(b), out);
            case "Mul" -> engine.multiply(in, Floats.of(b), out);
            default -> engine.divide(in, Floats.of(b), out);
        }
    }

    private float[] matmul(OnnxTensorData a, OnnxTensorData b) {
        int rank = a.dims().length;
        int m = a.dims()[rank - 2];
        int k = a.dims()[rank - 1];
        int n = b.dims()[rank - 1];
        float[] out = new float[a.size(0, rank - 2) * m * n];
        for (int i = 0; i < a.size(0, rank - 2); i++) {
            engine.matmul(part(a.values(), i, m, k), part(b.values(), i, k, n), part(out, i, m, n));
        }
        return out;
    }

    private float[] gemm() {
        FloatMatrix a = whole("transA", 0) == 1
                ? inputs.get(0).matrix().transpose()
                : inputs.get(0).matrix();
        FloatMatrix b = whole("transB", 0) == 1
                ? inputs.get(1).matrix().transpose()
                : inputs.get(1).matrix();
        float[] out = new float[a.rows() * b.cols()];
        for (int i = 0; inputs.size() > 2 && i < out.length; i++) {
            out[i] = inputs.get(2).values()[i % inputs.get(2).values().length];
        }
        engine.matmul(real("alpha", 1), a, b, real("beta", 1), FloatMatrix.of(out, a.rows(), b.cols()));
        return out;
    }

    /** A permutation of three axes is a transpose of matrices if it rotates them, or exchanges the last two. */
    private float[] transpose(OnnxTensorData x) {
        List<Long> order =
                attribute("perm").map(OnnxMl.AttributeProto::getIntsList).orElse(List.of());
        int[] d = x.dims();
        int rows = order.equals(List.of(1L, 2L, 0L)) ? d[0] : order.equals(List.of(2L, 0L, 1L)) ? d[0] * d[1] : d[1];
        int count = order.equals(List.of(0L, 2L, 1L)) ? d[0] : 1;
        if (!List.of(List.of(1L, 2L, 0L), List.of(2L, 0L, 1L), List.of(0L, 2L, 1L))
                .contains(order)) {
            return null;
        }
        float[] out = new float[x.values().length];
        int cols = out.length / count / rows;
        for (int i = 0; i < count; i++) {
            engine.transpose(part(x.values(), i, rows, cols), part(out, i, cols, rows));
        }
        return out;
    }

    private float[] reduction(OnnxTensorData x) {
        float[] axes = inputs.size() > 1
                ? inputs.get(1).values()
                : attribute("axes").map(a -> new float[] {(float) a.getInts(0)}).orElse(new float[0]);
        if (axes.length == 0 && whole("noop_with_empty_axes", 0) == 1) {
            return null;
        }
        OnnxTensorData flat = new OnnxTensorData(new int[] {x.values().length}, x.values(), true);
        return along(axes.length == 0 ? flat : x, axes.length == 0 ? 0 : (int) axes[0], 1, (in, out) -> {
            Floats column = out.transpose().row(0);
            switch (node.getOpType()) {
                case "ReduceSum" -> engine.rowSums(in, column);
                case "ReduceL2" -> engine.rowNorms(in, column);
                case "ReduceMean" -> eachRow(in, row -> column.set(row, engine.mean(in.row(row))));
                case "ReduceMax" -> eachRow(in, row -> column.set(row, engine.max(in.row(row))));
                default -> eachRow(in, row -> column.set(row, engine.min(in.row(row))));
            }
        });
    }

    private void search(FloatMatrix in, FloatMatrix out) {
        int[] found = new int[in.rows()];
        if (node.getOpType().equals("ArgMax")) {
            engine.argmax(in, found);
        } else {
            engine.argmin(in, found);
        }
        eachRow(in, row -> out.row(row).set(0, (float) found[row]));
    }

    private void largest(FloatMatrix in, FloatMatrix out) {
        eachRow(in, row -> {
            float[] values = new float[out.cols()];
            engine.largest(in.row(row), new int[values.length], values);
            engine.scale(Floats.of(values), 1, out.row(row));
        });
    }

    /** Applies an operation on rows along an axis, whose length becomes {@code results} unless that is −1. */
    private float[] along(
            OnnxTensorData x, int signedAxis, int results, BiConsumer<FloatMatrix, FloatMatrix> operation) {
        int rank = x.dims().length;
        int axis = Math.floorMod(signedAxis, rank);
        int length = x.dims()[axis];
        int width = results < 0 ? length : results;
        int inner = x.size(axis + 1, rank);
        float[] out = new float[x.size(0, axis) * width * inner];
        FloatMatrix rows = FloatMatrix.of(new float[inner * length], inner, length);
        FloatMatrix done = FloatMatrix.of(new float[inner * width], inner, width);
        for (int i = 0; i < x.size(0, axis); i++) {
            engine.transpose(part(x.values(), i, length, inner), rows);
            operation.accept(rows, done);
            engine.transpose(done, part(out, i, width, inner));
        }
        return out;
    }

    private static void eachRow(FloatMatrix matrix, IntConsumer action) {
        IntStream.range(0, matrix.rows()).forEach(action);
    }

    private static FloatMatrix part(float[] values, int index, int rows, int cols) {
        return FloatMatrix.of(Floats.of(values, index * rows * cols, rows * cols), rows, cols);
    }

    private float scalar(int input, float absent) {
        return input < inputs.size() && inputs.get(input) != null
                ? inputs.get(input).values()[0]
                : absent;
    }

    private int whole(String name, int absent) {
        return attribute(name).map(one -> (int) one.getI()).orElse(absent);
    }

    private float real(String name, float absent) {
        return attribute(name).map(OnnxMl.AttributeProto::getF).orElse(absent);
    }

    private Optional<OnnxMl.AttributeProto> attribute(String name) {
        return node.getAttributeList().stream()
                .filter(one -> one.getName().equals(name))
                .findAny();
    }
}
