package dev.himada.workloads.timing;

import dev.himada.workloads.BlackScholes;
import java.util.List;

/** The formulas that are timed. Their arrays hold numbers from 0.5 to 1.5. Python's libraries get the same text. */
enum FormulaCase {
    BLACK_SCHOLES(
            "spot strike years call put", "volatility = 0.3; rate = 0.02; " + BlackScholes.FORMULA.replace("\n", "; ")),
    HAVERSINE(
            "lat lon km",
            "p = sin(0.5 * (lat - 0.7)); q = sin(0.5 * (lon - 0.2)); km = 12742 * asin(sqrt(p * p + 0.76 * cos(lat) * q * q))"),
    ACTIVATION("a b y", "y = tanh(a * b + a) * exp(-b)"),
    POLYNOMIAL("a b c y", "y = 2 * a + 3 * b * c - a * c"),
    MASKED_SUM("a b", "s = sum(where(a > 1, b, 0))"),
    ADAM(
            "g m v w",
            "m = 0.9 * m + 0.1 * g; v = 0.999 * v + 0.001 * g * g; w = w - 0.001 * m / (sqrt(v) + 1e-8); s = sqrt(sum(g * g))"),
    HUBER("a b", "d = abs(a - b); s = mean(where(d <= 0.25, 0.5 * d * d, 0.25 * (d - 0.125)))"),
    LEAPFROG("x v", "v = v - 0.01 * x; x = x + 0.01 * v"),
    POLAR("x y r angle", "r = sqrt(x * x + y * y); angle = atan2(y, x)"),
    STANDARDISE("x y", "c = x - mean(x); y = c / sqrt(mean(c * c) + 1e-5)"),
    GAMMA("x y", "y = where(x < 0.6, x / 12.92, pow((x + 0.055) / 1.055, 2.4))");

    /** Those that are also timed in Python. */
    static final List<FormulaCase> SHARED = List.of(BLACK_SCHOLES, HAVERSINE, ACTIVATION, POLYNOMIAL, MASKED_SUM);

    /** The names of its arrays, with spaces between them. */
    final String arrays;

    final String text;

    FormulaCase(String arrays, String text) {
        this.arrays = arrays;
        this.text = text;
    }
}
