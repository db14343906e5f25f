package dev.himada.bench.peers;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.tools.timing.PeerFunction;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.Workload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.lucene.util.VectorUtil;

/**
 * The operands of a search. Several queries are a top-10, which is compared with Faiss. One query is a step of a graph search:
 * it scores a list of cached rows, and is compared with a loop on Lucene.
 */
@SuppressWarnings("restricted") // Calling a native library is the point.
final class SearchOperands implements TrialOperands {
    private static final int K = 10;

    /** The listed rows are picked from this many times as many. */
    private static final int UNLISTED = 4;

    /** What Faiss's flat indexes search with. The names are mangled as on Linux. */
    private static final String BY_PRODUCT = "_ZN5faiss17knn_inner_productEPKfS1_mmmmPfPlPKNS_10IDSelectorE";

    private static final String BY_DISTANCE = "_ZN5faiss9knn_L2sqrEPKfS1_mmmmPfPlS1_PKNS_10IDSelectorE";

    private static final String BLAS_THRESHOLD = "_ZN5faiss31distance_compute_blas_thresholdE";

    private final Metric metric;
    private final int count;
    private final int cols;
    private final int rows;
    private final int[] ids;
    private final float[] scores;
    private float[] queries;
    private float[] values;
    private float[][] separate = {};
    private Floats query;
    private FloatCorpus corpus;

    /** Padding that shifts the next array's address. It is kept so that the JIT cannot remove the allocation. */
    private final List<byte[]> gaps = new ArrayList<>();

    SearchOperands(Workload work) {
        metric = work.metric();
        count = work.m();
        cols = work.k();
        rows = count == 1 ? UNLISTED * work.n() : work.n();
        ids = count == 1
                ? new Random(1).ints(0, rows).distinct().limit(work.n()).toArray()
                : new int[count * K];
        scores = new float[ids.length];
        queries = RandomF32.array((long) count * cols, 1);
        values = RandomF32.array((long) rows * cols, 2);
        query = Floats.of(queries);
        corpus = FloatCorpus.of(FloatMatrix.of(values, rows, cols));
        move(new Random(1));
    }

    @Override
    public void move(Random random) {
        if (count == 1) {
            gaps.clear();
            queries = copy(queries, 0, cols, random);
            values = copy(values, 0, values.length, random);
            separate = new float[rows][];
            Arrays.setAll(separate, row -> copy(values, row * cols, cols, random));
            query = Floats.of(queries);
            corpus = FloatCorpus.of(FloatMatrix.of(values, rows, cols));
        }
    }

    private float[] copy(float[] from, int start, int length, Random random) {
        gaps.add(new byte[random.nextInt(256)]);
        return Arrays.copyOfRange(from, start, start + length);
    }

    @Override
    public DoubleSupplier engine(AdaptiveEngine engine) {
        if (count > 1) {
            FloatMatrix batch = FloatMatrix.of(queries, count, cols);
            return () -> engine.topK(metric, batch, corpus, K, ids, scores);
        }
        return () -> {
            engine.score(metric, query, corpus, ids, ids.length, scores);
            return 0;
        };
    }

    @Override
    public Map<String, DoubleSupplier> peers(int threads, Map<NativePeer, String> libraries) {
        if (count == 1) {
            LuceneCalls.requirePanama();
            return Map.of("lucene", this::lucene);
        }
        String file = libraries.get(NativePeer.FAISS);
        return file == null ? Map.of() : Map.of("faiss", faiss(NativePeer.FAISS.open(file, threads)));
    }

    private double lucene() {
        for (int i = 0; i < ids.length; i++) {
            float[] row = separate[ids[i]];
            scores[i] = metric == Metric.DOT
                    ? VectorUtil.dotProduct(queries, row)
                    : metric == Metric.COSINE
                            ? VectorUtil.cosine(queries, row)
                            : VectorUtil.squareDistance(queries, row);
        }
        return 0;
    }

    /** Faiss has no cosine. Its users normalise their vectors beforehand, so that is not timed. */
    private DoubleSupplier faiss(SymbolLookup library) {
        // By default Faiss multiplies matrices only from 20 queries on, although that is faster for 16 too.
        PeerFunction.find(library, BLAS_THRESHOLD).reinterpret(Integer.BYTES).set(JAVA_INT, 0, 2);
        Arena arena = Arena.ofAuto();
        MemorySegment found = arena.allocate(MemoryLayout.sequenceLayout(scores.length, JAVA_FLOAT));
        List<Object> arguments = new ArrayList<>(List.of(
                NativeCopies.of(arena, metric == Metric.COSINE ? normalized(queries) : queries),
                NativeCopies.of(arena, metric == Metric.COSINE ? normalized(values) : values),
                (long) cols,
                (long) count,
                (long) rows,
                (long) K,
                found,
                arena.allocate(MemoryLayout.sequenceLayout(scores.length, JAVA_LONG)),
                MemorySegment.NULL));
        boolean distance = metric == Metric.SQUARED_DISTANCE;
        if (distance) {
            arguments.add(MemorySegment.NULL);
        }
        PeerFunction search = PeerFunction.of(library, distance ? BY_DISTANCE : BY_PRODUCT, arguments.toArray());
        return () -> {
            search.run();
            MemorySegment.ofArray(scores).copyFrom(found);
            return K;
        };
    }

    private float[] normalized(float[] vectors) {
        float[] unit = new float[vectors.length];
        for (int start = 0; start < unit.length; start += cols) {
            System.arraycopy(
                    VectorUtil.l2normalize(Arrays.copyOfRange(vectors, start, start + cols)), 0, unit, start, cols);
        }
        return unit;
    }

    @Override
    public Predicate<DoubleSupplier> agreementWith(DoubleSupplier reference) {
        double result = reference.getAsDouble();
        float[] expected = scores.clone();
        double tolerance = 32 * Math.ulp(1f) * (metric == Metric.COSINE ? 1 : cols);
        return call -> {
            Arrays.fill(scores, Float.NaN);
            return call.getAsDouble() == result
                    && IntStream.range(0, scores.length).allMatch(i -> Math.abs(scores[i] - expected[i]) <= tolerance);
        };
    }
}
