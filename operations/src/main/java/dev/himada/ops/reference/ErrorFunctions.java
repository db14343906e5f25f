package dev.himada.ops.reference;

/** The references for erf, erfc and the normal distribution function Φ. Each is within an ulp of a double, far into the tails. */
public final class ErrorFunctions {
    private static final DoubleDouble ROOT_HALF = new DoubleDouble(0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55);
    private static final DoubleDouble INVERSE_ROOT_PI = new DoubleDouble(0x1.20dd750429b6dp-1, 0x1.1ae3a914fed8p-57);

    /** The series serves below this, and the continued fraction from here on. */
    private static final double SERIES_LIMIT = 2;

    /** Beyond this, a tail is 0 in any type. */
    private static final double VANISHING = 40;

    private ErrorFunctions() {}

    public static double erf(double x) {
        if (Math.abs(x) < SERIES_LIMIT) {
            return x == 0
                    ? x
                    : seriesOverZ(DoubleDouble.of(x)).times(DoubleDouble.of(x)).high();
        }
        return Math.copySign(1 - erfc(Math.abs(x)), x);
    }

    public static double erfc(double x) {
        return erfc(DoubleDouble.of(Math.clamp(x, -VANISHING, VANISHING))).high();
    }

    public static double normal(double x) {
        return erfc(DoubleDouble.of(-Math.clamp(x, -VANISHING, VANISHING)).times(ROOT_HALF))
                        .high()
                / 2;
    }

    private static DoubleDouble erfc(DoubleDouble z) {
        if (Math.abs(z.high()) < SERIES_LIMIT) {
            return seriesOverZ(z).times(z).scaled(-1).plus(1);
        } else if (z.high() < 0) {
            return erfc(z.scaled(-1)).scaled(-1).plus(2);
        }
        // Laplace's continued fraction. An error in its deep terms dies away.
        double deep = z.high();
        for (int n = 8 + (int) (320 / (deep * deep)); n > 2; n--) {
            deep = z.high() + n / 2.0 / deep;
        }
        DoubleDouble fraction = z.plus(DoubleDouble.of(0.5).over(z.plus(1 / deep)));
        DoubleDouble square = z.times(z);
        return INVERSE_ROOT_PI
                .over(fraction)
                .times(DoubleDouble.sum(1, -square.low()))
                .times(ReferenceFunctions.exp(-square.high()));
    }

    /** Returns erf(z) / z by Taylor's series. */
    private static DoubleDouble seriesOverZ(DoubleDouble z) {
        DoubleDouble ratio = z.times(z).scaled(-1);
        DoubleDouble term = DoubleDouble.ONE;
        DoubleDouble sum = term;
        for (int n = 1; Math.abs(term.high()) > 0x1p-64; n++) {
            term = term.times(ratio).over(DoubleDouble.of(n));
            sum = sum.plus(term.over(DoubleDouble.of(2.0 * n + 1)));
        }
        return sum.times(INVERSE_ROOT_PI).scaled(2);
    }
}
