package dev.himada.encoded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.Jvm;
import dev.himada.api.Activation;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncodedWeightsTest {
    private static final int M = 37;
    private static final int K = 300;
    private static final int N = 90;
    private static AdaptiveEngine engine;

    private final FloatMatrix a = FloatMatrix.of(Vectors.gaussian(M * K, 1), M, K);
    private final FloatMatrix w = FloatMatrix.of(Vectors.gaussian(K * N, 2), K, N);

    @BeforeAll
    static void start(@TempDir Path home) {
        engine = Engines.quiet(home).start();
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private float[] layer(FloatWeights weights) {
        float[] c = new float[M * N];
        engine.matmulBias(a, weights, Floats.of(Vectors.gaussian(N, 3)), Activation.GELU, FloatMatrix.of(c, M, N));
        return c;
    }

    @ParameterizedTest
    @CsvSource({"F16, 0.03", "BF16, 0.25", "INT8, 1.1", "INT4, 11"})
    void aLayerIsNearItsFullResult(Encoding encoding, float error) {
        float[] expected = layer(FloatWeights.pack(w));
        assertThat(layer(FloatWeights.pack(w, encoding)))
                .containsExactly(expected, within(error))
                .isNotEqualTo(expected);
        assertThat(layer(FloatWeights.packTransposed(EncodedMatrix.encode(w.transpose(), encoding))))
                .containsExactly(expected, within(error));
    }

    @Test
    void bitsAndValuesOutOfRangeAreRefused() {
        assertThatThrownBy(() -> FloatWeights.pack(w, Encoding.BINARY))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("BINARY");
        assertThatThrownBy(() -> FloatWeights.pack(FloatMatrix.of(new float[] {1, 7e4f}, 1, 2), Encoding.F16))
                .hasMessageContainingAll("70000", "row 0", "column 1");
    }

    /** AMX adds 8 KB to every signal frame, and the JVM takes a signal for a null check or a stack overflow. */
    public static final class SmallStacks {
        public static void main(String[] args) throws Exception {
            engine = AdaptiveEngine.start();
            EncodedWeightsTest test = new EncodedWeightsTest();
            FloatWeights weights = FloatWeights.pack(test.w, Encoding.BF16);
            float[] expected = test.layer(weights);
            engine.tune();
            Runnable work = () -> {
                for (int i = 0; i < 20; i++) {
                    assertThat(test.deepest(weights)).containsExactly(expected, within(1e-3f));
                    if (i % 5 == 0) {
                        System.gc();
                    }
                }
            };
            for (int i = 0; i < 2; i++) {
                FutureTask<Void> task = new FutureTask<>(work, null);
                (i == 0 ? Thread.ofPlatform().stackSize(160 << 10) : Thread.ofVirtual()).start(task);
                task.get();
            }
            System.out.println("survived");
        }
    }

    /** Overflows the stack, and then computes a layer a little way back from its end. */
    private float[] deepest(FloatWeights weights) {
        int[] depth = {0};
        try {
            descend(depth, Integer.MAX_VALUE, weights);
        } catch (StackOverflowError expected) {
            // The depth is known now.
        }
        return descend(new int[1], depth[0] / 8, weights);
    }

    private float[] descend(int[] depth, int limit, FloatWeights weights) {
        return ++depth[0] < limit ? descend(depth, limit, weights) : layer(weights);
    }

    @Test
    void tilesWorkOnSmallStacks(@TempDir Path home) throws Exception {
        assertThat(Jvm.run(home, SmallStacks.class, List.of("-XX:TieredStopAtLevel=1"))
                        .out())
                .contains("survived");
    }
}
