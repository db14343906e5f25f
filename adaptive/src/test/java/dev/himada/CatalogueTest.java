package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.himada.api.Activation;
import dev.himada.api.ByteMatrix;
import dev.himada.api.Bytes;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.internal.memory.NativeCopies;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The facade of the families beyond the core ones: that each entry reaches its family with the right operands. */
class CatalogueTest {
    private static final float[] A = {3, -4};
    private static final float[] B = {4, 2};
    private static AdaptiveEngine engine;

    @BeforeAll
    static void start(@TempDir Path home) {
        engine = Engines.quiet(home).persist(false).start();
        engine.pause();
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private static Floats view(float... values) {
        return Engines.offHeap(Arena.ofAuto(), values);
    }

    @ParameterizedTest
    @CsvSource({
        "add, 7, -2",
        "subtract, -1, -6",
        "multiply, 12, -8",
        "divide, 0.75, -2",
        "relu, 3, 0",
        "abs, 3, 4",
        "gelu, 2.9959502, -0.00012668",
        "silu, 2.8577223, -0.07194484",
        "log, 1.0986123, NaN",
        "sqrt, 1.7320508, NaN",
        "exp, 20.085537, 0.01831564",
        "sigmoid, 0.95257413, 0.01798621",
        "tanh, 0.9950548, -0.9993293",
        "normalize, 0.6, -0.8"
    })
    void mapsArraysAndViews(String method, float first, float second) throws Exception {
        boolean binary = List.of("add", "subtract", "multiply", "divide").contains(method);
        float[] onArrays = new float[2];
        float[] onViews = new float[2];
        for (Object[] operands :
                List.of(new Object[] {A, B, onArrays}, new Object[] {view(A), view(B), Floats.of(onViews)})) {
            Object[] args = binary ? operands : new Object[] {operands[0], operands[2]};
            AdaptiveEngine.class
                    .getMethod(method, Stream.of(args).map(Object::getClass).toArray(Class[]::new))
                    .invoke(engine, args);
        }
        assertThat(onArrays).containsExactly(new float[] {first, second}, within(1e-5f));
        assertThat(onViews).containsExactly(onArrays, within(1e-5f));
    }

    @Test
    void reduces() {
        assertThat(new float[] {engine.norm(A), engine.squaredDistance(A, B), engine.cosine(A, B), engine.argmin(A)})
                .containsExactly(new float[] {5, 37, 0.17888544f, 1}, within(1e-6f));
        assertThat(new float[] {
                    engine.norm(view(A)),
                    engine.squaredDistance(view(A), view(B)),
                    engine.cosine(view(A), view(B)),
                    engine.argmin(view(A))
                })
                .containsExactly(new float[] {5, 37, 0.17888544f, 1}, within(1e-6f));
        assertThat(engine.norm(new double[] {3e300, 4e300})).isCloseTo(5e300, within(1e286));
        assertThat(engine.norm(new float[] {3e-30f, 4e-30f})).isCloseTo(5e-30f, within(1e-36f));
    }

    @Test
    void scalesAndAccumulates() {
        float[] y = B.clone();
        engine.axpy(2, A, y);
        engine.axpy(-1, view(A), Floats.of(y));
        engine.scale(y, 3, y);
        engine.scale(Floats.of(y), 0.5f, Floats.of(y));
        assertThat(y).containsExactly(10.5f, -3);
    }

    @Test
    void worksOnBytes() {
        byte[] bytes = {-128, 7, -128};
        Bytes offHeap = Bytes.of(NativeCopies.of(Arena.ofAuto(), java.lang.foreign.MemorySegment.ofArray(bytes)));
        assertThat(new long[] {
                    engine.dot(bytes, bytes),
                    engine.dot(offHeap, Bytes.of(bytes)),
                    engine.indexOf(bytes, (byte) 7),
                    engine.indexOf(offHeap.slice(1, 2), (byte) 128),
                    engine.indexOf(bytes, (byte) 0)
                })
                .containsExactly(32_817, 32_817, 1, 1, -1);
    }

    @Test
    void normalisesAndSearchesRows() {
        float[] in = {1, 3, 10, 6};
        float[] out = new float[4];
        engine.layerNorm(in, new float[] {2, 3}, new float[] {10, 20}, 0, out, 2, 2);
        assertThat(out).containsExactly(8, 23, 12, 17);
        engine.layerNorm(FloatMatrix.of(in, 2, 2), null, view(10, 20), 0, FloatMatrix.of(out, 2, 2));
        assertThat(out).containsExactly(9, 21, 11, 19);
        engine.rmsNorm(new float[] {1, 1, -1, 1}, new float[] {2, 4}, 3, out, 2, 2);
        assertThat(out).containsExactly(1, 2, -1, 2);
        int[] best = new int[2];
        engine.argmax(FloatMatrix.of(view(in), 2, 2), best);
        assertThat(best).containsExactly(1, 0);
    }

    @Test
    void multipliesWithEveryOption() {
        FloatMatrix a = FloatMatrix.of(new float[] {1, 2, 3, 4}, 2, 2);
        float[] w = {1, -1, 0, 1, 0, -1};
        float[] c = new float[6];
        FloatMatrix out = FloatMatrix.of(c, 2, 3);
        engine.matmulBiasRelu(new float[] {1, 2, 3, 4}, w, new float[] {0, 2, 3}, c, 2, 2, 3);
        assertThat(c).containsExactly(3, 1, 1, 7, 0, 0);
        FloatWeights packed = FloatWeights.pack(FloatMatrix.of(w, 2, 3));
        engine.matmul(2, a, packed, -1, out);
        assertThat(c).containsExactly(3, -3, -5, 7, -6, -8);
        engine.matmul(-2, a, FloatMatrix.of(w, 2, 3), 1, out);
        assertThat(c).containsExactly(-3, -1, -1, -7, 0, 0);
        engine.matmulBias(a, packed, view(-2, 0, 0), Activation.GELU, out);
        assertThat(c[0]).isCloseTo(0.8413447f, within(1e-6f));
        engine.matmulBias(a, FloatMatrix.of(w, 2, 3), view(-2, 0, 0), Activation.SILU, out);
        assertThat(c[0]).isCloseTo(0.7310586f, within(1e-6f));

        float[] y = new float[2];
        engine.gemv(w, new float[] {1, 2, 3}, y, 2, 3);
        assertThat(y).containsExactly(-1, -2);
        engine.gemv(2, a.transpose(), view(1, 1), 1, Floats.of(y));
        assertThat(y).containsExactly(7, 10);
    }

    @Test
    void scoresAndRanks() {
        FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(view(1, 0, 0, 2, 0, 0, 3, 4, 0, 2), 5, 2));
        Floats query = Floats.of(new float[] {0, 1});
        int[] ids = new int[6];
        float[] scores = new float[6];
        assertThat(engine.topK(Metric.COSINE, query, corpus, ids, scores)).isEqualTo(5);
        assertThat(ids).startsWith(1, 4, 3, 0, 2);
        assertThat(scores).startsWith(1, 1, 0.8f, 0, Float.NaN);

        FloatCorpus some = corpus.withIds(4, 3, 0).withFilter(BitSet.valueOf(new long[] {0b01111}));
        engine.score(Metric.SQUARED_DISTANCE, query, some, Floats.of(scores, 0, 3));
        assertThat(scores).startsWith(Float.NaN, 18, 2);
        engine.score(Metric.COSINE, query, corpus.withNorms(view(1, 2, 0, 8, 2)).withIds(3), Floats.of(scores, 0, 1));
        assertThat(scores).startsWith(0.5f);

        FloatCorpus bytes = FloatCorpus.of(ByteMatrix.of(new byte[] {-128, 1, 5, 127}, 2, 2));
        assertThat(engine.topK(Metric.DOT, FloatMatrix.of(new float[] {1, 0, -1, 0}, 2, 2), bytes, 3, ids, scores))
                .isEqualTo(2);
        assertThat(new float[] {ids[0], scores[0], ids[3], scores[3]}).containsExactly(1, 5, 0, 128);
    }

    @Test
    void refusesBadArguments() {
        float[] four = new float[4];
        FloatMatrix square = FloatMatrix.of(four, 2, 2);
        FloatCorpus corpus = FloatCorpus.of(square);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.add(A, four, four))
                .withMessage("a has 2 elements but b has 4");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.add(view(A), Floats.of(four, 0, 2), Floats.of(four, 1, 2)))
                .withMessageContaining("partly overlaps b");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.gemv(four, A, A, 2, 2))
                .withMessageContaining("y overlaps x");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.rmsNorm(four, four, 0, new float[4], 2, 2))
                .withMessage("gain has 4 elements but in has 2 columns");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.rmsNorm(square, null, -1, square))
                .withMessageContaining("epsilon");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.score(Metric.DOT, view(1), corpus, view(A)))
                .withMessageContaining("a query has 1 elements");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> engine.score(Metric.DOT, view(A), corpus, Floats.of(four, 2, 2)))
                .withMessageContaining("overlaps the corpus");
        assertThatThrownBy(() -> engine.topK(Metric.DOT, view(A), corpus.withIds(0, 2), new int[1], new float[1]))
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageContaining("ids[1] is 2");
    }
}
