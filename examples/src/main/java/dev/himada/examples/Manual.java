package dev.himada.examples;

import dev.himada.AdaptiveEngine;
import dev.himada.api.BatchOutcome;
import dev.himada.api.Device;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.MatmulBatch;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.api.Storage;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The code in the README and the manual. A test holds each Java block there to some lines of an example. */
final class Manual {
    private Manual() {}

    static void main() {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            float[] a = {1, 2, 3}, b = {4, 5, 6};
            float dot = engine.compute(a, b);
            System.out.println(dot);
        }
    }

    static void firstCall(float[] a, float[] b, float[] c) {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            engine.matmul(a, b, c, 512);
            System.out.println(engine.explain("matmul.f32", Storage.HEAP, 512).reason());
        }
    }

    static int nearest(
            AdaptiveEngine engine, MemorySegment mappedFile, int rows, float[] query, int[] ids, float[] scores) {
        FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(Floats.of(mappedFile), rows, query.length));
        int found = engine.topK(Metric.COSINE, Floats.of(query), corpus, ids, scores); // k is ids.length
        return found;
    }

    static void resident(AdaptiveEngine engine, FloatMatrix input, FloatMatrix weights, float[] result) {
        Device device = engine.device();
        try (ResidentFloats x = device.upload(input);
                ResidentFloats w = device.upload(weights);
                ResidentFloats y = device.allocateFloats(x.rows(), w.cols())) {
            device.matmul(x, w, y);
            device.softmax(y, y);
            y.download(Floats.of(result));
        }
    }

    static BatchOutcome batch(
            AdaptiveEngine engine, List<FloatMatrix> inputs, FloatMatrix weights, List<FloatMatrix> outputs) {
        MatmulBatch batch = engine.device().batch().maxInFlight(4).memoryBudget(512 << 20);
        for (int i = 0; i < inputs.size(); i++) {
            batch.add(inputs.get(i), weights, outputs.get(i));
        }
        BatchOutcome outcome = batch.run();
        return outcome;
    }

    static void span(AdaptiveEngine engine, float[] tokens, float[] weights, float[] hidden, int m, int k, int n) {
        try (var _ = engine.span("encode")) {
            engine.matmul(tokens, weights, hidden, m, k, n);
        }
    }
}
