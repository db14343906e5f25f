package dev.himada.kernels.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.kernels.platform.InstructionSet;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.FormulaTableF32;
import dev.himada.ops.map.FormulaTableF64;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.ByteDot;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.score.ScoreTiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the conformance harness cannot reach through the variants, or only samples. */
class NativeKernelsTest {
    private final Random random = new Random(1);
    private final List<InstructionSet> sets = new ArrayList<>();
    private Binary binary;

    @BeforeEach
    void load() throws UnavailableException {
        binary = NativeBackend.library().binary();
        Arrays.stream(InstructionSet.values())
                .filter(set -> binary.runs(set.label()))
                .forEach(sets::add);
    }

    @Test
    void byteDotIsExactWithAndWithoutExtensions() {
        byte[] a = new byte[700];
        byte[] b = new byte[700];
        random.nextBytes(a);
        random.nextBytes(b);
        Arrays.fill(a, 0, 70, Byte.MIN_VALUE);
        Arrays.fill(b, 0, 70, Byte.MIN_VALUE);
        for (InstructionSet set : sets) {

            for (ByteDot<byte[]> dot : List.of(
                    new NativeCallsI8Heap.Dot(binary.address("dot_" + set.label() + "_i8")),
                    this.<ByteDot<byte[]>>kernel(set, Symbols.Form.USUAL, ByteDot.Op.DOT, Element.I8))) {
                long expected = 0;
                for (int n = 0; n < a.length; n++) {
                    assertThat(dot.dot(a, 0, b, 0, n))
                            .as("%s, %d bytes", set, n)
                            .isEqualTo(expected);
                    expected += (long) a[n] * b[n];
                }
            }
        }
    }

    @Test
    void exactFunctionsGiveTheDefinedBitsAtEveryMagnitude() {
        int n = 30_000;
        float[] floats = new float[n];
        double[] doubles = new double[n];
        for (int i = 0; i < n; i++) {
            floats[i] = i % 2 == 0 ? Float.intBitsToFloat(random.nextInt()) : random.nextFloat(-110, 110);
            doubles[i] = i % 2 == 0
                    ? Double.longBitsToDouble(random.nextLong())
                    : random.nextDouble(-760, 760) / (i % 4 == 1 ? 1 : 40);
        }
        for (MapOperation op : MapOperation.published()) {
            float[] expectedFloats = new float[n];
            double[] expectedDoubles = new double[n];
            for (int i = 0; i < n; i++) {
                expectedFloats[i] = FormulaTableF32.of(op).apply(floats[i], floats[i], -2, 3);
                expectedDoubles[i] = FormulaTableF64.of(op).apply(doubles[i], doubles[i], -2, 3);
            }
            for (InstructionSet set : sets) {
                float[] outFloats = new float[n];
                double[] outDoubles = new double[n];
                this.<Elementwise<Object>>kernel(set, Symbols.Form.EXACT, op, Element.F32)
                        .map(floats, 0, floats, 0, outFloats, 0, n, -2, 3);
                this.<Elementwise<Object>>kernel(set, Symbols.Form.EXACT, op, Element.F64)
                        .map(doubles, 0, doubles, 0, outDoubles, 0, n, -2, 3);
                assertThat(Arrays.mismatch(outFloats, expectedFloats))
                        .as("%s %s f32", set, op)
                        .isEqualTo(-1);
                assertThat(Arrays.mismatch(outDoubles, expectedDoubles))
                        .as("%s %s f64", set, op)
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void aScoreDependsOnNeitherItsAddressNorItsPlaceInATile() {
        int count = 19;
        RowBlock block = new RowBlock();
        Arrays.setAll(block.ids, i -> i);
        for (int cols : new int[] {3, 37, 384, 2_049, 32_768}) {
            // An odd stride gives the copies every alignment.
            int stride = (cols + 1) | 1;
            float[] rows = copies(cols, stride, count);
            float[] queries = copies(cols, stride, RowBlock.QUERIES);
            for (InstructionSet set : sets) {
                for (ScoreTiles.Op op : ScoreTiles.Op.values()) {
                    ScoreTiles tiles = kernel(set, Symbols.Form.USUAL, op, Element.F32);
                    List<Double> scores = new ArrayList<>();
                    for (int height = 1; height <= RowBlock.QUERIES; height++) {
                        Arrays.fill(block.scores, Double.NaN);
                        block.size = count - height;
                        tiles.score(
                                Memory.of(queries),
                                0,
                                stride,
                                height,
                                new Corpus(Memory.of(rows), (long) height * stride, stride, block.size, cols, false),
                                block);
                        for (int q = 0; q < height; q++) {
                            Arrays.stream(block.scores, q * RowBlock.ROWS, q * RowBlock.ROWS + count - height)
                                    .forEach(scores::add);
                        }
                    }
                    assertThat(scores)
                            .as("%s %s, %d columns", set, op, cols)
                            .doesNotContain(Double.NaN)
                            .containsOnly(scores.getFirst());
                }
            }
        }
    }

    private float[] copies(int cols, int stride, int count) {
        float[] matrix = new float[count * stride];
        Arrays.fill(matrix, Float.NaN);
        for (int j = 0; j < cols; j++) {
            float value = random.nextFloat(-1, 1);
            for (int i = 0; i < count; i++) {
                matrix[i * stride + j] = value;
            }
        }
        return matrix;
    }

    @SuppressWarnings("unchecked")
    private <K> K kernel(InstructionSet set, Symbols.Form form, KernelOperation<?> operation, Element type) {
        return (K) new NativeKernels(binary, set, form, 0).load(operation, type, type, Storage.HEAP);
    }
}
