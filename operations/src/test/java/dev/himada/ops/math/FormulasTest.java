package dev.himada.ops.math;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Activation;
import dev.himada.internal.memory.Element;
import dev.himada.ops.reference.ReferenceFunctions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormulasTest {
    private static final MathContext DIGITS = new MathContext(30);
    private static final BigDecimal ROOT_TWO_PI = new BigDecimal("2.50662827463100050241576528481105");

    /** Each function in both types, its definition, and its values at −∞, −0 and +∞. */
    enum Function {
        EXP(x -> FormulasF32.exp((float) x), FormulasF64::exp, FormulasTest::exp, 0, 1, POSITIVE_INFINITY),
        SIGMOID(x -> FormulasF32.sigmoid((float) x), FormulasF64::sigmoid, FormulasTest::sigmoid, 0, 0.5, 1),
        TANH(x -> FormulasF32.tanh((float) x), FormulasF64::tanh, FormulasTest::tanh, -1, -0.0, 1),
        GELU(x -> FormulasF32.gelu((float) x), FormulasF64::gelu, x -> x.multiply(phi(x)), 0, 0, POSITIVE_INFINITY),
        SILU(
                x -> FormulasF32.silu((float) x),
                FormulasF64::silu,
                x -> x.multiply(sigmoid(x)),
                -0.0,
                -0.0,
                POSITIVE_INFINITY);

        private final DoubleUnaryOperator f32;
        private final DoubleUnaryOperator f64;
        private final UnaryOperator<BigDecimal> definition;
        private final double[] limits;

        Function(
                DoubleUnaryOperator f32,
                DoubleUnaryOperator f64,
                UnaryOperator<BigDecimal> definition,
                double... limits) {
            this.f32 = f32;
            this.f64 = f64;
            this.definition = definition;
            this.limits = limits;
        }

        DoubleUnaryOperator in(Element type) {
            return type == Element.F32 ? f32 : f64;
        }
    }

    @ParameterizedTest
    @EnumSource
    void keepsItsBound(Function function) {
        for (Element type : new Element[] {Element.F32, Element.F64}) {
            for (double x : sample(type)) {
                BigDecimal exact = function.definition.apply(new BigDecimal(x, DIGITS));
                double bound = function == Function.GELU || function == Function.SILU
                        ? 6 * ulp(type, 1) * Math.abs(x)
                        : 4 * ulp(type, exact.doubleValue());
                BigDecimal error = new BigDecimal(function.in(type).applyAsDouble(x)).subtract(exact, DIGITS);
                assertThat(Math.abs(error.doubleValue()))
                        .as("%s at %s", type, x)
                        .isLessThanOrEqualTo(bound);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void hasTheRightLimits(Function function) {
        for (Element type : new Element[] {Element.F32, Element.F64}) {
            DoubleUnaryOperator f = function.in(type);
            assertThat(DoubleStream.of(NEGATIVE_INFINITY, -0.0, POSITIVE_INFINITY)
                            .map(f)
                            .toArray())
                    .isEqualTo(function.limits);
            assertThat(f.applyAsDouble(-1e30)).isEqualTo(function.limits[0]);
            assertThat(f.applyAsDouble(NaN)).isNaN();
        }
    }

    @Test
    void logIsWithinFourUlpsOverTheWholeRange() {
        for (int bits = 1; bits <= Float.floatToIntBits(Float.MAX_VALUE); bits += 509) {
            float x = Float.intBitsToFloat(bits);
            double exact = StrictMath.log(x);
            if (!(Math.abs(FormulasF32.log(x) - exact) <= 4 * Math.ulp((float) exact))) {
                throw new AssertionError("log of " + x + " is " + FormulasF32.log(x));
            }
        }
        Random random = new Random(1);
        for (int i = 0; i < 200_000; i++) {
            double x = i % 2 == 0
                    ? Double.longBitsToDouble(
                            random.nextLong(1, Double.doubleToLongBits(Double.MAX_VALUE)) >> i % 3 * 7)
                    : 1 + Math.scalb(random.nextDouble(-0.5, 1), -random.nextInt(53));
            // StrictMath is itself up to an ulp off.
            double exact = StrictMath.log(x);
            if (!(Math.abs(FormulasF64.log(x) - exact) <= 3 * Math.ulp(exact)
                    && Math.abs(ReferenceFunctions.log(x).high() - exact) <= Math.ulp(exact))) {
                throw new AssertionError("log of " + x + " is " + FormulasF64.log(x));
            }
        }
        for (double x : new double[] {NEGATIVE_INFINITY, -1, -1e-42, -0.0, 0, 1, POSITIVE_INFINITY, NaN}) {
            assertThat((Object) FormulasF32.log((float) x)).isEqualTo((float) Math.log(x));
            assertThat((Object) FormulasF64.log(x)).isEqualTo(Math.log(x));
        }
    }

    /** With -Dformulas.step=1 this tries every float up to the limit. */
    @Test
    void sineAndCosineAreWithinFourUlps() {
        int step = Integer.getInteger("formulas.step", 257);
        for (int bits = Float.floatToIntBits(1e-4f);
                bits <= Float.floatToIntBits(MathConstants.F32.ANGLE_LIMIT);
                bits += step) {
            checkAngle(Element.F32, Float.intBitsToFloat(bits));
        }
        for (int k = 1; k * Math.PI / 2 < MathConstants.F32.ANGLE_LIMIT; k++) {
            checkAngle(Element.F32, (float) (k * Math.PI / 2));
        }
        Random random = new Random(1);
        for (int i = 0; i < 200_000; i++) {
            double x = Math.scalb(random.nextDouble(-1, 1), random.nextInt(-5, 30));
            checkAngle(Element.F64, i % 2 == 0 ? x : Math.rint(x) * (Math.PI / 2));
        }
        assertThat((Object) FormulasF32.sin(-0f)).isEqualTo(-0f);
        assertThat(FormulasF32.cos(0)).isEqualTo(1);
        assertThat(FormulasF64.cos(0)).isEqualTo(1);
        assertThat(FormulasF32.sin((float) (Math.PI / 2))).isEqualTo(1);
        assertThat(FormulasF64.cos(Math.PI)).isEqualTo(-1);
    }

    private static void checkAngle(Element type, double x) {
        double sine = type == Element.F32 ? FormulasF32.sin((float) x) : FormulasF64.sin(x);
        double cosine = type == Element.F32 ? FormulasF32.cos((float) x) : FormulasF64.cos(x);
        if (!ReferenceFunctions.nearStrict(type, StrictMath.sin(x)).accepts(sine)
                || !ReferenceFunctions.nearStrict(type, StrictMath.cos(x)).accepts(cosine)) {
            throw new AssertionError(type + " at " + x + " gives " + sine + " and " + cosine);
        }
    }

    @Test
    void expOverflowsWhereTheTrueValueDoes() {
        assertThat(FormulasF32.exp(0x1.62e42ep6f)).isFinite();
        assertThat(FormulasF32.exp(0x1.62e430p6f)).isInfinite();
        assertThat(FormulasF64.exp(0x1.62e42fefa39efp9)).isFinite();
        assertThat(FormulasF64.exp(0x1.62e42fefa39f0p9)).isInfinite();
    }

    @Test
    void bothExponentialsGiveTheSameBits() {
        for (double x : sample(Element.F32)) {
            float negative = (float) -Math.abs(x);
            assertThat(FormulasF32.expNonPositive(negative)).isEqualTo(FormulasF32.exp(negative));
        }
        for (double x : sample(Element.F64)) {
            assertThat(FormulasF64.expNonPositive(-Math.abs(x))).isEqualTo(FormulasF64.exp(-Math.abs(x)));
        }
    }

    @Test
    void subnormalResultsHaveTheBitsThatMultiplyingGives() {
        for (float x = -105; x < -86; x = Math.nextUp(x)) {
            float e = FormulasF32.expNonPositive(x);
            if (FormulasF32.exp(x) != e || FormulasF32.sigmoid(x) != e) {
                throw new AssertionError("at " + x);
            }
        }
        DoubleStream edge = DoubleStream.iterate(MathConstants.F64.EXP_LEAST_NORMAL - 1e-12, Math::nextUp)
                .limit(20);
        DoubleStream.concat(edge, new Random(1).doubles(10_000, -747, -707))
                .forEach(x -> assertThat(FormulasF64.expNonPositive(x))
                        .isEqualTo(FormulasF64.exp(x))
                        .isEqualTo(FormulasF64.sigmoid(x)));
    }

    @Test
    void theInexactExponentialIsZeroOnlyBelowTheBoundOfSoftmax() {
        for (double x : sample(Element.F32)) {
            float e = FormulasF32.expNonPositive((float) -Math.abs(x));
            assertThat(FormulasF32.expNonPositiveInexact((float) -Math.abs(x)))
                    .isIn(e > 1e-30 ? e : 0f, e > 1e-31 ? e : 0f);
        }
        for (double x : sample(Element.F64)) {
            double e = FormulasF64.expNonPositive(-Math.abs(x));
            assertThat(FormulasF64.expNonPositiveInexact(-Math.abs(x))).isIn(e > 1e-270 ? e : 0d, e > 1e-272 ? e : 0d);
        }
    }

    @Test
    void activatePicksTheFunction() {
        assertThat(Arrays.stream(Activation.values()).map(activation -> ActivationsF32.apply(activation, -1)))
                .containsExactly(-1f, 0f, FormulasF32.gelu(-1), FormulasF32.silu(-1));
    }

    /** Covers underflow to overflow, the range where the functions bend, and tiny numbers. */
    private static double[] sample(Element type) {
        Random random = new Random(1);
        boolean f32 = type == Element.F32;
        return DoubleStream.generate(() -> switch (random.nextInt(3)) {
                    case 0 -> f32 ? random.nextDouble(-105, 88.7) : random.nextDouble(-747, 709.7);
                    case 1 -> 3 * random.nextGaussian();
                    default -> Math.scalb(random.nextGaussian(), -random.nextInt(f32 ? 100 : 200));
                })
                .limit(1500)
                .map(type::round)
                .toArray();
    }

    private static double ulp(Element type, double x) {
        return type == Element.F32 ? Math.ulp((float) x) : Math.ulp(x);
    }

    /** Returns exp(x) − 1 for x ≥ 0, by Taylor's series and the doubling formula. */
    private static BigDecimal expm1(BigDecimal x) {
        if (x.doubleValue() > 0.01) {
            BigDecimal half = expm1(x.divide(TWO, DIGITS));
            return half.multiply(half.add(TWO, DIGITS), DIGITS);
        }
        BigDecimal sum = ONE;
        for (int k = 11; k > 1; k--) {
            sum = sum.multiply(x).divide(BigDecimal.valueOf(k), DIGITS).add(ONE, DIGITS);
        }
        return sum.multiply(x, DIGITS);
    }

    private static BigDecimal exp(BigDecimal x) {
        return x.signum() < 0 ? ONE.divide(exp(x.negate()), DIGITS) : expm1(x).add(ONE, DIGITS);
    }

    private static BigDecimal sigmoid(BigDecimal x) {
        return ONE.divide(exp(x.negate()).add(ONE, DIGITS), DIGITS);
    }

    private static BigDecimal tanh(BigDecimal x) {
        BigDecimal t = expm1(x.abs().multiply(TWO));
        return t.divide(t.add(TWO, DIGITS), DIGITS).multiply(BigDecimal.valueOf(x.signum()));
    }

    /** Returns Φ(x) = ½ + φ(x)·(x + x³/3 + x⁵/(3·5) + …). Beyond ±10 it is within 1e-23 of its limit. */
    private static BigDecimal phi(BigDecimal x) {
        if (Math.abs(x.doubleValue()) > 10) {
            return x.signum() < 0 ? BigDecimal.ZERO : ONE;
        }
        BigDecimal square = x.multiply(x, DIGITS);
        BigDecimal sum = ONE;
        for (int k = 2 * (int) (15 + 14 * Math.abs(x.doubleValue())) + 1; k > 1; k -= 2) {
            sum = sum.multiply(square).divide(BigDecimal.valueOf(k), DIGITS).add(ONE, DIGITS);
        }
        return sum.multiply(x)
                .divide(exp(square.divide(TWO)).multiply(ROOT_TWO_PI), DIGITS)
                .add(new BigDecimal("0.5"), DIGITS);
    }
}
