package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Storage;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Grouped heads, narrow caches and long contexts. */
class AttentionTest {
    @TempDir
    Path home;

    private final Random random = new Random(29);

    /** Pins the threaded variant of a back end. */
    private AdaptiveEngine engine(String prefix) {
        String variant;
        try (AdaptiveEngine all =
                AdaptiveEngine.builder().home(home).threads(3).frozen(true).start()) {
            all.tune("attention.f32", Storage.HEAP, 1, 1, 1);
            variant = all.variants("attention.f32").stream()
                    .map(Object::toString)
                    .filter(name -> name.startsWith(prefix) && name.endsWith("-mt") && !name.contains("exact"))
                    .findFirst()
                    .orElseThrow();
        }
        AdaptiveEngine engine = AdaptiveEngine.builder()
                .home(home)
                .threads(3)
                .pin("attention.f32", variant)
                .start();
        engine.tune("attention.f32", Storage.HEAP, 1, 1, 1);
        return engine;
    }

    /** Returns multiples of an eighth, which both narrow encodings hold exactly. */
    private FloatMatrix eighths(int rows, int cols) {
        float[] values = new float[rows * cols];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextInt(-16, 17) / 8f;
        }
        return FloatMatrix.of(values, rows, cols);
    }

    private static float[] plain(FloatMatrix q, FloatMatrix k, FloatMatrix v, int heads, boolean causal) {
        int depth = q.cols() / heads, group = q.cols() / k.cols(), cols = v.cols() * group / heads;
        float[] out = new float[q.rows() * heads * cols];
        for (int row = 0; row < q.rows(); row++) {
            for (int head = 0; head < heads; head++) {
                double total = 0;
                double[] sums = new double[cols];
                for (int key = 0; key < k.rows() - (causal ? q.rows() - 1 - row : 0); key++) {
                    double product = 0;
                    for (int j = 0; j < depth; j++) {
                        product += q.get(row, head * depth + j) * k.get(key, head / group * depth + j);
                    }
                    double weight = Math.exp(product / Math.sqrt(depth));
                    total += weight;
                    for (int j = 0; j < cols; j++) {
                        sums[j] += weight * v.get(key, head / group * cols + j);
                    }
                }
                for (int j = 0; j < cols; j++) {
                    out[(row * heads + head) * cols + j] = (float) (sums[j] / total);
                }
            }
        }
        return out;
    }

    @ParameterizedTest
    @ValueSource(strings = {"scalar", "native"})
    void groupedHeadsOnFullAndNarrowCachesMatchAPlainLoop(String backend) {
        try (AdaptiveEngine engine = engine(backend)) {
            for (int round = 0; round < 60; round++) {
                int keyHeads = random.nextInt(1, 4),
                        heads = keyHeads * random.nextInt(1, 8),
                        tokens = random.nextInt(1, round % 4 == 0 ? 60 : 7);
                int keys = tokens + random.nextInt(round % 3 == 0 ? 900 : 90),
                        depth = random.nextInt(1, 70),
                        cols = random.nextInt(1, 90);
                boolean causal = random.nextBoolean();
                FloatMatrix q = eighths(tokens, heads * depth),
                        k = eighths(keys, keyHeads * depth),
                        v = eighths(keys, keyHeads * cols);
                AttentionLayout layout = causal ? AttentionLayout.heads(heads).causal() : AttentionLayout.heads(heads);
                float[] expected = plain(q, k, v, heads, causal), out = new float[expected.length];

                engine.attention(q, k, v, layout, FloatMatrix.of(out, tokens, heads * cols));
                assertThat(out).as("round %d", round).containsExactly(expected, within(1e-4f));

                Arrays.fill(out, Float.NaN);
                Encoding encoding = round % 2 == 0 ? Encoding.F16 : Encoding.BF16;
                engine.attention(
                        q,
                        EncodedMatrix.encode(k, encoding),
                        EncodedMatrix.encode(v, encoding),
                        layout,
                        FloatMatrix.of(out, tokens, heads * cols));
                assertThat(out).as("round %d in %s", round, encoding).containsExactly(expected, within(1e-4f));
            }
        }
    }

    @Test
    void eachSequenceOfABatchReadsItsOwnRowsOfANarrowCache() {
        FloatMatrix q = eighths(12, 4 * 5), k = eighths(12, 2 * 5), v = eighths(12, 2 * 3);
        float[] out = new float[12 * 12];
        try (AdaptiveEngine engine = engine("native")) {
            engine.attention(
                    q,
                    EncodedMatrix.encode(k, Encoding.F16),
                    EncodedMatrix.encode(v, Encoding.F16),
                    AttentionLayout.heads(4).sequences(5, 0, 7),
                    FloatMatrix.of(out, 12, 12));
        }
        assertThat(Arrays.copyOfRange(out, 5 * 12, out.length))
                .containsExactly(
                        plain(q.slice(5, 0, 7, 20), k.slice(5, 0, 7, 10), v.slice(5, 0, 7, 6), 4, false),
                        within(1e-4f));
    }

    @ParameterizedTest
    @ValueSource(strings = {"scalar", "native"})
    void theGreatestValuesDoNotOverflowButAnInfinityShows(String backend) {
        try (AdaptiveEngine engine = engine(backend)) {
            for (int round = 0; round < 40; round++) {
                int keys = 3 + 77 * round, tokens = round % 2 == 0 ? 1 : 70;
                float[] values = new float[3 * keys], out = new float[3 * tokens];
                for (int i = 0; i < values.length; i++) {
                    values[i] = i % 3 == 1 ? -Float.MAX_VALUE : Float.MAX_VALUE;
                }
                values[2] = round % 4 < 2 ? Float.MAX_VALUE : Float.POSITIVE_INFINITY;
                engine.attention(
                        eighths(tokens, 1),
                        eighths(keys, 1),
                        FloatMatrix.of(values, keys, 3),
                        AttentionLayout.heads(1),
                        FloatMatrix.of(out, tokens, 3));
                for (int i = 0; i < out.length; i++) {
                    assertThat(out[i]).isCloseTo(values[i % 3], within(1e35f));
                }
            }
        }
    }

    @Test
    void appendingLeavesEveryEarlierCacheAsItWas() {
        FloatMatrix rows = eighths(300, 3);
        EncodedMatrix cache = EncodedMatrix.ofF16(new short[0], 0, 3);
        for (int row = 0; row < 300; row++) {
            cache = cache.append(rows.slice(row, 0, 1, 3));
        }
        EncodedMatrix shared = cache;
        EncodedMatrix left = shared.append(FloatMatrix.of(new float[] {1, 2, 3}, 1, 3));
        EncodedMatrix right = shared.append(FloatMatrix.of(new float[] {4, 5, 6}, 1, 3));
        assertThatThrownBy(() -> left.append(FloatMatrix.of(new float[] {1, 1e9f, 3}, 1, 3)))
                .hasMessageContaining("65504");
        assertThatThrownBy(() -> left.append(eighths(1, 2))).hasMessageContaining("rows of 2");

        assertThat(shared.rows()).isEqualTo(300);
        assertThat(left.decode(300)).containsExactly(1, 2, 3);
        assertThat(right.decode(300)).containsExactly(4, 5, 6);
        for (int row = 0; row < 300; row++) {
            assertThat(right.decode(row))
                    .containsExactly(rows.get(row, 0), rows.get(row, 1), rows.get(row, 2))
                    .isEqualTo(left.decode(row));
        }
    }

    @Test
    void headsFollowFromTheColumnsAndOtherOperandsAreRefused() {
        float[] result = new float[4];
        FloatMatrix q = FloatMatrix.of(new float[] {1, 0, 0, 1}, 1, 4), out = FloatMatrix.of(result, 1, 4);
        FloatMatrix k = FloatMatrix.of(new float[] {1, 0}, 1, 2), v = FloatMatrix.of(new float[] {5, 7}, 1, 2);
        AttentionLayout two = AttentionLayout.heads(2);
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start()) {
            engine.attention(q, k, v, two, out);
            EncodedMatrix half = EncodedMatrix.encode(k, Encoding.F16);
            EncodedMatrix inOut =
                    EncodedMatrix.ofF16(Bytes.of(MemorySegment.ofArray(result).asSlice(4, 4)), 1, 2);

            assertThatThrownBy(() -> engine.attention(q, eighths(1, 3), v, two, out))
                    .hasMessageContaining("k needs heads of 2 columns");
            assertThatThrownBy(() -> engine.attention(q, k, v, two, out.slice(0, 0, 1, 2)))
                    .hasMessageContaining("each group of heads");
            assertThatThrownBy(() -> engine.attention(q, half, EncodedMatrix.encode(v, Encoding.BF16), two, out))
                    .hasMessageContaining("both must be F16");
            assertThatThrownBy(() -> engine.attention(q, half, inOut, two, out))
                    .hasMessageStartingWith("out overlaps v");
        }
        assertThat(result).containsExactly(5, 7, 5, 7);
    }
}
