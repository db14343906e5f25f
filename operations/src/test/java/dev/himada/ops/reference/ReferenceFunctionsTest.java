package dev.himada.ops.reference;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;
import static java.math.BigDecimal.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Holds the references to series in 70 decimal digits. */
class ReferenceFunctionsTest {
    private static final MathContext DIGITS = new MathContext(70);
    private static final BigDecimal PI = new BigDecimal("3.14159265358979323846264338327950288");

    @Property(seed = "1", tries = 400)
    void expSigmoidAndTanhAreGoodToATenthOfAnUlp(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double x =
                Math.scalb(random.nextDouble(-1, 1), random.nextBoolean() ? random.nextInt(10) : -random.nextInt(40));
        BigDecimal e = exp(new BigDecimal(x));
        BigDecimal square = e.multiply(e, DIGITS);
        assertThat(ulps(ReferenceFunctions.exp(x), e)).as("exp %s", x).isLessThan(0.1);
        assertThat(ulps(ReferenceFunctions.sigmoid(x), e.divide(e.add(ONE), DIGITS)))
                .as("sigmoid %s", x)
                .isLessThan(0.1);
        assertThat(ulps(ReferenceFunctions.tanh(x), square.subtract(ONE).divide(square.add(ONE), DIGITS)))
                .as("tanh %s", x)
                .isLessThan(0.1);
    }

    @Property(seed = "1", tries = 200)
    void theNormalDistributionIsGoodToAnUlpOfOne(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double x = random.nextDouble(-1, 1) * (random.nextBoolean() ? 2 : 9);
        BigDecimal square = new BigDecimal(x).pow(2);
        BigDecimal term = new BigDecimal(x);
        BigDecimal sum = ZERO;
        for (int n = 3; n < 400; n += 2) {
            sum = sum.add(term, DIGITS);
            term = term.multiply(square).divide(BigDecimal.valueOf(n), DIGITS);
        }
        BigDecimal scale = TWO.multiply(PI).multiply(exp(square)).sqrt(DIGITS);
        BigDecimal error =
                sum.divide(scale, DIGITS).add(new BigDecimal("0.5")).subtract(new BigDecimal(ErrorFunctions.normal(x)));
        assertThat(error.abs().doubleValue()).as("at %s", x).isLessThan(Math.ulp(1d));
    }

    @Test
    void theLimitsAreRight() {
        double infinity = Double.POSITIVE_INFINITY;
        assertThat(DoubleStream.of(-infinity, -750, 710, infinity)
                        .map(x -> ReferenceFunctions.exp(x).high()))
                .containsExactly(0d, 0d, infinity, infinity);
        assertThat(DoubleStream.of(-infinity, 0, infinity)
                        .map(x -> ReferenceFunctions.sigmoid(x).high()))
                .containsExactly(0d, 0.5, 1d);
        assertThat(DoubleStream.of(-infinity, -0.0, infinity)
                        .map(x -> ReferenceFunctions.tanh(x).high()))
                .containsExactly(-1d, -0.0, 1d);
        assertThat(DoubleStream.of(-Double.MAX_VALUE, 0, Double.MAX_VALUE).map(ErrorFunctions::normal))
                .containsExactly(0d, 0.5, 1d);
    }

    private static double ulps(DoubleDouble actual, BigDecimal exact) {
        BigDecimal error =
                new BigDecimal(actual.high()).add(new BigDecimal(actual.low())).subtract(exact);
        return Math.abs(error.doubleValue()) / Math.ulp(exact.doubleValue());
    }

    private static BigDecimal exp(BigDecimal x) {
        BigDecimal small = x.divide(BigDecimal.valueOf(1024), DIGITS);
        BigDecimal sum = ONE;
        for (int n = 40; n >= 1; n--) {
            sum = ONE.add(sum.multiply(small).divide(BigDecimal.valueOf(n), DIGITS));
        }
        return sum.pow(1024, DIGITS);
    }
}
