package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.tools.workload.NarrowWorkload;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.Workload;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** The families on narrow numbers as calls of the engine's public API. A corpus is scored by the dot product. */
final class EngineNarrowCalls {

    private EngineNarrowCalls() {}

    static DoubleSupplier of(AdaptiveEngine engine, NarrowWorkload narrow, Cell cell) {
        Workload work = narrow.work();
        Storage storage = cell.storage();
        float[] values = cell.values() == Values.USUAL || narrow.hamming()
                ? narrow.left()
                : CellOperandsF32.filled(
                        engine, cell, RandomF32.array((long) work.m() * narrow.cols(), 1), narrow.cols());
        FloatMatrix left = FloatMatrix.of(CellOperandsF32.first(values, storage), work.m(), narrow.cols());
        Floats result = CellOperandsF32.other(new float[Math.multiplyExact(work.m(), work.n())], storage);
        FloatMatrix out = FloatMatrix.of(result, work.m(), work.n());
        if (narrow.product()) {
            FloatWeights weights = FloatWeights.packTransposed(narrow.right());
            return EngineCallsF32.yielding(result, () -> engine.matmul(left, weights, out));
        }
        FloatCorpus corpus = FloatCorpus.of(narrow.right());
        if (!narrow.hamming()) {
            return EngineCallsF32.yielding(result, () -> engine.score(Metric.DOT, left, corpus, out));
        }
        EncodedMatrix bits = EncodedMatrix.encode(left, Encoding.BINARY);
        List<Bytes> queries = IntStream.range(0, work.m())
                .mapToObj(bits::bytes)
                .map(query -> storage == Storage.OFF_HEAP ? EngineByteCalls.offHeap(query) : Bytes.of(query))
                .toList();
        Floats last = out.row(work.m() - 1);
        return EngineCallsF32.yielding(result, () -> queries.forEach(query -> engine.hamming(query, corpus, last)));
    }
}
