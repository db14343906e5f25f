package dev.himada.examples;

import dev.himada.AdaptiveEngine;
import dev.himada.AttentionLayout;
import dev.himada.DoubleFactorization;
import dev.himada.FloatMetric;
import dev.himada.Operation;
import dev.himada.Snapshot;
import dev.himada.VectorIndex;
import dev.himada.api.BatchOutcome;
import dev.himada.api.Device;
import dev.himada.api.DoubleMatrix;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.MatmulBatch;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.api.Storage;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The code in the README and the manual. A test checks that each Java block there is part of an example, and has its imports. */
final class Manual {
    private Manual() {}

    public static void main(String[] args) {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            float[] a = {1, 2, 3}, b = {4, 5, 6};
            float dot = engine.compute(a, b);
            System.out.println(dot); // 32.0
        }
    }

    static void firstCall(float[] a, float[] b, float[] c) {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            engine.matmul(a, b, c, 512);
            System.out.println(engine.explain("matmul.f32", Storage.HEAP, 512).reason());
        }
    }

    static float[] layer(AdaptiveEngine engine) {
        float[] a = {1, 2, 3, 4, 5, 6}; // 2 rows of 3 columns
        float[] b = {1, 0, 0, 1, 1, 1}; // 3 rows of 2 columns
        float[] c = new float[4];
        engine.matmul(a, b, c, 2, 3, 2); // c is now {4, 5, 10, 11}
        engine.softmax(c, c, 2, 2); // each row of c is now about {0.27, 0.73}
        return c;
    }

    static float[] views(AdaptiveEngine engine) {
        float[] data = {1, 2, 3, 4, 5, 6};
        float tail = engine.sum(Floats.of(data, 4, 2)); // 5 + 6 = 11
        FloatMatrix matrix = FloatMatrix.of(data, 2, 3);
        float dot = engine.dot(matrix.row(0), matrix.row(1)); // 32
        return new float[] {tail, dot};
    }

    static int nearest(
            AdaptiveEngine engine, MemorySegment mappedFile, int rows, float[] query, int[] ids, float[] scores) {
        FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(Floats.of(mappedFile), rows, query.length));
        int found = engine.topK(Metric.COSINE, Floats.of(query), corpus, ids, scores); // k is ids.length
        return found;
    }

    static void nearestToEach(AdaptiveEngine engine) {
        FloatMatrix rows = FloatMatrix.of(new float[] {4, 3, 0, 2, 3, 4}, 3, 2);
        FloatMatrix queries = FloatMatrix.of(new float[] {0, 1, 2, 0}, 2, 2);
        int k = 2;
        int[] ids = new int[queries.rows() * k];
        float[] scores = new float[ids.length];
        int found = engine.topK(Metric.DOT, queries, FloatCorpus.of(rows), k, ids, scores);
        for (int q = 0; q < queries.rows(); q++) {
            for (int i = q * k; i < q * k + found; i++) {
                System.out.println("query " + q + ": row " + ids[i] + " scores " + scores[i]);
            }
        }
    }

    static float longSum(AdaptiveEngine engine) {
        float[] ones = new float[1 << 25];
        Arrays.fill(ones, 1);
        float sum = engine.sum(ones); // 33,554,432, where a plain float loop stops at 16,777,216
        return sum;
    }

    static float shortCalls(AdaptiveEngine engine, float[] a, float[] b, int[] neighbours, float[] scores) {
        Floats query = Floats.of(a);
        FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(b, 1, 2));
        engine.score(Metric.DOT, query, corpus, neighbours, neighbours.length, scores);
        FloatMetric dot = engine.bindFloats(Metric.DOT, 2); // make it once, and keep it
        float score = dot.score(a, b);
        return score;
    }

    static void attend(AdaptiveEngine engine, FloatMatrix projected, FloatMatrix out) {
        int tokens = out.rows();
        int width = out.cols();
        FloatMatrix q = projected.slice(0, 0, tokens, width);
        FloatMatrix k = projected.slice(0, width, tokens, width);
        FloatMatrix v = projected.slice(0, 2 * width, tokens, width);
        engine.attention(q, k, v, AttentionLayout.heads(2).sequences(1, 2).causal(), out);
    }

    static float[] decode(AdaptiveEngine engine) {
        EncodedMatrix keys = EncodedMatrix.ofF16(new short[0], 0, 2);
        EncodedMatrix values = keys;
        keys = keys.append(FloatMatrix.of(new float[] {1, 0}, 1, 2));
        values = values.append(FloatMatrix.of(new float[] {5, 7}, 1, 2));
        FloatMatrix token = FloatMatrix.of(new float[] {1, 0, 0, 1}, 1, 4);
        float[] mixed = new float[4];
        engine.attention(token, keys, values, AttentionLayout.heads(2), FloatMatrix.of(mixed, 1, 4)); // 5, 7, 5, 7
        return mixed;
    }

    static float largeCosine(AdaptiveEngine engine) {
        float cosine = engine.cosine(new float[] {3e19f, 4e19f}, new float[] {3, 4}); // 1, though 3e19² overflows
        return cosine;
    }

    static AdaptiveEngine configured(Path home) {
        AdaptiveEngine engine = AdaptiveEngine.builder()
                .home(home)
                .threads(4)
                .pin("dot.f32", "scalar")
                .start();
        return engine;
    }

    static double[] solve(AdaptiveEngine engine) {
        DoubleMatrix a = DoubleMatrix.of(new double[] {2, 1, 4, 3}, 2, 2);
        DoubleMatrix b = DoubleMatrix.of(new double[] {4, 10}, 2, 1);
        double[] x = new double[2];
        engine.solve(a, b, DoubleMatrix.of(x, 2, 1)); // x is now {1, 2}
        return x;
    }

    static void solveMany(
            AdaptiveEngine engine, DoubleMatrix a, List<DoubleMatrix> rightSides, List<DoubleMatrix> solutions) {
        DoubleFactorization factored = engine.factor(a);
        for (int i = 0; i < rightSides.size(); i++) {
            factored.solve(rightSides.get(i), solutions.get(i));
        }
    }

    static void choices(AdaptiveEngine engine) {
        Snapshot snapshot = engine.snapshot();
        for (Snapshot.Bucket bucket : snapshot.buckets()) {
            System.out.println(bucket.family() + " " + bucket.shape() + " runs " + bucket.selected());
        }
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

    @SuppressWarnings("try") // The span only has to be closed.
    static void span(AdaptiveEngine engine, float[] tokens, float[] weights, float[] hidden, int m, int k, int n) {
        try (Operation encode = engine.span("encode")) {
            engine.matmul(tokens, weights, hidden, m, k, n);
        }
    }

    static int prefiltered(AdaptiveEngine engine, FloatMatrix rows, Floats query, int[] ids, float[] scores) {
        FloatCorpus corpus = FloatCorpus.of(rows).withPrefilter(Encoding.INT8);
        int found = engine.topK(Metric.COSINE, query, corpus, ids, scores);
        return found;
    }

    static int rescored(AdaptiveEngine engine, FloatMatrix rows, Floats query, int[] ids, float[] scores) {
        FloatCorpus narrow = FloatCorpus.of(rows).encode(Encoding.INT4).withRescoring(rows, 40);
        int found = engine.topK(Metric.COSINE, query, narrow, ids, scores);
        return found;
    }

    static void narrowWeights(AdaptiveEngine engine, FloatMatrix input, FloatMatrix weights, FloatMatrix output) {
        FloatWeights packed = FloatWeights.pack(weights, Encoding.INT8);
        engine.matmul(input, packed, output);
    }

    static int growing(AdaptiveEngine engine) {
        VectorIndex<Integer, String> index = new VectorIndex<>(engine, Metric.COSINE);
        index.put(1, new float[] {1, 0}, "news");
        index.put(2, new float[] {1, 1}, "sport");
        int key = index.search(new float[] {1, 0}, 10, "sport"::equals)
                .getFirst()
                .entry()
                .key(); // 2
        return key;
    }
}
