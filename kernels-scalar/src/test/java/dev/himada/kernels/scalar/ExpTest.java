package dev.himada.kernels.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class ExpTest {
    @Test
    void f32IsWithinTwoUlpFromUnderflowToOverflow() {
        double worst = new Random(1)
                .doubles(500_000, -105, 88.72)
                .map(x -> (float) x)
                .map(x -> Math.abs(ExpF32.exp((float) x) - StrictMath.exp(x)) / Math.ulp((float) StrictMath.exp(x)))
                .max()
                .orElseThrow();
        assertThat(worst).isLessThanOrEqualTo(2);
    }

    @Test
    void f64IsWithinTwoUlpFromUnderflowToOverflow() {
        double worst = new Random(2)
                .doubles(500_000, -746, 709.78)
                .map(x -> Math.abs(ExpF64.exp(x) - StrictMath.exp(x)) / Math.ulp(StrictMath.exp(x)))
                .max()
                .orElseThrow();
        assertThat(worst).isLessThanOrEqualTo(2);
    }

    @Test
    void limitsAreExact() {
        double[] limits = {
            Double.NaN, Double.NEGATIVE_INFINITY, -1e30, -746, -0.0, 0, 709.79, 1e30, Double.POSITIVE_INFINITY
        };
        for (double x : limits) {
            assertThat(ExpF64.exp(x)).as("f64 exp(%s)", x).isEqualTo(Double.valueOf(StrictMath.exp(x)));
            assertThat(ExpF32.exp((float) x)).as("f32 exp(%s)", x).isEqualTo(Float.valueOf((float) StrictMath.exp(x)));
        }
        assertThat(ExpF32.exp(88.73f)).isInfinite();
    }
}
