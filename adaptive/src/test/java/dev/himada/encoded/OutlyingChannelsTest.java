package dev.himada.encoded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.api.Activation;
import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds products on narrow weights to their true values. EveryVariantTest holds each variant to the rounding that is checked here. */
class OutlyingChannelsTest {
    private static final int M = 8;
    private static final int K = 4224;
    private static final int N = 40;

    private static AdaptiveEngine usual;
    private static AdaptiveEngine deterministic;

    @BeforeAll
    static void start(@TempDir Path first, @TempDir Path second) {
        usual = Engines.quiet(first).start();
        deterministic = Engines.quiet(second).deterministic(true).start();
    }

    @AfterAll
    static void stop() {
        usual.close();
        deterministic.close();
    }

    private static float[] product(AdaptiveEngine engine, float[] a, FloatWeights w) {
        int m = a.length / w.rows();
        float[] c = new float[m * w.cols()];
        engine.matmul(FloatMatrix.of(a, m, w.rows()), w, FloatMatrix.of(c, m, w.cols()));
        return c;
    }

    /** Takes a row of K weights for each output. */
    private static FloatWeights pack(float[] w, Encoding encoding) {
        return FloatWeights.pack(FloatMatrix.of(w, N, K).transpose(), encoding);
    }

    private static float[] onesAfter(float first) {
        float[] values = new float[128];
        Arrays.fill(values, 1);
        values[0] = first;
        return values;
    }

    /** Returns Gaussian rows of K in which one channel in a thousand is scaled. */
    private static float[] channels(int rows, float factor, long seed) {
        float[] values = Vectors.gaussian(rows * K, seed);
        for (int i = 0; i < values.length; i++) {
            values[i] *= i % K % 1000 == 130 ? factor : 1;
        }
        return values;
    }

    /** Returns the norm of the error over that of the true product. */
    private static double error(AdaptiveEngine engine, float[] a, float[] w, FloatWeights packed) {
        float[] c = product(engine, a, packed);
        double errors = 0;
        double squares = 0;
        for (int i = 0; i < c.length; i++) {
            double sum = 0;
            for (int p = 0; p < K; p++) {
                sum += (double) a[i / N * K + p] * w[i % N * K + p];
            }
            errors += (c[i] - sum) * (c[i] - sum);
            squares += sum * sum;
        }
        return Math.sqrt(errors / squares);
    }

    @ParameterizedTest
    @EnumSource(names = {"F16", "BF16", "INT8", "INT4"})
    void oneGreatValueInEitherFactorLeavesItsNeighboursAlone(Encoding encoding) {
        for (AdaptiveEngine engine : List.of(usual, deterministic)) {
            for (float[] firsts : new float[][] {{300, 0}, {1e30f, 0}, {0, 300}}) {
                FloatWeights w = FloatWeights.pack(FloatMatrix.of(onesAfter(firsts[1]), 128, 1), encoding);
                assertThat(product(engine, onesAfter(firsts[0]), w)[0]).isCloseTo(127, within(1.5f));
            }
        }
    }

    @Test
    void outliersAreAddedBeforeAlphaAndTheActivation() {
        FloatWeights w = FloatWeights.pack(FloatMatrix.of(onesAfter(-1), 128, 1), Encoding.INT8);
        FloatMatrix a = FloatMatrix.of(onesAfter(300), 1, 128);
        float[] c = {10};
        usual.matmul(2, a, w, 3, FloatMatrix.of(c, 1, 1));
        assertThat(c[0]).isCloseTo(2 * (127 - 300) + 30, within(2.5f));
        usual.matmulBias(a, w, Floats.of(new float[] {100}), Activation.RELU, FloatMatrix.of(c, 1, 1));
        assertThat(c[0]).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"F16", "BF16", "INT8", "INT4"})
    void outlyingChannelsCostLittlePrecision(Encoding encoding) {
        float[] plain = channels(N, 1, 2);
        double ordinary = error(usual, channels(M, 1, 1), plain, pack(plain, encoding));
        float[][] factors = {
            {1000, 0}, {1000, 1e-3f}, {1000, 0.03f}, {1000, 0.2f}, {1000, 1}, {1, 1000}, {1e-3f, 1000}, {0, 1000}
        };
        for (float[] factor : factors) {
            float[] w = channels(N, factor[1], 2);
            FloatWeights packed = pack(w, encoding);
            for (AdaptiveEngine engine : List.of(usual, deterministic)) {
                assertThat(error(engine, channels(M, factor[0], 1), w, packed))
                        .as("activations times %s and weights times %s", factor[0], factor[1])
                        .isLessThan(2 * ordinary);
            }
        }
    }

    @Test
    void oneHugeWeightDoesNotCoarsenTheOtherColumns() {
        float[] a = channels(M, 1, 1);
        float[] w = channels(N, 1, 2);
        float[] before = product(deterministic, a, pack(w, Encoding.INT8));
        w[5] = 1e4f;
        float[] after = product(deterministic, a, pack(w, Encoding.INT8));
        assertThat(Arrays.copyOfRange(after, 1, N)).containsExactly(Arrays.copyOfRange(before, 1, N));
    }

    /** The weights of a file are taken as true, so the whole error is that of the activations. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theyCostLittlePrecisionOnGgufWeights(boolean nibbles) {
        Random random = new Random(3);
        ByteBuffer blocks =
                ByteBuffer.allocate(N * K / 32 * (nibbles ? 18 : 34)).order(ByteOrder.LITTLE_ENDIAN);
        for (int block = 0; blocks.hasRemaining(); block++) {
            byte[] codes = new byte[nibbles ? 16 : 32];
            random.nextBytes(codes);
            for (int p = 0; p < 32; p++) {
                if ((block * 32 + p) % K % 1000 == 130) {
                    codes[p % codes.length] = (byte) (nibbles ? 0x88 : 0);
                }
            }
            blocks.putShort(Float.floatToFloat16(1 + random.nextFloat())).put(codes);
        }
        Bytes bytes = Bytes.of(blocks.array());
        EncodedMatrix file = nibbles ? EncodedMatrix.ofGgufQ4(bytes, N, K) : EncodedMatrix.ofGgufQ8(bytes, N, K);
        float[] w = new float[N * K];
        for (int j = 0; j < N; j++) {
            System.arraycopy(file.decode(j), 0, w, j * K, K);
        }
        FloatWeights packed = FloatWeights.packTransposed(file);
        for (AdaptiveEngine engine : List.of(usual, deterministic)) {
            assertThat(error(engine, channels(M, 1000, 1), w, packed))
                    .isLessThan(1.5 * error(engine, channels(M, 1, 1), w, packed));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"INT8", "INT4"})
    void aRowDoesNotDependOnItsBatch(Encoding encoding) {
        float[] a = channels(M, 1000, 1);
        System.arraycopy(channels(1, 1, 4), 0, a, K, K);
        FloatWeights w = pack(channels(N, 1, 2), encoding);
        float[] all = product(deterministic, a, w);
        for (int i = 0; i < M; i++) {
            assertThat(product(deterministic, Arrays.copyOfRange(a, i * K, (i + 1) * K), w))
                    .containsExactly(Arrays.copyOfRange(all, i * N, (i + 1) * N));
        }
    }

    /** A product with the identity shows what each activation was rounded to. */
    @ParameterizedTest
    @CsvSource({"INT8, 128, 16", "INT4, 32, 8"})
    void activationsAreRoundedAsDocumented(Encoding encoding, int block, int most) {
        int k = 2 * block + 11;
        float[] identity = new float[k * k];
        IntStream.range(0, k).forEach(p -> identity[p * k + p] = 1);
        FloatWeights w = FloatWeights.pack(FloatMatrix.of(identity, k, k), encoding);
        Random random = new Random(5);
        float[] a = new float[200 * k];
        for (int i = 0; i < a.length; i += k) {
            double density = random.nextBoolean() ? 1 : random.nextDouble();
            double share = random.nextDouble(0.3);
            int spread = 1 + random.nextInt(30);
            for (int p = 0; p < k; p++) {
                float x = random.nextDouble() < density ? (float) random.nextGaussian() : 0;
                a[i + p] = random.nextDouble() < share ? Math.scalb(x, random.nextInt(spread)) : x;
            }
        }
        for (AdaptiveEngine engine : List.of(usual, deterministic)) {
            float[] c = product(engine, a, w);
            for (int i = 0; i < a.length; i += k) {
                for (int from = i; from < i + k; from += block) {
                    int to = Math.min(from + block, i + k);
                    checkBlock(Arrays.copyOfRange(a, from, to), Arrays.copyOfRange(c, from, to), most);
                }
            }
        }
    }

    private static void checkBlock(float[] given, float[] rounded, int most) {
        double[] sorted = IntStream.range(0, given.length)
                .mapToDouble(p -> Math.abs(given[p]))
                .filter(x -> x > 0)
                .sorted()
                .toArray();
        double cut = sorted.length == 0 ? 0 : 16 * sorted[sorted.length - 1 - Math.min(most, sorted.length / 2)];
        double peak = Arrays.stream(sorted).filter(x -> x < cut).max().orElse(0);
        assertThat(IntStream.range(0, given.length).filter(p -> {
                    double size = Math.abs(given[p]);
                    return !(Math.abs(rounded[p] - given[p]) <= 1e-6 * size + (size < cut ? peak / 127 : 0));
                }))
                .as("the wrong elements of %s", Arrays.toString(given))
                .isEmpty();
    }
}
