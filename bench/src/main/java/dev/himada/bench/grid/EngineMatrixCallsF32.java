// Twins: f64
package dev.himada.bench.grid;

import static dev.himada.bench.grid.CellOperandsF32.first;
import static dev.himada.bench.grid.CellOperandsF32.other;
import static dev.himada.bench.grid.EngineCallsF32.yielding;

import dev.himada.AdaptiveEngine;
import dev.himada.AttentionLayout;
import dev.himada.api.Activation;
import dev.himada.api.ByteMatrix;
import dev.himada.api.Bytes;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.ops.routine.RoutineOp;
import dev.himada.tools.workload.RandomBytes;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.RoutineMethodsF32;
import dev.himada.tools.workload.Workload;
import java.util.function.DoubleSupplier;

/** The f32 families of matrices as calls of the engine's public API. */
final class EngineMatrixCallsF32 {
    private EngineMatrixCallsF32() {}

    static DoubleSupplier byRow(AdaptiveEngine engine, Cell cell) {
        Workload work = cell.work();
        Storage storage = cell.storage();
        int rows = work.m();
        int cols = work.n();
        float[] values = CellOperandsF32.filled(engine, cell, RandomF32.first(work), cols);
        if (work.operation().equals("gemv")) {
            // The usual mixed call has its matrix off the heap.
            FloatMatrix matrix = FloatMatrix.of(other(values, storage), rows, cols);
            Floats x = first(RandomF32.array(cols, 2), storage);
            Floats y = first(new float[rows], storage);
            return yielding(y, () -> engine.gemv(matrix, x, y));
        }
        FloatMatrix in = FloatMatrix.of(first(values, storage), rows, cols);
        Floats gain = other(RandomF32.array(cols, 2), storage);
        Floats shift = other(RandomF32.array(cols, 3), storage);
        Floats result = other(new float[values.length], storage);
        FloatMatrix out = FloatMatrix.of(result, rows, cols);
        int[] positions = new int[rows];
        return switch (work.operation()) {
            case "softmax" -> yielding(result, () -> engine.softmax(in, out));
            case "normalize" -> yielding(result, () -> engine.normalize(in, out));
            case "layer-norm" -> yielding(result, () -> engine.layerNorm(in, gain, shift, Workload.EPSILON, out));
            case "rms-norm" -> yielding(result, () -> engine.rmsNorm(in, gain, Workload.EPSILON, out));
            case "argmax-rows" ->
                () -> {
                    engine.argmax(in, positions);
                    return positions[rows - 1];
                };
            case "argmin-rows" ->
                () -> {
                    engine.argmin(in, positions);
                    return positions[rows - 1];
                };
            default -> throw new IllegalArgumentException(work.family() + " has no benchmark");
        };
    }

    static DoubleSupplier matmul(AdaptiveEngine engine, Cell cell) {
        Workload work = cell.work();
        Storage storage = cell.storage();
        int m = work.m();
        int k = work.k();
        int n = work.n();
        float[] a = CellOperandsF32.filled(engine, cell, RandomF32.array((long) m * k, 1), k);
        float[] b = RandomF32.array((long) k * n, 2);
        float[] c = new float[Math.multiplyExact(m, n)];
        if (storage == Storage.HEAP && work.operation().equals("matmul")) {
            return yielding(c, () -> engine.matmul(a, b, c, m, k, n));
        }
        FloatMatrix left = FloatMatrix.of(first(a, storage), m, k);
        FloatMatrix right = FloatMatrix.of(other(b, storage), k, n);
        Floats bias = other(RandomF32.array(n, 3), storage);
        Floats result = other(c, storage);
        FloatMatrix out = FloatMatrix.of(result, m, n);
        if (work.operation().equals("matmul-packed")) {
            FloatWeights weights = FloatWeights.pack(right);
            return yielding(result, () -> engine.matmul(left, weights, out));
        }
        Activation activation = work.activation();
        return activation == Activation.NONE
                ? yielding(result, () -> engine.matmul(left, right, out))
                : yielding(result, () -> engine.matmulBias(left, right, bias, activation, out));
    }

    static DoubleSupplier routine(AdaptiveEngine engine, RoutineOp op, Cell cell) {
        Shape shape = Shape.rows(cell.work().m(), cell.work().n());
        Shape input = op.input(shape);
        float[] values = CellOperandsF32.filled(engine, cell, RandomF32.array((long) input.work(), 1), (int) input.n());
        return RoutineMethodsF32.of(
                engine,
                op,
                shape,
                first(values, cell.storage()),
                other(RandomF32.array(Math.max(0, op.secondLength(shape)), 2), cell.storage()),
                other(
                        new float
                                [Math.toIntExact((long)
                                        op.output(shape, RoutineOp.USUAL_COUNT).work())],
                        cell.storage()));
    }

    static DoubleSupplier attention(AdaptiveEngine engine, Cell cell) {
        Workload work = cell.work();
        int width = work.k();
        FloatMatrix q =
                queries(cell, CellOperandsF32.filled(engine, cell, RandomF32.array((long) work.m() * width, 1), width));
        FloatMatrix k =
                FloatMatrix.of(other(RandomF32.array((long) work.n() * width, 2), cell.storage()), work.n(), width);
        FloatMatrix v =
                FloatMatrix.of(other(RandomF32.array((long) work.n() * width, 3), cell.storage()), work.n(), width);
        Floats result = other(new float[work.m() * width], cell.storage());
        FloatMatrix out = FloatMatrix.of(result, work.m(), width);
        AttentionLayout layout = AttentionLayout.heads(1);
        return yielding(result, () -> engine.attention(q, k, v, layout, out));
    }

    static DoubleSupplier score(AdaptiveEngine engine, Cell cell) {
        Workload work = cell.work();
        FloatMatrix queries = queries(cell, RandomF32.array((long) work.m() * work.k(), 1));
        FloatCorpus corpus = corpus(engine, cell);
        Floats result = first(new float[Math.multiplyExact(work.m(), work.n())], cell.storage());
        FloatMatrix scores = FloatMatrix.of(result, work.m(), work.n());
        Metric metric = work.metric();
        return yielding(result, () -> engine.score(metric, queries, corpus, scores));
    }

    /** The queries lie from 1 to 2, so that sorted rows get ever closer to them. */
    static DoubleSupplier topK(AdaptiveEngine engine, Cell cell, int k) {
        Workload work = cell.work();
        float[] values = RandomF32.array((long) work.m() * work.k(), 1);
        for (int i = 0; i < values.length; i++) {
            values[i] = 1 + Math.abs(values[i]);
        }
        FloatMatrix queries = queries(cell, values);
        FloatCorpus corpus = corpus(engine, cell);
        int[] ids = new int[Math.multiplyExact(work.m(), k)];
        float[] scores = new float[ids.length];
        Metric metric = work.metric();
        return () -> engine.topK(metric, queries, corpus, k, ids, scores);
    }

    private static FloatMatrix queries(Cell cell, float[] values) {
        return FloatMatrix.of(
                first(values, cell.storage()), cell.work().m(), cell.work().k());
    }

    private static FloatCorpus corpus(AdaptiveEngine engine, Cell cell) {
        int cols = cell.work().k();
        int rows = cell.work().n();
        if (cell.work().hasByteRows()) {
            byte[] values = EngineByteCalls.filled(cell, RandomBytes.array((long) rows * cols, 2));
            Bytes view = cell.storage() == Storage.HEAP ? Bytes.of(values) : EngineByteCalls.offHeap(values);
            return FloatCorpus.of(ByteMatrix.of(view, rows, cols));
        }
        float[] values = CellOperandsF32.filled(engine, cell, RandomF32.array((long) rows * cols, 2), cols);
        return FloatCorpus.of(FloatMatrix.of(other(values, cell.storage()), rows, cols));
    }
}
