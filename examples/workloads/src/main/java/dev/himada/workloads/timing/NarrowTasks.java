package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.VoidCall;
import dev.himada.workloads.Corpora;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Himada's side of the comparisons on narrow numbers. */
final class NarrowTasks {

    static final int DEPTH = 4096;
    static final int WIDTH = 14_336;

    /** A model has many layers, so no product finds its weights in a cache. This many bytes of them take turns. */
    static final long WEIGHT_BYTES = 200L << 20;

    private static final int K = 10;

    private final AdaptiveEngine engine;
    private final FloatMatrix all;
    private final FloatMatrix rows;
    private final Metric metric;
    private int turn;

    NarrowTasks(AdaptiveEngine engine, Corpora corpus) throws IOException {
        this.engine = engine;
        this.all = corpus.load();
        this.rows = all.slice(0, 0, all.rows() - Corpora.QUERIES, all.cols());
        this.metric = corpus == Corpora.FASHION
                ? Metric.SQUARED_DISTANCE
                : corpus == Corpora.MINILM ? Metric.COSINE : Metric.DOT;
    }

    private Floats nextQuery() {
        return all.row(rows.rows() + turn++ % Corpora.QUERIES);
    }

    /** Returns a top-10 of the next query. With a prefilter, every query's result is first compared with the plain one. */
    VoidCall search(boolean prefiltered) {
        FloatCorpus plain = FloatCorpus.of(rows);
        FloatCorpus corpus = prefiltered ? plain.withPrefilter(Encoding.INT8) : plain;
        int[] ids = new int[K];
        float[] scores = new float[K];
        for (int q = 0; prefiltered && q < Corpora.QUERIES; q++) {
            Floats query = nextQuery();
            if (!best(query, corpus).equals(best(query, plain))) {
                throw new IllegalStateException("the prefilter changed the result of query " + q);
            }
        }
        return () -> engine.topK(metric, nextQuery(), corpus, ids, scores);
    }

    private List<Integer> best(Floats query, FloatCorpus corpus) {
        int[] ids = new int[K];
        engine.topK(metric, query, corpus, ids, new float[K]);
        return IntStream.of(ids).boxed().toList();
    }

    /** Returns the dot products, or the Hamming distances, of a query with the first so many rows. */
    VoidCall scores(String kind, int count) {
        boolean hamming = kind.equals("hamming");
        EncodedMatrix matrix = EncodedMatrix.encode(
                rows.slice(0, 0, count, rows.cols()),
                hamming ? Encoding.BINARY : Encoding.valueOf(kind.toUpperCase(Locale.ROOT)));
        FloatCorpus corpus = FloatCorpus.of(matrix);
        Floats out = Floats.of(new float[count]);
        Bytes bits = Bytes.of(matrix.bytes(0));
        Floats query = nextQuery();
        return hamming ? () -> engine.hamming(bits, corpus, out) : () -> engine.score(Metric.DOT, query, corpus, out);
    }

    /** Returns the product of one row with the next layer's weights, which are {@code f32} or in an encoding. */
    static VoidCall product(AdaptiveEngine engine, String kind) {
        FloatMatrix values = FloatMatrix.of(RandomF32.array((long) DEPTH * WIDTH, 2), WIDTH, DEPTH)
                .transpose();
        int bits = Integer.parseInt(kind.replaceAll("\\D", ""));
        List<FloatWeights> layers = Stream.generate(() -> bits == Float.SIZE
                        ? FloatWeights.pack(values)
                        : FloatWeights.pack(values, Encoding.valueOf(kind.toUpperCase(Locale.ROOT))))
                .limit(layers(bits))
                .toList();
        FloatMatrix in = FloatMatrix.of(RandomF32.array(DEPTH, 1), 1, DEPTH);
        FloatMatrix out = FloatMatrix.of(new float[WIDTH], 1, WIDTH);
        AtomicInteger next = new AtomicInteger();
        return () -> engine.matmul(in, layers.get(next.getAndIncrement() % layers.size()), out);
    }

    /** Returns a product with bf16 weights, whose shape is written like 128x384x1536. */
    static VoidCall bf16Product(AdaptiveEngine engine, String shape) {
        int[] sides = Stream.of(shape.split("x")).mapToInt(Integer::parseInt).toArray();
        FloatMatrix in = random(sides[0], sides[1]);
        FloatWeights weights = FloatWeights.pack(random(sides[1], sides[2]), Encoding.BF16);
        FloatMatrix out = random(sides[0], sides[2]);
        return () -> engine.matmul(in, weights, out);
    }

    private static FloatMatrix random(int rows, int cols) {
        return FloatMatrix.of(RandomF32.array((long) rows * cols, rows), rows, cols);
    }

    static int layers(int bits) {
        return (int) Math.ceilDiv(WEIGHT_BYTES * Byte.SIZE, (long) DEPTH * WIDTH * bits);
    }
}
