package dev.himada.kernels.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.internal.memory.Element;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.reduce.Reduction;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares the exact sums with the order in {@link IsaKernels}, written out with an array of lanes. */
class ExactSumTest {
    private static final int A_OFFSET = 3;
    private static final int B_OFFSET = 5;

    private final double[] doubles =
            new Random(1).doubles(IsaKernels.PIECE + B_OFFSET, -1, 1).toArray();

    @ParameterizedTest
    @EnumSource(names = {"DOT", "SQUARED_DISTANCE", "SUM"})
    void followsTheDefinedOrder(Reduction.Op op) {
        float[] floats = new float[doubles.length];
        for (int i = 0; i < floats.length; i++) {
            floats[i] = (float) doubles[i];
        }
        Reduction<float[]> f32 = (Reduction<float[]>) ScalarLoaderF32Heap.load(op, true);
        Reduction<double[]> f64 = (Reduction<double[]>) ScalarLoaderF64Heap.load(op, true);
        IntStream.concat(IntStream.range(0, 200), IntStream.of(4095, 4096, 4097, 12_345, IsaKernels.PIECE))
                .forEach(n -> {
                    assertThat(f32.reduce(floats, A_OFFSET, floats, B_OFFSET, n))
                            .as("f32 of %d", n)
                            .isEqualTo(defined(Element.F32, op, n));
                    assertThat(f64.reduce(doubles, A_OFFSET, doubles, B_OFFSET, n))
                            .as("f64 of %d", n)
                            .isEqualTo(defined(Element.F64, op, n));
                });
    }

    private double defined(Element type, Reduction.Op op, int n) {
        double total = 0;
        for (int start = 0; start < n; start += 4096) {
            double[] lanes = new double[256 / type.bytes()];
            for (int i = start; i < Math.min(n, start + 4096); i++) {
                double a = type.round(doubles[A_OFFSET + i]);
                double b = type.round(doubles[B_OFFSET + i]);
                double difference = type.round(a - b);
                double term = op == Reduction.Op.SUM ? a : op == Reduction.Op.DOT ? a * b : difference * difference;
                lanes[i % lanes.length] = type.round(lanes[i % lanes.length] + type.round(term));
            }
            for (int half = lanes.length / 2; half > 0; half /= 2) {
                for (int j = 0; j < half; j++) {
                    lanes[j] = type.round(lanes[j] + lanes[j + half]);
                }
            }
            total = type.round(total + lanes[0]);
        }
        return total;
    }
}
