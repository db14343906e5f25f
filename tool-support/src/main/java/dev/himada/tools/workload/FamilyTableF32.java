// Twins: f64
package dev.himada.tools.workload;

import dev.himada.AdaptiveEngine;
import dev.himada.AttentionLayout;
import dev.himada.api.Activation;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.internal.Specializer;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.routine.RoutineOp;
import java.lang.invoke.MethodHandles;
import java.util.function.DoubleSupplier;
import java.util.function.Function;

/** The table from each f32 family to its call of the engine's public API, and to its plain loop. */
final class FamilyTableF32 {
    private FamilyTableF32() {}

    /** A row of the table. A call is bound to its engine first, so that nothing stands between the timer and the engine. */
    record Calls(
            Function<AdaptiveEngine, ? extends DoubleSupplier> onHeap,
            Function<AdaptiveEngine, ? extends DoubleSupplier> onViews,
            DoubleSupplier plain) {}

    /** An elementwise loop. */
    interface MapLoop {
        void run(float[] a, float[] b, float[] out);
    }

    private static Calls writing(
            Function<AdaptiveEngine, VoidCall> onArrays, Function<AdaptiveEngine, VoidCall> onViews, VoidCall plain) {
        return new Calls(onArrays, onViews, plain);
    }

    private static Calls writing(Function<AdaptiveEngine, VoidCall> onViews, VoidCall plain) {
        return new Calls(onViews, onViews, plain);
    }

    static Calls of(OperandsF32 s) {
        RoutineOp routine = RoutineOp.named(s.operation).orElse(null);
        if (routine != null) {
            Function<AdaptiveEngine, DoubleSupplier> call = e -> RoutineMethodsF32.of(e, routine, s);
            return new Calls(call, call, PlainRoutinesF32.of(routine, s));
        }
        return switch (s.operation) {
            case "softmax", "normalize" -> s.m == 1 ? vectors(s) : rows(s);
            case "layer-norm", "rms-norm", "argmax-rows", "argmin-rows" -> rows(s);
            case "gemv" -> gemv(s);
            case "solve" -> solve(s);
            case "attention" -> attention(s);
            default -> s.work.scores() ? scores(s) : s.work.shape().size() == 3 ? product(s) : vectors(s);
        };
    }

    private static Calls vectors(OperandsF32 s) {
        Floats a = s.near(s.a);
        Floats b = s.far(s.b);
        Floats c = s.result;
        return switch (s.operation) {
            case "dot" ->
                new Calls(
                        e -> () -> e.dot(s.a, s.b),
                        e -> () -> e.dot(a, b),
                        () -> PlainFoldsF32.dot(s.a, 0, s.b, 0, s.b.length));
            case "cosine" ->
                new Calls(
                        e -> () -> e.cosine(s.a, s.b),
                        e -> () -> e.cosine(a, b),
                        () -> PlainFoldsF32.cosine(s.a, 0, s.b, 0, s.k));
            case "squared-distance" ->
                new Calls(
                        e -> () -> e.squaredDistance(s.a, s.b),
                        e -> () -> e.squaredDistance(a, b),
                        () -> PlainFoldsF32.squaredDistance(s.a, 0, s.b, 0, s.k));
            case "sum" -> new Calls(e -> () -> e.sum(s.a), e -> () -> e.sum(a), () -> PlainFoldsF32.sum(s.a));
            case "norm" -> new Calls(e -> () -> e.norm(s.a), e -> () -> e.norm(a), () -> PlainFoldsF32.norm(s.a));
            case "min" -> new Calls(e -> () -> e.min(s.a), e -> () -> e.min(a), () -> PlainFoldsF32.min(s.a));
            case "max" ->
                new Calls(e -> () -> e.max(s.a), e -> () -> e.max(a), () -> PlainRowsF32.max(s.a, 0, s.a.length));
            case "argmax" ->
                new Calls(
                        e -> () -> e.argmax(s.a),
                        e -> () -> (double) e.argmax(a),
                        () -> PlainFoldsF32.argmax(s.a, 0, s.a.length));
            case "argmin" ->
                new Calls(
                        e -> () -> e.argmin(s.a),
                        e -> () -> (double) e.argmin(a),
                        () -> PlainFoldsF32.argmin(s.a, 0, s.a.length));
            case "softmax" ->
                writing(
                        e -> () -> e.softmax(s.a, s.c),
                        e -> () -> e.softmax(a, c),
                        () -> PlainRowsF32.softmax(s.a, s.c, s.k));
            case "normalize" ->
                writing(
                        e -> () -> e.normalize(s.a, s.c),
                        e -> () -> e.normalize(a, c),
                        () -> PlainRowsF32.normalize(s.a, s.c, s.k));
            default -> elementwise(s, a, b, c);
        };
    }

    private static Calls elementwise(OperandsF32 s, Floats a, Floats b, Floats c) {
        MapOperation op = MapOperation.named(s.operation)
                .orElseThrow(() -> new IllegalArgumentException(s.work.family() + " has no benchmark"));
        MapLoop loop = Specializer.specialize(MethodHandles.lookup(), PlainMapsF32.class, op);
        VoidCall plain = () -> loop.run(s.a, s.b, s.c);
        return switch (s.operation) {
            case "scale" -> writing(e -> () -> e.scale(s.a, s.p, s.c), e -> () -> e.scale(a, s.p, c), plain);
            case "clamp" -> writing(e -> () -> e.clamp(s.a, s.p, s.q, s.c), e -> () -> e.clamp(a, s.p, s.q, c), plain);
            case "axpy" ->
                writing(e -> () -> e.axpy(s.p, s.a, s.c), e -> () -> e.axpy(s.p, a, c), () -> loop.run(s.a, s.c, s.c));
            default -> {
                if (op.inputs() == 1) {
                    var arrays = MapMethods.unary(op, float[].class);
                    var views = MapMethods.unary(op, Floats.class);
                    yield writing(e -> () -> arrays.apply(e, s.a, s.c), e -> () -> views.apply(e, a, c), plain);
                }
                var arrays = MapMethods.binary(op, float[].class);
                var views = MapMethods.binary(op, Floats.class);
                yield writing(e -> () -> arrays.apply(e, s.a, s.b, s.c), e -> () -> views.apply(e, a, b, c), plain);
            }
        };
    }

    private static Calls rows(OperandsF32 s) {
        FloatMatrix in = left(s);
        if (s.operation.equals("argmax-rows")) {
            return writing(
                    e -> () -> e.argmax(in, s.positions), () -> PlainRowsF32.search(true, s.a, s.k, s.positions));
        } else if (s.operation.equals("argmin-rows")) {
            return writing(
                    e -> () -> e.argmin(in, s.positions), () -> PlainRowsF32.search(false, s.a, s.k, s.positions));
        }
        FloatMatrix out = s.matrix(s.result, s.m, s.k);
        Floats gain = s.b.length == 0 ? null : s.far(s.b);
        Floats shift = s.extra.length == 0 ? null : s.far(s.extra);
        return switch (s.operation) {
            case "softmax" -> writing(e -> () -> e.softmax(in, out), () -> PlainRowsF32.softmax(s.a, s.c, s.k));
            case "normalize" -> writing(e -> () -> e.normalize(in, out), () -> PlainRowsF32.normalize(s.a, s.c, s.k));
            case "layer-norm" ->
                writing(
                        e -> () -> e.layerNorm(in, gain, shift, s.p, out),
                        () -> PlainRowsF32.layerNorm(s.a, s.b, s.extra, s.c));
            default -> writing(e -> () -> e.rmsNorm(in, gain, s.p, out), () -> PlainRowsF32.rmsNorm(s.a, s.b, s.c));
        };
    }

    /** The usual mixed call has its matrix off the heap. */
    private static Calls gemv(OperandsF32 s) {
        FloatMatrix matrix = s.matrix(s.far(s.a), s.m, s.k);
        Floats x = s.near(s.b);
        return writing(
                e -> () -> e.gemv(s.a, s.b, s.c, s.m, s.k),
                e -> () -> e.gemv(matrix, x, s.result),
                () -> PlainProductsF32.gemv(s.a, s.b, s.c));
    }

    /** A wide shape stands for its transpose. */
    private static Calls solve(OperandsF32 s) {
        FloatMatrix a = s.matrix(s.near(s.a), s.b.length, s.c.length);
        FloatMatrix b = FloatMatrix.of(s.far(s.b), s.b.length, 1);
        FloatMatrix x = FloatMatrix.of(s.result, s.c.length, 1);
        return writing(e -> () -> e.solve(a, b, x), () -> PlainProductsF32.solve(s.a, s.b, s.c));
    }

    private static Calls product(OperandsF32 s) {
        FloatMatrix a = left(s);
        FloatMatrix b = s.matrix(s.far(s.b), s.k, s.n);
        FloatMatrix c = s.matrix(s.result, s.m, s.n);
        VoidCall plain = () -> PlainProductsF32.matmul(s.a, s.b, s.c, s.m, s.k, s.n);
        if (s.operation.equals("matmul")) {
            return writing(e -> () -> e.matmul(s.a, s.b, s.c, s.m, s.k, s.n), e -> () -> e.matmul(a, b, c), plain);
        } else if (s.operation.equals("matmul-packed")) {
            FloatWeights weights = FloatWeights.pack(b);
            return writing(e -> () -> e.matmul(a, weights, c), plain);
        }
        Floats bias = s.far(s.extra);
        Activation activation = s.work.activation();
        return writing(e -> () -> e.matmulBias(a, b, bias, activation, c), () -> {
            plain.run();
            PlainProductsF32.finish(s.extra, activation, s.c);
        });
    }

    private static Calls attention(OperandsF32 s) {
        FloatMatrix queries = left(s);
        FloatMatrix keys = s.matrix(s.far(s.b), s.n, s.k);
        FloatMatrix values = s.matrix(s.far(s.extra), s.n, s.k);
        FloatMatrix out = s.matrix(s.result, s.m, s.k);
        AttentionLayout layout = AttentionLayout.heads(1);
        return writing(
                e -> () -> e.attention(queries, keys, values, layout, out),
                PlainRoutinesF32.attention(s.a, s.b, s.extra, s.c, s.k));
    }

    private static Calls scores(OperandsF32 s) {
        FloatMatrix queries = left(s);
        FloatCorpus corpus = s.corpus();
        FloatMatrix out = s.matrix(s.result, s.m, s.n);
        Metric metric = s.work.metric();
        return writing(e -> () -> e.score(metric, queries, corpus, out), PlainScoresF32.of(s));
    }

    private static FloatMatrix left(OperandsF32 s) {
        return s.matrix(s.near(s.a), s.m, s.k);
    }
}
