package dev.himada.kernels.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.Explanation;
import dev.himada.api.Device;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Family;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.conformance.Conformance;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.device.Accelerator;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.score.SearchRequest;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The variants that multiply halves in the place of floats. */
@ParameterizedClass
@ValueSource(strings = {"opencl", "cuda"})
class TensorCoreTest {
    private final AdaptiveEngine engine;
    private final Accelerator gpu;

    TensorCoreTest(String kind, @TempDir Path home) {
        engine = Rig.on(kind, home).start();
        engine.pause();
        gpu = Internals.of(engine).accelerator().orElseThrow();
    }

    @AfterEach
    void close() {
        engine.close();
    }

    private <K> K kernel(Family<K> family, String suffix) {
        List<Variant<K>> variants = gpu.variants(family, Workers.NONE);
        String name = variants.getFirst().name() + suffix;
        return variants.stream()
                .filter(variant -> variant.name().equals(name))
                .findAny()
                .orElseThrow()
                .kernels()
                .apply(Storage.HEAP);
    }

    private float[] split(float[] a, float[] b, int m, int k, int n) {
        float[] c = new float[m * n];
        kernel(FamiliesF32.MATMUL, "-split").multiply(Gemm.<Object>dense(m, k, n, a, b, c));
        return c;
    }

    @Test
    void aSplitProductKeepsTheRulesOfEveryProduct() throws MismatchException {
        Conformance.verify(FamiliesF32.MATMUL, kernel(FamiliesF32.MATMUL, "-split"), Storage.HEAP, Depth.FULL);
    }

    @ParameterizedTest
    @ValueSource(ints = {40, 600})
    void aSplitProductWithTheIdentityIsExactAtAnyMagnitude(int side) {
        SplittableRandom random = new SplittableRandom(1);
        float[] identity = new float[side * side], a = new float[4 * side];
        for (int i = 0; i < side; i++) {
            identity[i * side + i] = 1;
        }
        for (int limit : new int[] {Float.floatToIntBits(1e9f), Float.floatToIntBits(Float.MAX_VALUE)}) {
            for (int i = 0; i < a.length; i++) {
                a[i] = (i % 2 == 0 ? 1 : -1) * Float.intBitsToFloat(random.nextInt(1, i % 3 == 0 ? 1 << 23 : limit));
            }
            assertThat(split(a, identity, 4, side, side)).containsExactly(a);
            assertThat(split(identity, a, side, side, 4)).containsExactly(a);
        }
        a[0] = Float.POSITIVE_INFINITY;
        assertThat(split(a, identity, 4, side, side)).startsWith(Float.POSITIVE_INFINITY, Float.NaN);
    }

    private String search(String suffix, Metric metric, float[] rows, Corpus corpus, int k) {
        int queries = 9;
        int[] ids = new int[queries * k];
        float[] scores = new float[ids.length];
        int found = SearchRequest.of(metric, Memory.of(rows), 0, corpus.cols(), queries, corpus)
                .select(k, ids, scores)
                .runOn(kernel(FamiliesF32.score(metric, false), suffix));
        return found + Arrays.toString(ids) + Arrays.toString(scores);
    }

    @ParameterizedTest
    @EnumSource(Metric.class)
    void everyScreenFindsWhatScoringAllRowsDoes(Metric metric) {
        int rows = 9001, cols = 19;
        SplittableRandom random = new SplittableRandom(2);
        for (String data : List.of("plain", "awkward", "off centre", "copies")) {
            float[] values = new float[rows * cols], norms = new float[rows];
            for (int i = 0; i < values.length; i++) {
                float x = (float) random.nextGaussian();
                int row = i / cols;
                values[i] = switch (data) {
                    case "awkward" ->
                        x
                                * (row % 400 < 5
                                        ? new float[] {0, 1e-30f, 1e30f, Float.NaN, 1e-10f}[row % 400]
                                        : 1 + row % 7);
                    case "off centre" -> x + 300;
                    case "copies" -> row % 40 == 1 && row > 40 ? values[i % cols + cols] : x;
                    default -> x;
                };
                norms[row] = row % 500 == 3 ? 0 : 1 + 9 * random.nextFloat();
            }
            BitSet filter = new BitSet();
            random.ints(rows, 0, rows - 100).forEach(filter::set);
            Corpus corpus = new Corpus(Memory.of(values), 0, cols, rows, cols, false);
            Corpus listed = corpus.withIds(
                    IntStream.range(0, 8000).map(i -> i * 7 % rows).toArray(), 8000);
            for (Corpus searched : List.of(
                    corpus,
                    corpus.withFilter(filter).withNorms(Memory.of(norms), 0),
                    listed.withFilter(filter),
                    corpus.withFilter(filter.get(0, 6)))) {
                for (int k : new int[] {5, 200}) {
                    String expected = search("-unscreened", metric, values, searched, k);
                    assertThat(search("", metric, values, searched, k))
                            .as("%s, k = %d", data, k)
                            .isEqualTo(expected);
                    assertThat(search("-f16", metric, values, searched, k))
                            .as("%s, k = %d", data, k)
                            .isEqualTo(expected);
                }
            }
        }
    }

    @Test
    void aResidentSearchIsRacedAndItsCodesFollowTheRows() {
        int rows = 70_001, cols = 64;
        Device device = engine.device();
        ResidentFloats corpus = device.upload(Rig.gaussian(rows, cols, 1)),
                query = device.upload(Rig.gaussian(1, cols, 2));
        BitSet filter = new BitSet();
        filter.set(1, rows);
        int[] ids = new int[1];
        for (int call = 0; call < 12; call++) {
            int planted = rows - 1 - 5000 * (call / 2);
            if (call % 2 == 0) {
                device.scale(query, 2 + call, corpus.slice(planted, 0, 1, cols));
                device.scale(query, 99, corpus.slice(0, 0, 1, cols));
            }
            device.topK(Metric.DOT, query, corpus, filter, 1, ids, new float[1]);
            assertThat(ids).containsExactly(planted);
        }
        Explanation race = engine.explainResident("score-dot.f32", 1, cols, rows, 1);
        assertThat(race.candidates())
                .hasSize(2)
                .allMatch(candidate -> candidate.nanos().isPresent());
        assertThat(race.selected()).isEqualTo(race.candidates().getFirst().name());
        assertThat(race.reason()).contains("fastest");
    }
}
