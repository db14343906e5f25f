package dev.himada.ops.rows;

import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Precision;
import dev.himada.ops.reference.ReferenceSums;

/** The mean and deviation of a row, and from them the reference for layer and RMS normalisation. */
final class Moments {
    /** The root halves the error of the sum of squares, and a few roundings follow it. */
    private static final int EPSILONS = ReferenceSums.EPSILONS / 2 + 8;

    /** The most that a kernel's mean may be off, in epsilons of the deviation, however far the row is from zero. */
    private static final int MEAN_EPSILONS = 1200;

    private final Precision precision;
    private final boolean finite;

    /** The power of two that brings the row near 1. The fields below describe the row after this scaling. */
    private final double factor;

    private final double mean;

    /** What the mean lost in rounding to a double. */
    private final double meanRest;

    private final double deviation;

    /** How far a kernel's mean may be from the true one, in deviations. */
    private final double drift;

    /** Takes the mean as 0 unless the row is {@code centred}. */
    Moments(Element element, Operand in, long row, boolean centred, double epsilon) {
        double n = (double) in.cols();
        double peak = ReferenceSums.peak(in, row);
        double scale = peak == 0 || !Double.isFinite(peak) ? 1 : Math.scalb(1.0, -Math.getExponent(peak));
        double centre =
                centred ? ReferenceSums.sum(element, in, row, x -> x * scale).value() / n : 0;
        double rest = centred
                ? ReferenceSums.sum(element, in, row, x -> x * scale - centre).value() / n
                : 0;
        double size = centred
                ? ReferenceSums.sum(element, in, row, x -> Math.abs(x * scale)).value() / n
                : 0;
        double squares = ReferenceSums.squares(element, in, row, x -> x * scale - centre - rest)
                        .value()
                / n;
        this.precision = element.precision();
        this.finite = Double.isFinite(peak);
        this.factor = scale;
        this.mean = finite ? centre : centred ? Double.NaN : 0;
        this.meanRest = rest;
        this.deviation = finite ? Math.hypot(Math.sqrt(squares), Math.sqrt(epsilon) * scale) : peak;
        double rounding = (ReferenceSums.EPSILONS + 2) * precision.epsilon() * size + 2 * precision.minValue() * scale;
        this.drift = centred ? Math.min(rounding / deviation, MEAN_EPSILONS * precision.epsilon()) : 0;
    }

    Expected expected(double x, double gain, double shift) {
        double z = (x * factor - mean - meanRest) / deviation;
        double value = z * gain + shift;
        if (!finite || deviation == 0) {
            return Double.isNaN(value) ? Expected.exactly(value) : Expected.near(value, 0);
        }
        if (Double.isNaN(gain) || Double.isNaN(shift)) {
            return Expected.exactly(Double.NaN);
        }
        if (gain * gain + shift * shift > precision.maxValue()) {
            return Expected.ANYTHING;
        }
        // A wrong mean moves every result, and adds its square to the variance.
        double error = drift + Math.abs(z) * (EPSILONS * precision.epsilon() + drift * drift) + precision.minValue();
        return Expected.near(
                value, Math.abs(gain) * error + 2 * precision.epsilon() * Math.abs(shift) + precision.minValue());
    }
}
