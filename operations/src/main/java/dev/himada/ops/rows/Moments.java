package dev.himada.ops.rows;

import dev.himada.ops.reference.ReferenceSums;
import dev.himada.spi.check.Expected;
import dev.himada.spi.check.Operand;
import dev.himada.spi.memory.Element;
import dev.himada.spi.memory.Precision;

/** The mean and deviation of a row, and from them the reference for layer and RMS normalisation. */
final class Moments {
    /** The root halves the error of the sum of squares, and a few roundings follow it. */
    private static final int EPSILONS = ReferenceSums.EPSILONS / 2 + 8;

    private final Precision precision;
    private final boolean finite;
    private final boolean bounded;
    private final double mean;
    private final double deviation;

    /** How far a kernel's mean may be from the true one, in deviations. */
    private final double drift;

    /** Takes the mean as 0 unless the row is {@code centred}. */
    Moments(Element element, Operand in, long row, boolean centred, double epsilon) {
        double n = (double) in.cols();
        double peak = ReferenceSums.peak(in, row);
        double centre = centred ? ReferenceSums.sum(element, in, row, x -> x).value() / n : 0;
        double size = centred ? ReferenceSums.sum(element, in, row, Math::abs).value() / n : 0;
        Expected squares =
                ReferenceSums.squares(element, in, row, x -> x - centre).within(ReferenceSums.EPSILONS);
        double variance = squares.value() / n + epsilon;
        this.precision = element.precision();
        this.finite = Double.isFinite(peak);
        this.bounded = peak * peak * n <= precision.maxValue() / 8 && variance >= precision.minNormal();
        this.mean = finite ? centre : centred ? Double.NaN : 0;
        this.deviation = finite ? Math.sqrt(variance) : peak;
        this.drift = centred
                ? ((ReferenceSums.EPSILONS + 2) * precision.epsilon() * size + 2 * precision.minValue()) / deviation
                : 0;
    }

    Expected expected(double x, double gain, double shift) {
        double z = (x - mean) / deviation;
        double value = z * gain + shift;
        if (!finite) {
            return Double.isNaN(value) ? Expected.exactly(value) : Expected.near(value, 0);
        }
        if (Double.isNaN(gain) || Double.isNaN(shift)) {
            return Expected.exactly(Double.NaN);
        }
        if (!bounded || gain * gain + shift * shift > precision.maxValue()) {
            return Expected.ANYTHING;
        }
        // A wrong mean moves every result, and adds its square to the variance.
        double error = drift + Math.abs(z) * (EPSILONS * precision.epsilon() + drift * drift) + precision.minValue();
        return Expected.near(
                value, Math.abs(gain) * error + 2 * precision.epsilon() * Math.abs(shift) + precision.minValue());
    }
}
