package dev.himada.kernels.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.leaf.Leaves;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExpTest {
    private static final int N = 20_000;

    private static final double[] LIMITS = {Double.NaN, Double.NEGATIVE_INFINITY, -1e30, -746, -0.0, 0};

    @Test
    void f32IsWithinTwoUlpAndTailsHaveTheSameBits() {
        float[] in = new float[N];
        Random random = new Random(1);
        for (int i = 0; i < N; i++) {
            in[i] = i < LIMITS.length ? (float) LIMITS[i] : random.nextFloat(-115, 0);
        }
        for (Leaves<float[]> leaves : List.of(new LeavesF32WideHeap(), new LeavesF32NarrowHeap())) {
            float[] out = new float[N];
            leaves.elementwise(Elementwise.Op.EXP_SHIFTED).map(in, 0, in, 0, out, 0, N, 0, 0);
            for (int i = 0; i < N; i++) {
                float expected = (float) StrictMath.exp(in[i]);
                assertThat(out[i])
                        .isCloseTo(expected, within(i < LIMITS.length ? 0 : 2 * Math.ulp(expected)))
                        .isEqualTo(Float.valueOf(ExpF32.exp(in[i])));
            }
        }
    }

    @Test
    void f64IsWithinTwoUlpAndTailsHaveTheSameBits() {
        double[] in = new Random(2).doubles(N, -755, 0).toArray();
        System.arraycopy(LIMITS, 0, in, 0, LIMITS.length);
        for (Leaves<double[]> leaves : List.of(new LeavesF64WideHeap(), new LeavesF64NarrowHeap())) {
            double[] out = new double[N];
            leaves.elementwise(Elementwise.Op.EXP_SHIFTED).map(in, 0, in, 0, out, 0, N, 0, 0);
            for (int i = 0; i < N; i++) {
                double expected = StrictMath.exp(in[i]);
                assertThat(out[i])
                        .isCloseTo(expected, within(i < LIMITS.length ? 0 : 2 * Math.ulp(expected)))
                        .isEqualTo(Double.valueOf(ExpF64.exp(in[i])));
            }
        }
    }
}
