package dev.himada.kernels.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Equal inputs must tie wherever they lie, which the error bounds of conformance do not show. */
class CurveTest {
    private static final int N = 4096;
    private static final double[] LIMITS = {
        Double.NaN, Double.POSITIVE_INFINITY, 1e300, 1e30, 746, 104, 1e-42, 1e-320, 0
    };

    @ParameterizedTest
    @EnumSource(Curve.class)
    void f32VectorsHaveTheBitsOfTheTail(Curve curve) {
        double[] values = inputs(curve);
        float[] in = new float[N];
        for (int i = 0; i < N; i++) {
            in[i] = (float) values[i];
        }
        for (var leaf : List.of(LeavesF32WideHeap.curve(curve), LeavesF32NarrowHeap.curve(curve))) {
            float[] whole = new float[N];
            float[] singly = new float[N];
            leaf.map(in, 0, in, 0, whole, 0, N, 0, 0);
            for (int i = 0; i < N; i++) {
                leaf.map(in, i, in, i, singly, i, 1, 0, 0);
            }
            assertThat(whole).isEqualTo(singly);
        }
    }

    @ParameterizedTest
    @EnumSource(Curve.class)
    void f64VectorsHaveTheBitsOfTheTail(Curve curve) {
        double[] values = inputs(curve);
        double[] in = new double[N];
        for (int i = 0; i < N; i++) {
            in[i] = values[i];
        }
        for (var leaf : List.of(LeavesF64WideHeap.curve(curve), LeavesF64NarrowHeap.curve(curve))) {
            double[] whole = new double[N];
            double[] singly = new double[N];
            leaf.map(in, 0, in, 0, whole, 0, N, 0, 0);
            for (int i = 0; i < N; i++) {
                leaf.map(in, i, in, i, singly, i, 1, 0, 0);
            }
            assertThat(whole).isEqualTo(singly);
        }
    }

    private static double[] inputs(Curve curve) {
        Random random = new Random(1);
        double[] values = new double[N];
        for (int i = 0; i < N; i++) {
            double size =
                    i / 2 < LIMITS.length ? LIMITS[i / 2] : Math.scalb(random.nextDouble(), random.nextInt(-8, 11));
            values[i] = i % 2 == 0 || curve == Curve.EXP_SHIFTED ? -size : size;
        }
        return values;
    }
}
