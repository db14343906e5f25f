// Twins: f64
package dev.himada.bench.grid;

import static dev.himada.bench.grid.CellOperandsF32.first;
import static dev.himada.bench.grid.CellOperandsF32.other;
import static dev.himada.bench.grid.EngineCallsF32.yielding;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Activation;
import dev.himada.api.ByteMatrix;
import dev.himada.api.Bytes;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.tools.workload.RandomBytes;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.Workload;
import java.util.function.DoubleSupplier;

/** The f32 families of matrices as calls of the engine's public API. */
final class EngineMatrixCallsF32 {
    private EngineMatrixCallsF32() {}

    static DoubleSupplier byRow(AdaptiveEngine engine, Workload work, Storage storage) {
        int rows = work.m();
        int cols = work.n();
        float[] values = RandomF32.first(work);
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
            default -> throw new IllegalArgumentException(work.family() + " has no benchmark");
        };
    }

    static DoubleSupplier matmul(AdaptiveEngine engine, Workload work, Storage storage) {
        int m = work.m();
        int k = work.k();
        int n = work.n();
        float[] a = RandomF32.array((long) m * k, 1);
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

    static DoubleSupplier score(AdaptiveEngine engine, Workload work, Storage storage) {
        int cols = work.k();
        int rows = work.n();
        FloatMatrix queries =
                FloatMatrix.of(first(RandomF32.array((long) work.m() * cols, 1), storage), work.m(), cols);
        FloatCorpus corpus;
        if (work.hasByteRows()) {
            byte[] values = RandomBytes.array((long) rows * cols, 2);
            Bytes view = storage == Storage.HEAP ? Bytes.of(values) : EngineByteCalls.offHeap(values);
            corpus = FloatCorpus.of(ByteMatrix.of(view, rows, cols));
        } else {
            corpus = FloatCorpus.of(FloatMatrix.of(other(RandomF32.array((long) rows * cols, 2), storage), rows, cols));
        }
        Floats result = first(new float[Math.multiplyExact(work.m(), rows)], storage);
        FloatMatrix scores = FloatMatrix.of(result, work.m(), rows);
        Metric metric = work.metric();
        return yielding(result, () -> engine.score(metric, queries, corpus, scores));
    }
}
