package dev.himada.internal.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.internal.memory.Element;
import java.math.BigDecimal;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PreciseSumTest {
    @Property(seed = "1", tries = 100)
    void agreesWithExactArithmeticFarBeyondADouble(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        PreciseSum sum = new PreciseSum(Element.F64);
        BigDecimal exact = BigDecimal.ZERO;
        for (int i = 0; i < 50; i++) {
            double a = random.nextDouble(-1, 1);
            double b = random.nextDouble(-1, 1);
            int times = random.nextInt(1, 4);
            sum.add(a, b, times);
            exact = exact.add(new BigDecimal(a).multiply(new BigDecimal(b)).multiply(new BigDecimal(times)));
        }
        sum.scale(0.3);
        Expected expected = sum.within(1);
        BigDecimal found = new BigDecimal(expected.value()).add(new BigDecimal(expected.low()));
        assertThat(exact.multiply(new BigDecimal(0.3)).subtract(found).abs().doubleValue())
                .isLessThan(1e-28);
    }

    @Test
    void allowsAnErrorOnlyOnceAPartialSumCouldRound() {
        PreciseSum sum = new PreciseSum(Element.F32);
        sum.add(1, 1, (1 << 24) - 1);
        assertThat(sum.within(128).error()).isZero();
        sum.add(-1, 1, 1);
        assertThat(sum.within(128).error()).isEqualTo(256);
    }

    @Test
    void leavesOverflowOpenButNotNaN() {
        PreciseSum sum = new PreciseSum(Element.F32);
        sum.add(Float.MAX_VALUE, 1, 1);
        assertThat(sum.within(128)).isEqualTo(Expected.ANYTHING);
        sum.add(0, Double.POSITIVE_INFINITY, 1);
        assertThat(sum.within(128)).isEqualTo(Expected.exactly(Double.NaN));
    }
}
